"""Finds `promptlint: ignore[rule]` comments, and the lines that each covers."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain

from promptlint.model import Finding, Piece
from promptlint.scan import Scan, Suppression
from promptlint.text.frontmatter import Dialect, find_frontmatter
from promptlint.text.markdown import events
from promptlint.tree import MAX_FILE_BYTES, Tree

COMMENT = r"(<!--|\{\{!-*|\{#|#|//|/\*+|^[ \t]*\*)[ \t]*promptlint:[ \t]*ignore\[([^\]\n]{0,500}+)\]"
_FRONTMATTER = Dialect(opening=r"---[^\S\n]*\n", closing=r"---(?<=\n---)[^\S\n]*(?:\n|\Z)")  # any trailing space
MARKDOWN_FORM = "<!-- {} -->"
_SOURCE_FORMS: dict[tuple[str, ...], str] = {
    (".py", ".yaml", ".yml", ".toml"): "# {}",
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go"): "// {}",
}
_TEXT_FORMS: dict[tuple[str, ...], str] = {
    (".md", ".mdc", ".mdx", ".cursorrules", ".clinerules", ".windsurfrules"): MARKDOWN_FORM,
    (".j2", ".jinja", ".jinja2"): "{{# {} #}}",
    (".hbs", ".handlebars", ".mustache"): "{{{{! {} }}}}",
}


class Suppressions:
    """The comments in a scan's files, and which of them have silenced a finding."""

    def __init__(self, scan: Scan, with_findings: Set[str]) -> None:
        self._by_path: dict[str, list[Suppression]] = {}
        if not scan.request:  # a saved request may quote instruction files, comments and all
            self._by_path = find_suppressions(scan.scope.tree, all_pieces(scan), with_findings)
        self._used: set[Suppression] = set()

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return the findings that no comment silences, and remember which comments were used."""
        kept = []
        for finding in findings:
            in_file = self._by_path.get(finding.path, ())
            matching = {comment for comment in in_file if _silences(comment, finding)}
            self._used |= matching
            if not matching:
                kept.append(finding)
        return kept

    def unused(self) -> tuple[Suppression, ...]:
        comments = chain.from_iterable(self._by_path.values())
        return tuple(comment for comment in comments if comment not in self._used)


def _silences(comment: Suppression, finding: Finding) -> bool:
    return comment.rule == finding.rule and comment.first <= finding.line <= comment.last


def all_pieces(scan: Scan) -> Iterator[Piece]:
    """Yield the pieces of every context, and then the skills that no context loads."""
    for context in scan.contexts:
        yield from context.pieces
    yield from scan.other_skills


def find_suppressions(
    tree: Tree, pieces: Iterable[Piece], other_paths: Iterable[str] = ()
) -> dict[str, list[Suppression]]:
    """Find the ignore comments in the files of the pieces and in the other paths. Return them by path."""
    pieces_by_path: dict[str, list[Piece]] = {path: [] for path in sorted(other_paths)}
    for piece in pieces:
        pieces_by_path.setdefault(piece.path, []).append(piece)
    by_path = {}
    for path, pieces_in_file in pieces_by_path.items():
        text = tree.excerpt(path)[0] if tree.is_file(path) and tree.size(path) <= MAX_FILE_BYTES else ""
        if "promptlint:" in text:
            by_path[path] = list(_parse_comments(path, text, pieces_in_file))
    return by_path


def find_comment_form(path: str) -> str:
    """A format string for a comment in this file; empty if it can have none."""
    forms = _SOURCE_FORMS | _TEXT_FORMS
    return next((form for suffixes, form in forms.items() if path.lower().endswith(suffixes)), "")


def find_end_of_frontmatter(text: str) -> int:
    """The number of the line that closes the frontmatter, or 0 if there is none."""
    frontmatter = find_frontmatter(text, _FRONTMATTER)
    return frontmatter.line + frontmatter.header.count("\n") if frontmatter.end else 0


def _parse_comments(path: str, text: str, pieces: Sequence[Piece]) -> Iterator[Suppression]:
    """Yield a file's ignore comments, last first. Each covers the block that starts on its line, or the next one."""
    if find_comment_form(path) not in _SOURCE_FORMS.values():
        text = _remove_quoted_comments(text)
    text = text.lstrip("\ufeff")
    lines = text.split("\n")
    comments = [re.search(COMMENT, line) for line in lines]
    if not any(comments):
        return
    block_ends = _find_block_ends(lines, pieces)
    top = _first_line_of_body(text, lines)
    target = len(lines)  # the nearest line with text, at or below the current one
    for number in range(len(lines), 0, -1):
        line = lines[number - 1]
        comment = comments[number - 1]
        before_comment = line[: comment.start()] if comment else line
        if before_comment.strip():
            target = number
        if comment:
            first = 1 if number <= top else number  # findings about a whole file point at its start
            for rule in comment[2].split(","):
                yield Suppression(rule.strip(), path, number, first, block_ends.get(target, target))


def _find_block_ends(lines: Sequence[str], pieces: Sequence[Piece]) -> dict[int, int]:
    """Map each line to the last line of the section, prompt or tool that starts there, or else of its paragraph."""
    ends: dict[int, int] = {}
    for number in range(len(lines), 0, -1):
        if lines[number - 1].strip():
            ends[number] = ends.get(number + 1, number)
    blocks = [(section.line, section.end_line) for piece in pieces for section in piece.sections if section.level]
    blocks += [(piece.line, piece.end_line) for piece in pieces if piece.kind in ("system_prompt", "tool")]
    ends.update(sorted(blocks))  # of two blocks that start on one line, the longer wins
    return ends


def _first_line_of_body(text: str, lines: Sequence[str]) -> int:
    """Return the number of the first line with text below the frontmatter, or else of the frontmatter's last line."""
    closing_line = find_end_of_frontmatter(text)
    for number in range(closing_line + 1, len(lines) + 1):
        if lines[number - 1].strip():
            return number
    return closing_line


def _remove_quoted_comments(markdown: str) -> str:
    """Disable the ignore comments in fences and code spans, which are only examples. Lines keep their numbers."""
    chunks = []
    position = 0
    for event in events(markdown):
        if event.type == "Code" or (event.type, event.tag) == ("Start", "CodeBlock"):
            chunks.append(markdown[position : event.start])
            chunks.append(markdown[event.start : event.end].replace("promptlint:", ""))
            position = event.end
    chunks.append(markdown[position:])
    return "".join(chunks)
