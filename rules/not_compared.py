from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding, Severity
from promptlint.scan import Scan

SEVERITY = "error"
ABOUT_TOTALS = True


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    if scan.comparison is None:
        return
    for gap in scan.comparison.gaps:
        severity: Severity | None = None if gap.fails else "warning"
        yield Finding(gap.path or ".", 1, gap.message, gap.help, subject=gap.message, severity=severity)
