"""Leaves out a finding when another says the same of the same file.

This follows ignore comments and the comparison with a base, so only a finding that is reported can stand for another.
"""

from collections.abc import Iterator, Sequence

from promptlint.model import Finding
from promptlint.scan import Scan

_BUDGET_RULE = "always-loaded-budget"
_SCOPED_RULE = "oversized-scoped-file"


def drop_overlaps(findings: Sequence[Finding], scan: Scan) -> Sequence[Finding]:
    """A large nested file that takes its package over budget is reported once, by the budget."""
    if _SCOPED_RULE in scan.scope.config.rules:
        return findings
    budgets = (finding for finding in findings if finding.rule == _BUDGET_RULE and finding.subject == "package")
    covered = {(_SCOPED_RULE, path, budget.status) for budget in budgets for path in _list_blamed_files(budget, scan)}
    return [finding for finding in findings if (finding.rule, finding.path, finding.status) not in covered]


def _list_blamed_files(budget: Finding, scan: Scan) -> Iterator[str]:
    """The file of a package's finding, and those that import it."""
    yield budget.path
    for package in scan.packages:
        if package.name in budget.contexts:
            yield from (path for piece in package.own if piece.path == budget.path for path in piece.via)
