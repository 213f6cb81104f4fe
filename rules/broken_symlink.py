from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import BrokenLink, PlainLinks
from promptlint.scan import Scan

from ._load_issues import Explanation, IssueKinds, list_names, report_issues

SEVERITY = "error"
ISSUE_KINDS: IssueKinds = {IssueKind.BROKEN_LINK: None, IssueKind.OUTSIDE_LINK: "warning"}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    return report_issues(scan, ISSUE_KINDS, _explain)


def _explain(issue: LoadIssue, context: Context) -> Explanation:
    link = issue.details
    if isinstance(link, PlainLinks):
        cause = f"this is a plain file that holds only the path {link.target}, so its target does not load"
        if link.others:
            cause += f"; likewise {list_names(link.others, 1)}"
        return Explanation(
            cause, "restore the link with `ln -sf`; on Windows, clone with core.symlinks=true in Developer Mode"
        )
    assert isinstance(link, BrokenLink)
    if issue.kind is IssueKind.OUTSIDE_LINK:
        cause = f"this link {link.problem}, so what it loads differs from clone to clone and is not counted"
        return Explanation(cause, "commit the target, and link to it by a relative path")
    cause = f"this link to {link.target!r} {link.problem}, so nothing loads from it"  # quoted, to show a stray newline
    return Explanation(cause, "point it at a file or folder that exists, or delete it")
