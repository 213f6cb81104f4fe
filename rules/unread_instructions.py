import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from promptlint.agents.paths import INSTRUCTION_FILES
from promptlint.model import Context, Finding, IssueKind, LoadIssue
from promptlint.model.findings import Member
from promptlint.model.issues import Message, UnreadFiles
from promptlint.scan import Scan
from promptlint.text.frontmatter import find_frontmatter, read_by_line
from promptlint.text.generated import find_generated_blocks
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree, join

from ._load_issues import Explanation, IssueKinds, make_finding

SEVERITY = "warning"
MIN_GROUP_SIZE = 2
ISSUE_KINDS: IssueKinds = {IssueKind.UNREAD_FILES: None}

_COST = "the model misses {:,} tokens"
_COPY = 0.5  # a file has arrived when this share of its text is sent from other files
_OWN_VERSION = 0.5  # a file of this share of the size of one that it hides was written to replace it
_FULL_GUIDE = 2000  # characters; so was one of this size
_OWN_RULES = 2  # so were rules of this many times its size
_LARGEST_READ = 1_000_000  # in parse cost
# What stands before or after a name such as AGENTS.md, where it means the one in each folder.
_BEFORE_EACH = (
    r"(?i)(?:[*>}]/|\b(?:each|every|nearest|closest|own|nested|local|scoped|per-\w+|\w+-(?:level|specific)"
    r"|sub-?(?:director|folder|package|project)\w*)\b[^.\n]{0,40})$"
)
_AFTER_EACH = (
    r"(?i)\W{1,3}(?:(?:of|in|for|del?|do|du) (?:\w+ )?(?:sub-?)?(?:package|paquete|pacote|paquet|folder|director)"
    r"|(?:files|locations|hierarchy|index)\b)"
)
_NEARBY = 80  # characters
_INDEX = 3  # a text that names this many files in subfolders is an index of them, and leaves others out by choice
_COMMON_FILE = "AGENTS.md"
_MAX_FILES = 200  # that are read for one reason


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        arrivals = _Arrivals(scan.scope.tree, context, scan.scope.start)
        for issue in context.issues:
            if isinstance(unread := issue.details, UnreadFiles):
                for path in unread.paths[:_MAX_FILES]:
                    if arrivals.is_lost(path, unread) and not _is_switched_off(scan.scope.tree, path):
                        yield _make_finding(scan.scope.tree, context, issue._replace(path=path), unread.why)


def _make_finding(tree: Tree, context: Context, issue: LoadIssue, why: Message) -> Finding:
    cause = f"{context.agent_title} does not load this file: {why.cause}"
    stem = posixpath.splitext(posixpath.basename(issue.path))[0].removesuffix(".instruction")
    explanation = Explanation(cause, why.remedy.replace("NAME.", f"{stem}."), _read_body(tree, issue.path))
    finding = make_finding(context, issue, explanation, None, _COST)
    member = Member((context.agent_title, why.cause), issue.path)
    return replace(finding, path=tree.real(issue.path) or issue.path, member=member)


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding, on the largest, for many files that go unread for one reason."""
    members = [part.member for part in parts if part.member]
    agent, cause = members[0].group
    names = list_names([member.label for member in members], 3)
    message = f"{agent} does not load {len(parts)} files ({names}): {cause}; {_COST.format(tokens)}"
    return Finding(parts[0].path, 1, message, f"{parts[0].help}; likewise for the others", subject=cause)


def _read_body(tree: Tree, path: str) -> str:
    text = tree.excerpt(path, _LARGEST_READ)[0]
    return text[find_frontmatter(text).end :]


def _is_switched_off(tree: Tree, path: str) -> bool:
    """Whether its own scope says that it is not to load, as in `applyTo: never`."""
    front = read_by_line(find_frontmatter(tree.excerpt(path, _LARGEST_READ)[0]))
    return re.fullmatch(r"(?i)[\W_]*(?:never|none|nothing)[\W_]*", front.text("applyTo")) is not None


def _is_scaffolding(tree: Tree, path: str) -> bool:
    """Whether it only imports what a project generator wrote, and so is no sign that anyone uses the agent."""
    beside = join(posixpath.dirname(path), _COMMON_FILE)
    if _read_body(tree, path).strip() != f"@{_COMMON_FILE}" or not tree.is_file(beside) or tree.is_folder(".claude"):
        return False
    text = _read_body(tree, beside).strip()
    return any((block.line, block.end_line) == (1, text.count("\n") + 1) for block in find_generated_blocks(text))


def _split_lines(text: str) -> set[str]:
    return {line.strip("\ufeff \t\r") for line in text.split("\n")} - {""}


def _is_named(path: str, text: str) -> bool:
    """Whether a text names the file, so that the model can go and read it."""
    name = posixpath.basename(path)
    if name not in INSTRUCTION_FILES:
        return name in text
    # Every folder may have an AGENTS.md, so it takes the whole path, or a word for all of them.
    return path in text or ("/" in path and _speaks_of_each(name, text))


@lru_cache(maxsize=4)
def _speaks_of_each(name: str, text: str) -> bool:
    """Whether a text sends the model to the files of that name in subfolders."""
    below = set()
    for found in re.finditer(re.escape(name), text):
        before = text[max(found.start() - _NEARBY, 0) : found.start()]
        if re.search(_BEFORE_EACH, before) or re.match(_AFTER_EACH, text[found.end() : found.end() + _NEARBY]):
            return True
        below.update(re.findall(r"[\w-]+/$", before))
    return len(below) >= _INDEX


class _Arrivals:
    """Tells whether the text of an unread file still reaches an agent."""

    def __init__(self, tree: Tree, context: Context, start: str) -> None:
        self._tree, self._start = tree, start
        self._pieces = [piece for piece in context.pieces if piece.kind != "listing"]
        self._paths = {piece.path for piece in self._pieces}

    def is_lost(self, path: str, unread: UnreadFiles) -> bool:
        hider = unread.hider
        if unread.only_below:
            is_imported = f"../{posixpath.basename(path)}" in _read_body(self._tree, hider)
            return not is_imported and not _is_scaffolding(self._tree, hider)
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
        in_rules = sum(len(piece.body) for piece in self._pieces if piece.kind == "rule")
        hidden = len(_read_body(self._tree, path))
        return is_shared and (sent >= min(_FULL_GUIDE, _OWN_VERSION * hidden) or in_rules >= _OWN_RULES * hidden)

    @cached_property
    def _text(self) -> str:
        """What loads, and the top AGENTS.md if the model is sent to it."""
        text = "\n".join(piece.body for piece in self._pieces)
        if _COMMON_FILE in self._start_text and self._tree.is_file(top := join(self._start, _COMMON_FILE)):
            text += "\n" + _read_body(self._tree, top)
        return text

    @cached_property
    def _start_text(self) -> str:
        return "\n".join(piece.body for piece in self._pieces if piece.load == "always")

    @cached_property
    def _lines(self) -> set[str]:
        return _split_lines("\n".join(piece.body for piece in self._pieces))
