"""GitLab's Code Quality report."""

import json

from promptlint.formats.plain import plain
from promptlint.model import Report


def render(report: Report) -> str:
    """Unchanged findings stay in: GitLab compares with the target's report, and would take them for fixed."""
    issues = [
        {
            "description": plain(found.message),
            "check_name": found.rule,
            "fingerprint": found.fingerprint,
            "severity": "major" if found.severity == "error" else "minor",
            "location": {"path": found.path, "lines": {"begin": found.line}},
        }
        for found in report.findings
        if found.status != "fixed"
    ]
    return json.dumps(issues, indent=2) + "\n"
