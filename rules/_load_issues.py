"""Turns the issues that the loaders noticed into findings, for the rules that explain them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from promptlint.model import Context, Edit, Finding, IssueKind, LoadIssue, Severity
from promptlint.scan import Scan

IssueKinds = Mapping[IssueKind, Severity | None]  # None stands for the rule's own severity


class Explanation(NamedTuple):
    cause: str
    remedy: str
    text: str = ""  # what is lost or paid for, to be counted
    edits: Sequence[Edit] = ()  # a mechanical repair, from the top of the file down
    line: int | None = None  # if it is not the issue's own


def report_issues(
    scan: Scan, kinds: IssueKinds, explain: Callable[[LoadIssue, Context], Explanation], cost: str = ""
) -> Iterator[Finding]:
    """Make a finding of each issue of the given kinds. `cost` words the tokens of its text: "{:,} tokens are lost"."""
    for context in scan.contexts:
        for issue in context.issues:
            if issue.kind in kinds:
                yield make_finding(context, issue, explain(issue, context), kinds[issue.kind], cost)


def make_finding(
    context: Context, issue: LoadIssue, explanation: Explanation, severity: Severity | None, cost: str
) -> Finding:
    message = explanation.cause
    tokens = context.count(explanation.text) if explanation.text else None
    if cost and tokens and tokens > 1:
        message += f"; {cost.format(tokens)}"
    return Finding(
        issue.path,
        explanation.line or issue.line,
        message,
        help=explanation.remedy,
        tokens=tokens,
        contexts=(context.name,),
        subject=issue.subject,
        edits=tuple(reversed(explanation.edits)),  # last first, since an edit may quote the text before it
        severity=severity,
    )
