"""Finds text that a tool writes, and would write again after an edit."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from promptlint.text.markdown import count_lines

HEADER_LINES = 12
MAX_BLOCKS = 100
_MARKER = r"(?m)^[ \t\ufeff]{0,4}(?:<!--([^\n]{1,300}?)-->|<(/?)([\w-]{1,80})>)[ \t]*\r?$"
_EDGE = r"(?i)(?<![a-z])(?:(begin|start)|end|stop)(?![a-z])|^\s*/"
_NOT_A_NAME = r"(?i)(?<![a-z])(?:begin|start|end|stop|of|by|auto|(?:auto)?generated|managed|section|block)(?![a-z])"
_TOOL_TAG = r"(?i)boost-guidelines|-mem-context|generated|managed"
_OTHER_TOOLS_SWITCH = r"(?i)prettier|markdownlint|lint-|dprint|spell|vale |promptlint"
_BY_HAND = r"(?i)manual\b|custom\b|hand.?written"  # opens the name of a block that the generator preserves
_SAYS_GENERATED = r"(?i)\b(?:auto-?generated|generated|synced|compiled)\b|自动生成|自動生成|자동 생성"
_ABOUT_THIS_FILE = (
    r"(?i)^\s*<!--|@generated|此文件|本文件|このファイル|이 파일|^\W*(?:(?:note|warning|important)\W+)?"
    r"(?:this (?:file|document) |(?:code |auto-?)?generated (?:by|from|file)"
    r"|auto-?generated|do not edit\W+(?:this|auto|gen))"
)
_HANDS_OFF = (
    r"(?i)(?:not|n't|never) (?:\w+ )?(?:edit|modify)|overwritten|generated (?:by|from)|auto-?generated|@generated"
    r"|请勿|編集しない|수정하지"
)


class Generated(NamedTuple):
    """Lines of a file, inclusive."""

    line: int
    end_line: int
    generator: str  # as the file names it; may be empty

    @property
    def reason(self) -> str:
        return f"{self.generator or 'a tool'} generates it"


def generated_blocks(text: str) -> list[Generated]:
    """All but the blocks kept for people, if the header says that it is generated; else a generator's blocks."""
    return [Generated(*row) for row in _generated_blocks(text)]


def overlapping(blocks: list[Generated], line: int, end_line: int) -> list[Generated]:
    return [block for block in blocks if block.line <= end_line and line <= block.end_line]


def end_before_generated(text: str, line: int, end_line: int) -> int:
    """A section runs on to the next heading, so a generated block that follows it starts inside it. Leave that out."""
    for block in reversed(overlapping(generated_blocks(text), line, end_line)):
        if block.line > line and not "".join(text.split("\n")[block.end_line : end_line]).strip():
            end_line = block.line - 1
    return end_line


@lru_cache(maxsize=256)
def _generated_blocks(text: str) -> list[list[Any]]:
    marked = _marked_blocks(text)
    by_hand = [block for block in marked if re.match(_BY_HAND, block[2])]
    blocks = [block for block in marked if not re.match(_BY_HAND, block[2])]
    first_block = min((block[0] for block in marked), default=HEADER_LINES + 1)
    generator = _generator_in(text.split("\n", HEADER_LINES)[: min(first_block - 1, HEADER_LINES)])
    if generator is not None:
        starts, ends = [1, *(block[1] for block in by_hand)], [*(block[0] for block in by_hand), count_lines(text)]
        blocks = [[line, end_line, generator] for line, end_line in zip(starts, ends, strict=True)]
    if len(blocks) > MAX_BLOCKS:  # so many that the stretch that holds them is one tool's work
        return [[blocks[0][0], blocks[-1][1], blocks[0][2]]]
    return blocks


def _generator_in(header: list[str]) -> str | None:
    """Empty if the header says that the file is generated but not by what, and None if it does not say so."""
    for line in header:
        if all(re.search(pattern, line[:400]) for pattern in (_SAYS_GENERATED, _ABOUT_THIS_FILE, _HANDS_OFF)):
            named = re.search(r"(?i)\b(?:by|with|via) [`\"'\[]?([\w@][\w@./-]{0,60}\w)", line[:400])
            return named[1] if named and named[1] != "hand" else ""
    return None


def _marked_blocks(text: str) -> list[list[Any]]:
    blocks: list[list[Any]] = []
    opened: dict[str, tuple[int, str]] = {}
    line, position = 1, 0
    for match in re.finditer(_MARKER, text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        if not (edge := _edge(*match.groups())):
            continue
        opens, name = edge
        key = name.casefold().partition(" ")[0]
        if opens:
            opened.setdefault(key, (line, name))
        elif key in opened:
            first, name = opened.pop(key)
            while blocks and blocks[-1][0] > first:
                blocks.pop()
            blocks.append([first, line, name])
    return blocks


def _edge(comment: str | None, slash: str | None, tag: str | None) -> tuple[bool, str] | None:
    """Whether a marker opens a block, and the name that it carries."""
    if comment is None:
        return (not slash, tag) if tag and re.search(_TOOL_TAG, tag) else None
    edge = re.search(_EDGE, comment)
    if not edge or re.search(_OTHER_TOOLS_SWITCH, comment):
        return None
    name = re.sub(_NOT_A_NAME, "", re.split(r"[(;,]| - | v:", comment)[0])
    return bool(edge[1]), " ".join(name.split()).strip(" :/_-")
