"""GitLab's Code Quality report."""

import json

from promptlint.formats.plain import plain
from promptlint.model import Report


def render(report: Report) -> str:
    """Unchanged findings stay in: GitLab compares with the target's report, and would take them for fixed."""
    issues = [
        {
            "description": plain(finding.message),
            "check_name": finding.rule,
            "fingerprint": finding.fingerprint,
            "severity": "major" if finding.severity == "error" else "minor",
            "location": {"path": finding.path, "lines": {"begin": finding.line}},
        }
        for finding in report.findings
        if finding.status != "fixed"
    ]
    return json.dumps(issues, indent=2) + "\n"
