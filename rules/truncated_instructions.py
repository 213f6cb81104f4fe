from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.agents import trap_findings
from promptlint.model import Finding, Severity
from promptlint.scan import Scan

SEVERITY = "error"
OPTIONS: dict[str, Any] = {}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    kinds: dict[str, Severity | None] = {
        "truncated-instructions": None,
        "documented-limit": "warning",
        "empty-override": "warning",
    }
    return trap_findings(scan, kinds, "{:,} tokens are lost")
