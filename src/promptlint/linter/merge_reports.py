"""Joins the reports of several start folders into one."""

from collections.abc import Mapping
from dataclasses import replace

from promptlint.cache import digest
from promptlint.linter.run import worst_first
from promptlint.model import Context, Finding, Report


def merge_reports(reports: Mapping[str, Report]) -> Report:
    """Merge reports, given by start folder. Each agent is named after its folder, such as "claude in api"."""
    contexts: dict[str, Context] = {}
    for start, report in reports.items():
        for context in report.contexts:
            name = _name_with_folder(context, start)
            contexts[name] = replace(context, name=name)
    every = list(reports.values())
    packages = {package.name: package for report in every for package in report.packages}
    skills = {skill.path: skill for report in every for skill in report.other_skills}
    return replace(
        every[0],
        contexts=tuple(contexts.values()),
        packages=tuple(package for name, package in packages.items() if name not in contexts),
        findings=_merge_findings(reports),
        other_skills=tuple(skills.values()),
        notes=tuple(dict.fromkeys(note for report in every for note in report.notes)),
        skipped=tuple(dict.fromkeys(file for report in every for file in report.skipped)),
        section_steps={key: step for report in every for key, step in report.section_steps.items()},
    )


def _merge_findings(reports: Mapping[str, Report]) -> tuple[Finding, ...]:
    """A finding that several folders share stays one, and names the contexts of them all."""
    findings: dict[tuple[str, str], Finding] = {}
    fingerprints: set[str] = set()
    for start, report in reports.items():
        new_names = {context.name: _name_with_folder(context, start) for context in report.contexts}
        for finding in report.findings:
            key = (finding.fingerprint, finding.message)
            affected = {new_names.get(name, name) for name in finding.contexts}
            if key in findings:
                finding = findings[key]
                affected.update(finding.contexts)
            elif finding.fingerprint in fingerprints:  # the same problem, but with other figures here
                finding = replace(finding, fingerprint=digest(finding.fingerprint, start))
            findings[key] = replace(finding, contexts=tuple(sorted(affected)))
            fingerprints.add(finding.fingerprint)
    return worst_first(findings.values())


def _name_with_folder(context: Context, start: str) -> str:
    if context.kind == "agent" and start:
        return f"{context.name} in {start}"
    return context.name
