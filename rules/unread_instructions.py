import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from promptlint.agents.paths import INSTRUCTION_FILES
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.findings import Member
from promptlint.model.issues import Message, UnreadFiles
from promptlint.scan import Scan
from promptlint.text.frontmatter import find_frontmatter
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree

from ._load_issues import Explanation, IssueKinds, make_finding

SEVERITY = "warning"
ISSUE_KINDS: IssueKinds = {IssueKind.UNREAD_FILES: None}

_COST = "the model misses {:,} tokens"
_COPY = 0.5  # a file has arrived when this share of its text is sent from other files
_OWN_VERSION = 0.5  # a file of this share of the size of one that it hides was written to replace it
_FULL_GUIDE = 2000  # characters; so was one of this size
_LARGEST_READ = 1_000_000  # in parse cost
_IN_EACH_FOLDER = (
    r"(?:[*>}}]/|\b(?i:each|every|nearest|closest|own|nested)\b[^.\n]{{0,40}}){0}"
    r"|{0}\W{{1,3}}(?:of|in|for|del?|do|du) (?:\w+ )?(?:package|paquete|pacote|paquet|folder|directory)"
)
_MAX_FILES = 200  # that are read for one reason


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        arrivals = _Arrivals(scan.scope.tree, context)
        for issue in context.issues:
            if isinstance(unread := issue.details, UnreadFiles):
                for path in unread.paths[:_MAX_FILES]:
                    if arrivals.is_lost(path, unread):
                        yield _make_finding(scan.scope.tree, context, issue._replace(path=path), unread.why)


def _make_finding(tree: Tree, context: Context, issue: LoadIssue, why: Message) -> Finding:
    cause = f"{context.agent_title} does not load this file: {why.cause}"
    explanation = Explanation(cause, why.remedy, _read_body(tree, issue.path))
    finding = make_finding(context, issue, explanation, None, _COST)
    member = Member((context.agent_title, why.cause), issue.path)
    return replace(finding, path=tree.real(issue.path) or issue.path, member=member)


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding, on the largest, for many files that go unread for one reason."""
    members = [part.member for part in parts if part.member]
    agent, cause = members[0].group
    names = list_names([member.label for member in members], 3)
    message = f"{agent} does not load {len(parts)} files ({names}): {cause}; {_COST.format(tokens)}"
    return Finding(parts[0].path, 1, message, parts[0].help, subject=cause)


def _read_body(tree: Tree, path: str) -> str:
    text = tree.excerpt(path, _LARGEST_READ)[0]
    return text[find_frontmatter(text).end :]


def _split_lines(text: str) -> set[str]:
    return {line.strip("\ufeff \t\r") for line in text.split("\n")} - {""}


def _is_named(path: str, text: str) -> bool:
    """Whether a text names the file, so that the model can go and read it."""
    name = posixpath.basename(path)
    if name not in INSTRUCTION_FILES:
        return name in text
    # Every folder may have an AGENTS.md, so it takes the whole path, or a word for all of them.
    return path in text or ("/" in path and re.search(_IN_EACH_FOLDER.format(re.escape(name)), text) is not None)


class _Arrivals:
    """Tells whether the text of an unread file still reaches an agent."""

    def __init__(self, tree: Tree, context: Context) -> None:
        self._tree = tree
        self._pieces = [piece for piece in context.pieces if piece.kind != "listing"]
        self._paths = {piece.path for piece in self._pieces}

    def is_lost(self, path: str, unread: UnreadFiles) -> bool:
        hider = unread.hider
        if unread.only_below:
            return f"../{posixpath.basename(path)}" not in _read_body(self._tree, hider)
        if self._tree.real(path) in self._paths or _is_named(path, self._start_text if hider else self._text):
            return False
        if hider and self._is_replaced(path, hider):
            return False
        lines = _split_lines(_read_body(self._tree, path))
        return sum(map(len, lines & self._lines)) < _COPY * sum(map(len, lines))

    def _is_replaced(self, path: str, hider: str) -> bool:
        """Whether the file that hides it is the team's own version of it for this agent."""
        is_shared = not self._tree.is_ignored(self._tree.real(hider) or hider) and ".local." not in hider
        real = self._tree.real(hider)
        sent = sum(len(piece.body) for piece in self._pieces if real in (piece.path, *piece.via))
        return is_shared and sent >= min(_FULL_GUIDE, _OWN_VERSION * len(_read_body(self._tree, path)))

    @cached_property
    def _text(self) -> str:
        return "\n".join(piece.body for piece in self._pieces)

    @cached_property
    def _start_text(self) -> str:
        return "\n".join(piece.body for piece in self._pieces if piece.load == "always")

    @cached_property
    def _lines(self) -> set[str]:
        return _split_lines(self._text)
