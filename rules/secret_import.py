from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import SecretImport
from promptlint.scan import Scan

from ._load_issues import Explanation, IssueKinds, report_issues

SEVERITY = "error"
ISSUE_KINDS: IssueKinds = {IssueKind.SECRET_IMPORT: None}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    return report_issues(scan, ISSUE_KINDS, _explain)


def _explain(issue: LoadIssue, context: Context) -> Explanation:
    assert isinstance(issue.details, SecretImport)
    cause = f"{issue.details.written} sends a file of secrets to the model"
    if not issue.details.exists:
        cause += " wherever that file exists"
    remedy = "remove the import or put it in backticks" if issue.details.written.startswith("@") else "stop loading it"
    return Explanation(cause, f"{remedy}, and replace any secret that was sent")
