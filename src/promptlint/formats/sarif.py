"""SARIF 2.1.0, with every field that GitHub's code scanning requires."""

import json
import os
from typing import Any
from urllib.parse import quote

from promptlint import __version__
from promptlint.formats.plain import plain
from promptlint.model import Finding, Report, RuleInfo

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MAX_RESULTS = 25_000  # GitHub refuses a run with more
_MAX_DESCRIPTION = 1024
_BASELINE_STATES = {"new": "new", "worse": "updated", "unchanged": "unchanged"}


def render(report: Report) -> str:
    """Unchanged findings stay in: GitHub closes an alert that an upload lacks."""
    findings = [found for found in report.findings if found.status != "fixed"]
    notes = list(report.notes)
    if len(findings) > _MAX_RESULTS:
        notes.append(f"Only the worst {_MAX_RESULTS:,} of {len(findings):,} findings are listed.")
    positions = {rule.name: position for position, rule in enumerate(report.rules)}
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {
            "driver": {"name": "promptlint", "semanticVersion": __version__, "rules": [*map(_rule, report.rules)]}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(found, positions[found.rule]) for found in findings[:_MAX_RESULTS]],
        "properties": {"tokenizer": report.tokenizer},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: RuleInfo) -> dict[str, Any]:
    summary, page = {"text": rule.summary[:_MAX_DESCRIPTION]}, rule.page
    return {
        "id": rule.name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(found: Finding, rule_index: int) -> dict[str, Any]:
    # A pull request shows an alert only if all its lines are in the diff, so the region is the start of one line.
    # GitHub asks for all four fields, and equal columns are SARIF's way to mark a point.
    region = {"startLine": found.line, "startColumn": 1, "endLine": found.line, "endColumn": 1}
    artifact = {"uri": quote(os.fsencode(found.path)), "uriBaseId": "%SRCROOT%"}
    result = {
        "ruleId": found.rule,
        "ruleIndex": rule_index,
        "level": found.severity,
        "message": _message(f"{found.message}.", *found.help.split("\n")),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        # GitHub reads only the second key. Left out, it would be a hash of the text, which an edit changes.
        "partialFingerprints": {"promptlint/v1": found.fingerprint, "primaryLocationLineHash": found.fingerprint},
        "properties": {"tokens": found.tokens, "contexts": found.contexts},
    }
    return result | ({"baselineState": _BASELINE_STATES[found.status]} if found.status else {})


def _message(*lines: str) -> dict[str, str]:
    """Even in SARIF's plain text, `{0}` is a placeholder and `[a](b)` a link."""
    text = "\n".join(plain(line) for line in lines if line)
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
