"""The data that flows from the loaders to the formats. Paths are POSIX and relative to the root; lines count from 1."""

from promptlint.model.contexts import COMPONENTS, Context, ContextComponent, components
from promptlint.model.findings import Edit, Finding, Severity, Status
from promptlint.model.issues import IssueKind, LoadIssue, Skipped
from promptlint.model.pieces import Advice, BuiltIn, ChangingText, Kind, Load, Meter, MoveKind, Piece, Section, Tool
from promptlint.model.report import Report, RuleInfo

__all__ = [
    "COMPONENTS",
    "Advice",
    "BuiltIn",
    "ChangingText",
    "Context",
    "ContextComponent",
    "Edit",
    "Finding",
    "IssueKind",
    "Kind",
    "Load",
    "LoadIssue",
    "Meter",
    "MoveKind",
    "Piece",
    "Report",
    "RuleInfo",
    "Section",
    "Severity",
    "Skipped",
    "Status",
    "Tool",
    "components",
]
