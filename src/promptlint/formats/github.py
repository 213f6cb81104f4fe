"""Workflow commands, which GitHub Actions shows as annotations."""

from promptlint.formats.plain import plain
from promptlint.model import Finding, Report

_SHOWN_PER_LEVEL = 10  # the runner drops a step's further annotations without a word


def render(report: Report) -> str:
    """Render an annotation for each finding. Against a base, only new and worse findings get one."""
    findings = [finding for finding in report.findings if finding.counts]
    errors = [finding for finding in findings if finding.severity == "error"]
    warnings = [finding for finding in findings if finding.severity == "warning"]
    shown = errors[:_SHOWN_PER_LEVEL] + warnings[:_SHOWN_PER_LEVEL]
    lines = [_annotation(finding) for finding in shown]
    if len(shown) < len(findings):
        left_out = f"{len(findings) - len(shown):,} of {len(findings):,} findings have no annotation"
        lines.append(f"::notice title=promptlint::{left_out}, since GitHub shows {_SHOWN_PER_LEVEL} of each level.")
    return "".join(f"{line}\n" for line in lines)


def _annotation(finding: Finding) -> str:
    file = _escape_property(finding.path)
    title = _escape_property(f"promptlint ({finding.rule})")
    lines = [finding.message, finding.advice, *finding.command_lines]
    message = "%0A".join(_escape(line) for line in lines if line)
    return f"::{finding.severity} file={file},line={finding.line},title={title}::{message}"


def _escape_property(text: str) -> str:
    return _escape(text).replace(":", "%3A").replace(",", "%2C")


def _escape(text: str) -> str:
    return plain(text).replace("%", "%25")
