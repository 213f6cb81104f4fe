"""SARIF 2.1.0, with every field that GitHub's code scanning requires."""

import json
import os
from typing import Any
from urllib.parse import quote

from promptlint.formats.plain import plain
from promptlint.model import Finding, Report, RuleInfo
from promptlint.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MAX_RESULTS = 25_000  # GitHub refuses a run with more
_MAX_DESCRIPTION = 1024
_BASELINE_STATES = {"new": "new", "worse": "updated", "unchanged": "unchanged"}


def render(report: Report) -> str:
    """Unchanged findings stay in: GitHub closes an alert that an upload lacks."""
    findings = [finding for finding in report.findings if finding.status != "fixed"]
    notes = list(report.notes)
    if len(findings) > _MAX_RESULTS:
        notes.append(f"Only the worst {_MAX_RESULTS:,} of {len(findings):,} findings are listed.")
    positions = {rule.name: position for position, rule in enumerate(report.rules)}
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    rules = [_rule(rule) for rule in report.rules]
    run = {
        "tool": {"driver": {"name": "promptlint", "semanticVersion": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, positions[finding.rule]) for finding in findings[:_MAX_RESULTS]],
        "properties": {"tokenizer": report.tokenizer},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: RuleInfo) -> dict[str, Any]:
    summary = {"text": rule.summary[:_MAX_DESCRIPTION]}
    page = rule.page
    return {
        "id": rule.name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    # A pull request shows an alert only if all its lines are in the diff, so the region is the start of one line.
    # GitHub asks for all four fields, and equal columns are SARIF's way to mark a point.
    region = {"startLine": finding.line, "startColumn": 1, "endLine": finding.line, "endColumn": 1}
    artifact = {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"}
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(f"{finding.message}.", finding.advice, *finding.command_lines),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        # GitHub reads only the second key. Left out, it would be a hash of the text, which an edit changes.
        "partialFingerprints": {"promptlint/v1": finding.fingerprint, "primaryLocationLineHash": finding.fingerprint},
        "properties": {"tokens": finding.tokens, "contexts": finding.contexts},
    }
    if finding.status:
        result["baselineState"] = _BASELINE_STATES[finding.status]
    return result


def _message(*lines: str) -> dict[str, str]:
    """Join and escape the lines of a message. Even in plain text, `{0}` is a placeholder and `[a](b)` a link."""
    text = "\n".join(plain(line) for line in lines if line)
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
