from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.agents import trap_findings
from promptlint.model import Finding
from promptlint.scan import Scan

SEVERITY = "error"
OPTIONS: dict[str, Any] = {}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    return trap_findings(scan, {"secret-import": None})
