"""Joins the reports of several start folders into one."""

from collections.abc import Mapping
from dataclasses import replace

from promptlint.cache import digest
from promptlint.linter.run import worst_first
from promptlint.model import Context, Finding, Report


def merge_reports(reports: Mapping[str, Report]) -> Report:
    """Each agent is named after its folder. A finding that several folders share stays one."""
    contexts: dict[str, Context] = {}
    findings: dict[tuple[str, str], Finding] = {}
    fingerprints: set[str] = set()
    for start, report in reports.items():
        names = {context.name: _name(context, start) for context in report.contexts}
        contexts |= {names[context.name]: replace(context, name=names[context.name]) for context in report.contexts}
        for finding in report.findings:
            key, affected = (finding.fingerprint, finding.message), {names.get(name, name) for name in finding.contexts}
            if key in findings:
                finding = findings[key]
                affected.update(finding.contexts)
            elif finding.fingerprint in fingerprints:  # one cause, but with other figures here
                finding = replace(finding, fingerprint=digest(finding.fingerprint, start))
            findings[key] = replace(finding, contexts=tuple(sorted(affected)))
            fingerprints.add(finding.fingerprint)
    every = list(reports.values())
    return replace(
        every[0],
        contexts=tuple(contexts.values()),
        findings=worst_first(findings.values()),
        other_skills=tuple({skill.path: skill for report in every for skill in report.other_skills}.values()),
        notes=tuple(dict.fromkeys(note for report in every for note in report.notes)),
        skipped=tuple(dict.fromkeys(file for report in every for file in report.skipped)),
    )


def _name(context: Context, start: str) -> str:
    return f"{context.name} in {start}" if context.kind == "agent" and start else context.name
