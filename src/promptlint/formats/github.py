"""Workflow commands, which GitHub Actions shows as annotations."""

from promptlint.formats.plain import plain
from promptlint.model import Finding, Report

_SHOWN_PER_LEVEL = 10  # the runner drops a step's further annotations without a word


def render(report: Report) -> str:
    """Against a base, only new and worse findings: the others are not about this change."""
    findings = [found for found in report.findings if found.counts]
    errors = [found for found in findings if found.severity == "error"]
    warnings = [found for found in findings if found.severity == "warning"]
    shown = errors[:_SHOWN_PER_LEVEL] + warnings[:_SHOWN_PER_LEVEL]
    lines = [_annotation(found) for found in shown]
    if len(shown) < len(findings):
        left_out = f"{len(findings) - len(shown):,} of {len(findings):,} findings have no annotation"
        lines.append(f"::notice title=promptlint::{left_out}, since GitHub shows {_SHOWN_PER_LEVEL} of each level.")
    return "".join(f"{line}\n" for line in lines)


def _annotation(found: Finding) -> str:
    properties = {"file": found.path, "line": str(found.line), "title": f"promptlint ({found.rule})"}
    written = ",".join(
        f"{key}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    message = "%0A".join(_escape(line) for line in (found.message, *found.help.split("\n")) if line)
    return f"::{found.severity} {written}::{message}"


def _escape(text: str) -> str:
    return plain(text).replace("%", "%25")
