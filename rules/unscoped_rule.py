import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from promptlint.agents.shared.scoping import looks_like_glob
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import (
    Message,
    Scoping,
    UnreadScope,
    Unscoped,
    UnscopedImports,
)
from promptlint.scan import Scan
from promptlint.tree import Tree, inside

from ._header_repairs import add_scope_key, read_patterns, repair_header
from ._load_issues import Explanation, IssueKinds, report_issues

SEVERITY = "warning"
ISSUE_KINDS: IssueKinds = {IssueKind.UNSCOPED_RULE: None}

_ALWAYS_LOADS = "this rule looks scoped but always loads"
_HEADER_PROBLEMS = {
    "misplaced header": Message("its frontmatter is not at the very start", "make --- the first line of the file"),
    "header ends early": Message("its frontmatter ends early, at a --- within it", "remove that ---"),
}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    explain = partial(_explain, scan.scope.tree)
    return report_issues(scan, ISSUE_KINDS, explain, "every request pays {:,} tokens for it")


def _explain(tree: Tree, issue: LoadIssue, context: Context) -> Explanation:
    details = issue.details
    if isinstance(details, UnscopedImports):
        cause = f"this rule is scoped, but what it imports always loads ({', '.join(details.paths[:3])})"
        return Explanation(cause, "give the imported file the same paths:, or name it without the @", details.text)
    if isinstance(details, Unscoped):
        problem = details.problem
        reason, remedy = problem if isinstance(problem, Message) else _HEADER_PROBLEMS[problem]
        return Explanation(f"{_ALWAYS_LOADS}: {reason}", remedy, details.body)
    assert isinstance(details, UnreadScope)
    if details.written_key != details.scoping.key:
        return _explain_wrong_key(tree, issue.path, details, context.agent_title)
    return _explain_invalid_yaml(tree, issue.path, details)


def _explain_wrong_key(tree: Tree, path: str, rule: UnreadScope, agent: str) -> Explanation:
    key, dialect = rule.scoping.key, rule.scoping.dialect
    cause = f"{_ALWAYS_LOADS}: {agent} reads {key}:, not {rule.written_key}:"
    edits = add_scope_key(path, rule.front, dialect, key, rule.written_key)
    if edits and not _selects_files(tree, read_patterns(path, rule.front, dialect, rule.written_key), rule.scoping):
        return Explanation(cause, f"add {key}: with globs that match the files it is for", rule.body)
    return Explanation(cause, f"add {key}: with the same patterns", rule.body, edits)


def _explain_invalid_yaml(tree: Tree, path: str, rule: UnreadScope) -> Explanation:
    cause = f"{_ALWAYS_LOADS}: its frontmatter is not valid YAML ({rule.front.error})"
    repaired, edits = repair_header(path, rule.front, rule.scoping.dialect)
    if not _selects_files(tree, repaired.items(rule.scoping.key), rule.scoping):
        edits = []
    return Explanation(cause, "put each pattern in quotes", rule.body, edits)


def _selects_files(tree: Tree, patterns: list[str], scoping: Scoping) -> bool:
    """Whether these are surely globs, and match a file. Any other scope would switch the rule off."""
    prefix = len(scoping.folder) + 1 if scoping.folder else 0
    paths = [path[prefix:] for path in tree.files if inside(path, scoping.folder)]

    def matches_any(pattern: str) -> bool:
        # Most paths lack the pattern's longest literal part, which is far quicker to test.
        literal = max(re.split(r"[*?/!]|[\[{(\\].*", pattern.lower()), key=len)
        return any(literal in path.lower() and scoping.matches(patterns, path) for path in paths)

    if not all(looks_like_glob(pattern) for pattern in patterns):
        return False
    with_spaces = [pattern for pattern in patterns if " " in pattern.replace(", ", ",")]
    if not all(any(scoping.matches([pattern], path) for path in paths if " " in path) for pattern in with_spaces):
        return False
    return any(matches_any(pattern) for pattern in patterns)
