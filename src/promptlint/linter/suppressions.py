"""Finds `promptlint: ignore[rule]` comments, and the lines that each covers."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from promptlint.model import Finding, Piece
from promptlint.scan import Scan, Suppression
from promptlint.text.markdown import events
from promptlint.tree import MAX_FILE_BYTES

_COMMENT = r"(<!--|\{\{!-*|\{#|#|//|/\*+|^[ \t]*\*)[ \t]*promptlint:[ \t]*ignore\[([^\]\n]{0,500}+)\]"
_SOURCE_SUFFIXES = (".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".yaml", ".yml", ".toml")


class Suppressions:
    """The comments in a scan's files, and which of them have silenced a finding."""

    def __init__(self, scan: Scan, with_findings: Set[str]) -> None:
        # A saved request may quote instruction files, comments and all.
        self._by_path = {} if scan.request else suppressions_in(scan, with_findings)
        self._used: set[Suppression] = set()

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings that no comment silences."""
        kept = []
        for finding in findings:
            in_file = self._by_path.get(finding.path, ())
            matching = {s for s in in_file if s.rule == finding.rule and s.first <= finding.line <= s.last}
            self._used |= matching
            if not matching:
                kept.append(finding)
        return kept

    def unused(self) -> tuple[Suppression, ...]:
        return tuple(each for in_file in self._by_path.values() for each in in_file if each not in self._used)


def suppressions_in(scan: Scan, with_findings: Set[str]) -> dict[str, list[Suppression]]:
    """By path, for every file that holds a piece or has a finding."""
    pieces: dict[str, list[Piece]] = {path: [] for path in sorted(with_findings)}
    for piece in (*(piece for context in scan.contexts for piece in context.pieces), *scan.other_skills):
        pieces.setdefault(piece.path, []).append(piece)
    tree = scan.scope.tree
    readable = (path for path in pieces if tree.is_file(path) and tree.size(path) <= MAX_FILE_BYTES)
    marked = (path for path in readable if b"promptlint:" in tree.read(path))
    return {path: list(_suppressions(path, tree.excerpt(path)[0], pieces[path])) for path in marked}


def _suppressions(path: str, text: str, pieces: Sequence[Piece]) -> Iterator[Suppression]:
    lines = (text if path.endswith(_SOURCE_SUFFIXES) else _without_code(text)).lstrip("\ufeff").split("\n")
    comments = {number: match for number, line in enumerate(lines, 1) if (match := re.search(_COMMENT, line))}
    if not comments:
        return
    ends = _block_ends(lines, pieces)
    top = _first_line_of_body(lines)
    target = len(lines)
    for number in range(len(lines), 0, -1):
        match = comments.get(number)
        if lines[number - 1][: match.start() if match else None].strip():
            target = number  # the nearest text at or below this line
        if match:
            first = 1 if number <= top else number  # findings about a whole file point at its start
            for rule in match[2].split(","):
                yield Suppression(rule.strip(), path, number, first, ends.get(target, target))


def _block_ends(lines: Sequence[str], pieces: Sequence[Piece]) -> dict[int, int]:
    """For each line, the last line of the section, prompt or tool that starts there, or else of its paragraph."""
    ends: dict[int, int] = {}
    for number in range(len(lines), 0, -1):
        if lines[number - 1].strip():
            ends[number] = ends.get(number + 1, number)
    blocks = [(section.line, section.end_line) for piece in pieces for section in piece.sections if section.level]
    blocks += [(piece.line, piece.end_line) for piece in pieces if piece.kind in ("system_prompt", "tool")]
    return ends | dict(sorted(blocks))


def _first_line_of_body(lines: Sequence[str]) -> int:
    fences = [number for number, line in enumerate(lines, 1) if line.rstrip() == "---"]
    after = fences[1] if len(fences) > 1 and fences[0] == 1 else 0
    return next((number for number in range(after + 1, len(lines) + 1) if lines[number - 1].strip()), after)


def _without_code(text: str) -> str:
    """Markdown that shows a suppression in a fence or a code span does not use it."""
    kept, end = [], 0
    for event in events(text):
        if event.type == "Code" or (event.type, event.tag) == ("Start", "CodeBlock"):
            kept += [text[end : event.start], text[event.start : event.end].replace("promptlint:", "")]
            end = event.end
    return "".join([*kept, text[end:]])
