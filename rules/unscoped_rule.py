import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from promptlint.advice.globs.path_index import MOST_FILES, index_paths
from promptlint.agents.shared.file_patterns import FilePatterns
from promptlint.agents.shared.scoping import looks_like_glob
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.findings import Member
from promptlint.model.issues import (
    DOCUMENT_SUFFIXES,
    Message,
    Scoping,
    UnreadOptOut,
    UnreadScope,
    Unscoped,
    UnscopedImports,
)
from promptlint.scan import Scan
from promptlint.tree import Tree, inside

from ._glob_index import GlobIndex
from ._header_repairs import add_scope_key, read_patterns, repair_header
from ._load_issues import Explanation, IssueKinds, combine_alike, make_finding
from ._scopes import list_scoped

SEVERITY = "warning"
MIN_GROUP_SIZE = 2
ISSUE_KINDS: IssueKinds = {IssueKind.UNSCOPED_RULE: None}

_MIN_TOKENS_OF_EVERYTHING = 400  # a shorter rule that matches every file costs too little to matter
_MIN_TOKENS_OF_OVERRIDDEN = 100
_SAMPLE_SIZE = 200  # of the files that a scope is tried on
_NOT_CODE = (*DOCUMENT_SUFFIXES, ".txt", ".json", ".yaml", ".yml")
_NAMED_FOR_ALL = r"(?i)(?<![a-z])(?:general|global|project|core|common|base|main|always|git|security|workflow)(?![a-z])"
_STATES_CONVENTION = r"""(?:paths|applyTo|globs):[ \["']*\*\*(?:/\*)?["'`\]]"""  # "declare `paths: ["**/*"]`"
_EVERYTHING = "everything"
_ALWAYS_LOADS = "this rule looks scoped but always loads"
_HEADER_PROBLEMS = {
    "misplaced header": Message("its frontmatter is not at the very start", "make --- the first line of the file"),
    "header ends early": Message("its frontmatter ends early, at a --- within it", "remove that ---"),
}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    tree = scan.scope.tree
    for context in scan.contexts:
        for issue in context.issues:
            if issue.kind in ISSUE_KINDS and not _is_meant_to_always_load(tree, issue, context):
                explanation = _explain(GlobIndex(tree), issue, context)
                explanation = explanation._replace(alike=(explanation.cause,), label=posixpath.basename(issue.path))
                yield make_finding(context, issue, explanation, None, "every request pays {:,} tokens for it")
        yield from _report_scopes_of_everything(context, scan.scope.start)


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """A repository's rules tend to be written all in the same way."""
    if parts[0].subject == _EVERYTHING:
        return combine_alike(parts, tokens, "together {:,} tokens that the total does not show")
    return combine_alike(parts, tokens, "every request pays {:,} tokens for them")


def _is_meant_to_always_load(tree: Tree, issue: LoadIssue, context: Context) -> bool:
    """Whether its author says so, and a scope would save little: it is short, or for most of the code anyway."""
    rule = issue.details
    if not isinstance(rule, Unscoped) or rule.overridden is None:
        return False
    return context.count(rule.body) < _MIN_TOKENS_OF_OVERRIDDEN or _covers_most_code(tree, rule.overridden)


def _covers_most_code(tree: Tree, scope: Callable[[Sequence[str]], bool]) -> bool:
    code = sorted(path for path in index_paths(tree).files if "/" in path and not path.endswith(_NOT_CODE))
    sample = code[:: len(code) // _SAMPLE_SIZE + 1]
    return sum(scope([path]) for path in sample) > MOST_FILES * len(sample)


def _report_scopes_of_everything(context: Context, start: str) -> Iterator[Finding]:
    if any(re.search(_STATES_CONVENTION, piece.body) for piece in context.always if piece.kind == "instructions"):
        return
    for scoped in list_scoped(context):
        piece, scope = scoped
        is_for_all = piece.kind == "rule" and inside(start, scope.folder) and scoped.matches_everything
        is_meant = re.search(_NAMED_FOR_ALL, posixpath.basename(piece.path))
        if is_for_all and not is_meant and piece.body_tokens >= _MIN_TOKENS_OF_EVERYTHING:
            cause = "this rule's scope matches every file, so it loads as soon as any is read"
            yield Finding(
                piece.path,
                scoped.line,
                f"{cause}: {piece.body_tokens:,} tokens that the total does not show",
                "name the files that it is for or, if every task needs it, make it a rule that always loads",
                tokens=piece.body_tokens,
                contexts=(context.name,),
                subject=_EVERYTHING,
                member=Member((_EVERYTHING,), posixpath.basename(piece.path), cause=cause),
            )


def _explain(index: GlobIndex, issue: LoadIssue, context: Context) -> Explanation:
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


def _explain_wrong_key(index: GlobIndex, path: str, rule: UnreadScope, agent: str) -> Explanation:
    key, dialect = rule.scoping.key, rule.scoping.dialect
    cause = f"{_ALWAYS_LOADS}: {agent} reads {key}:, not {rule.written_key}:"
    edits = add_scope_key(path, rule.front, dialect, key, rule.written_key)
    if edits and not _selects_files(index, read_patterns(path, rule.front, dialect, rule.written_key), rule.scoping):
        return Explanation(cause, f"add {key}: with globs that match the files it is for", rule.body)
    return Explanation(cause, f"add {key}: with the same patterns", rule.body, edits)


def _explain_invalid_yaml(index: GlobIndex, path: str, rule: UnreadScope) -> Explanation:
    cause = f"{_ALWAYS_LOADS}: its frontmatter is not valid YAML ({rule.front.error})"
    repaired, edits = repair_header(path, rule.front, rule.scoping.dialect)
    if not _selects_files(index, repaired.items(rule.scoping.key), rule.scoping):
        edits = []
    return Explanation(cause, "put each pattern in quotes", rule.body, edits)


def _selects_files(index: GlobIndex, patterns: list[str], scoping: Scoping) -> bool:
    """Whether these are surely globs, and match a file. Any other scope would switch the rule off."""
    scope = FilePatterns(patterns, scoping.folder, scoping.matches)
    with_spaces = [pattern for pattern in patterns if " " in pattern.replace(", ", ",")]
    return (
        all(looks_like_glob(pattern) for pattern in patterns)
        and all(index.has_match(replace(scope, patterns=[pattern])) for pattern in with_spaces)
        and index.has_match(scope)
    )
