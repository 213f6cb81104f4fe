"""The whole report as JSON. Keys may be added within a version, but never change their meaning."""

import json
from typing import Any

from promptlint.model import Context, Finding, Piece, Report, Section
from promptlint.model.history import History

VERSION = 1


def render(report: Report) -> str:
    document = {
        "version": VERSION,
        "tokenizer": report.tokenizer,
        "contexts": [_context_as_dict(context, report.history) for context in report.contexts],
        "packages": [_package_as_dict(package) for package in report.packages],
        "findings": [finding_as_dict(finding) for finding in report.findings if finding.status != "fixed"],
        "fixed_findings": [finding_as_dict(finding) for finding in report.findings if finding.status == "fixed"],
        "other_skills": [_piece_as_dict(skill, sections=False) for skill in report.other_skills],
        "notes": report.notes,
        "skipped": [file._asdict() for file in report.skipped],
        "comparison": report.comparison.as_dict() if report.comparison else None,
        "history": _history_as_dict(report.history) if report.history else None,
    }
    return json.dumps(document) + "\n"


def finding_as_dict(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        "message": finding.message,
        "help": finding.help,
        "tokens": finding.tokens,
        "contexts": finding.contexts,
        "fingerprint": finding.fingerprint,
        "status": finding.status,
        "fixable": bool(finding.edits),
        "parts": [finding_as_dict(part) for part in finding.parts],
    }


def _history_as_dict(history: History) -> dict[str, Any]:
    return {"source": history.source, "count": len(history.changes), "why_no_commits": history.why_no_commits or None}


def _context_as_dict(context: Context, history: History | None) -> dict[str, Any]:
    return {
        "name": context.name,
        "kind": context.kind,
        "model": context.model or None,
        "total_tokens": context.total_tokens,
        "typical_tokens": history.typical_tokens(context) if history else None,
        "partial": context.partial,
        "budget": context.budget,
        "base_tokens": context.base_tokens,
        "context_window": context.context_window,
        "remaining_tokens": context.remaining_tokens,
        "fixed_tokens": context.fixed_tokens,
        "tokenizer_family": context.tokenizer_family,
        "basis": context.basis,
        "uncounted": context.uncounted,
        "components": [component._asdict() for component in context.components],
        "pieces": [_piece_as_dict(piece, history) for piece in context.pieces],
    }


def _package_as_dict(package: Context) -> dict[str, Any]:
    """Leave out the pieces that it shares with its agent, which would repeat for every package."""
    return {
        "name": package.name,
        "kind": package.kind,
        "agent": package.parent.name if package.parent else None,
        "folder": package.folder,
        "total_tokens": package.total_tokens,
        "own_tokens": package.own_tokens,
        "partial": package.partial,
        "budget": package.budget,
        "base_tokens": package.base_tokens,
        "uncounted": package.uncounted,
        "pieces": [_piece_as_dict(piece, sections=False) for piece in package.own],
    }


def _piece_as_dict(piece: Piece, history: History | None = None, *, sections: bool = True) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "kind": piece.kind,
        "name": piece.name,
        "path": piece.path,
        "line": piece.line,
        "end_line": piece.end_line,
        "load": piece.load,
        "component": piece.component,
        "tokens": piece.tokens,
        "wrapper_tokens": piece.tokens - piece.body_tokens,
        "via": piece.via,
        "when": piece.when,
        "touched": piece.touched,
        "load_share": history.load_share(piece) if history else None,
        "local": piece.local,
        "partial": piece.partial,
    }
    if sections:
        fields["sections"] = [_section_as_dict(section) for section in piece.sections]
    return fields


def _section_as_dict(section: Section) -> dict[str, Any]:
    return {
        "heading": section.heading,
        "level": section.level,
        "line": section.line,
        "end_line": section.end_line,
        "tokens": section.tokens,
        "advice": section.advice,
        "reason": section.reason,
        "parent": section.parent,
    }
