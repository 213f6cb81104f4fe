from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from promptlint.agents.shared.file_patterns import FilePatterns
from promptlint.agents.shared.scoping import looks_like_glob
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.issues import (
    Message,
    Scoping,
    UnreadOptOut,
    UnreadScope,
    Unscoped,
    UnscopedImports,
)
from promptlint.scan import Scan
from promptlint.tree import inside

from ._file_index import FileIndex
from ._header_repairs import add_scope_key, read_patterns, repair_header
from ._load_issues import Explanation, IssueKinds, report_issues
from ._scopes import list_scoped

SEVERITY = "warning"
ISSUE_KINDS: IssueKinds = {IssueKind.UNSCOPED_RULE: None}

_MIN_TOKENS_OF_EVERYTHING = 200  # a shorter rule that matches every file costs too little to matter
_ALWAYS_LOADS = "this rule looks scoped but always loads"
_HEADER_PROBLEMS = {
    "misplaced header": Message("its frontmatter is not at the very start", "make --- the first line of the file"),
    "header ends early": Message("its frontmatter ends early, at a --- within it", "remove that ---"),
}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    explain = partial(_explain, FileIndex(scan.scope.tree))
    yield from report_issues(scan, ISSUE_KINDS, explain, "every request pays {:,} tokens for it")
    for context in scan.contexts:
        yield from _report_scopes_of_everything(context, scan.scope.start)


def _report_scopes_of_everything(context: Context, start: str) -> Iterator[Finding]:
    for scoped in list_scoped(context):
        piece, scope = scoped
        is_for_all = piece.kind == "rule" and inside(start, scope.folder) and scoped.matches_everything
        if is_for_all and piece.body_tokens >= _MIN_TOKENS_OF_EVERYTHING:
            yield Finding(
                piece.path,
                scoped.line,
                f"this rule's scope matches every file, so it loads as soon as any is read: "
                f"{piece.body_tokens:,} tokens that the total does not show",
                "name the files that it is for or, if every task needs it, make it a rule that always loads",
                tokens=piece.body_tokens,
                contexts=(context.name,),
                subject="everything",
            )


def _explain(index: FileIndex, issue: LoadIssue, context: Context) -> Explanation:
    details = issue.details
    if isinstance(details, UnscopedImports):
        cause = f"this rule is scoped, but what it imports always loads ({', '.join(details.paths[:3])})"
        return Explanation(cause, "give the imported file the same paths:, or name it without the @", details.text)
    if isinstance(details, UnreadOptOut):
        cause = f"this rule is meant to stay out but always loads: {context.agent_title} ignores {details.setting}"
        remedy = f"give {details.scope_key}: the globs of the files that it is for, or make it a skill"
        return Explanation(cause, remedy, details.body)
    if isinstance(details, Unscoped):
        problem = details.problem
        reason, remedy = problem if isinstance(problem, Message) else _HEADER_PROBLEMS[problem]
        return Explanation(f"{_ALWAYS_LOADS}: {reason}", remedy, details.body)
    assert isinstance(details, UnreadScope)
    if details.written_key != details.scoping.key:
        return _explain_wrong_key(index, issue.path, details, context.agent_title)
    return _explain_invalid_yaml(index, issue.path, details)


def _explain_wrong_key(index: FileIndex, path: str, rule: UnreadScope, agent: str) -> Explanation:
    key, dialect = rule.scoping.key, rule.scoping.dialect
    cause = f"{_ALWAYS_LOADS}: {agent} reads {key}:, not {rule.written_key}:"
    edits = add_scope_key(path, rule.front, dialect, key, rule.written_key)
    if edits and not _selects_files(index, read_patterns(path, rule.front, dialect, rule.written_key), rule.scoping):
        return Explanation(cause, f"add {key}: with globs that match the files it is for", rule.body)
    return Explanation(cause, f"add {key}: with the same patterns", rule.body, edits)


def _explain_invalid_yaml(index: FileIndex, path: str, rule: UnreadScope) -> Explanation:
    cause = f"{_ALWAYS_LOADS}: its frontmatter is not valid YAML ({rule.front.error})"
    repaired, edits = repair_header(path, rule.front, rule.scoping.dialect)
    if not _selects_files(index, repaired.items(rule.scoping.key), rule.scoping):
        edits = []
    return Explanation(cause, "put each pattern in quotes", rule.body, edits)


def _selects_files(index: FileIndex, patterns: list[str], scoping: Scoping) -> bool:
    """Whether these are surely globs, and match a file. Any other scope would switch the rule off."""
    scope = FilePatterns(patterns, scoping.folder, scoping.matches)
    with_spaces = [pattern for pattern in patterns if " " in pattern.replace(", ", ",")]
    return (
        all(looks_like_glob(pattern) for pattern in patterns)
        and all(index.has_match(replace(scope, patterns=[pattern])) for pattern in with_spaces)
        and index.has_match(scope)
    )
