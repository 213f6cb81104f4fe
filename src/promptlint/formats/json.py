"""The whole report as JSON. Keys may be added within a version, but never change their meaning."""

import json
from typing import Any

from promptlint.model import Context, Finding, Piece, Report, Section

VERSION = 1


def render(report: Report) -> str:
    document = {
        "version": VERSION,
        "tokenizer": report.tokenizer,
        "contexts": [_context(context) for context in report.contexts],
        "findings": [finding_as_dict(finding) for finding in report.findings if finding.status != "fixed"],
        "fixed_findings": [finding_as_dict(finding) for finding in report.findings if finding.status == "fixed"],
        "other_skills": [_piece(skill, sections=False) for skill in report.other_skills],
        "notes": report.notes,
        "skipped": [file._asdict() for file in report.skipped],
        "comparison": report.comparison.as_dict() if report.comparison else None,
    }
    return json.dumps(document) + "\n"


def finding_as_dict(finding: Finding) -> dict[str, Any]:
    keys = ("rule", "severity", "path", "line", "end_line", "message", "help", "tokens", "contexts", "fingerprint")
    return _fields(finding, *keys, "status") | {"fixable": bool(finding.edits)}


def _context(context: Context) -> dict[str, Any]:
    return {
        **_fields(context, "name", "kind"),
        "model": context.model or None,
        **_fields(context, "total_tokens", "partial", "budget", "base_tokens", "context_window", "remaining_tokens"),
        **_fields(context, "fixed_tokens", "tokenizer_family", "basis", "uncounted"),
        "components": [component._asdict() for component in context.components],
        "pieces": [_piece(piece) for piece in context.pieces],
    }


def _piece(piece: Piece, *, sections: bool = True) -> dict[str, Any]:
    return {
        **_fields(piece, "kind", "name", "path", "line", "end_line", "load", "component", "tokens"),
        "wrapper_tokens": piece.tokens - piece.body_tokens,
        **_fields(piece, "via", "when", "touched", "local", "partial"),
        **({"sections": [_section(section) for section in piece.sections]} if sections else {}),
    }


def _section(section: Section) -> dict[str, Any]:
    return _fields(section, "heading", "level", "line", "end_line", "tokens", "advice", "reason", "parent")


def _fields(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}
