"""Finds the prohibitions in a section. The emphatic ones stay behind when it moves."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from promptlint.advice.words import Words, is_shouted
from promptlint.cache import cached
from promptlint.text.markdown import events

QUOTE_CHARACTERS = 160
_HOLDS_TEXT = ("Paragraph", "Heading", "Item", "TableRow", "TableHead", "HtmlBlock")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image", "TableCell")


class Block(NamedTuple):
    """A paragraph, heading, list item or table row, as whole lines."""

    tag: str
    start: int
    end: int  # with what it introduces: nested items, the list after a colon, the text below a heading
    words: str  # its own text, without code and comments
    table_head: str = ""


def blocks_of(text: str) -> list[Block]:
    """The blocks of a Markdown text that hold words, in order."""
    rows: list[tuple[str, int, int, list[str], str]] = []
    stack: list[int | None] = []  # for each open tag, the row that its text goes to
    next_end: dict[int, int] = {}  # for a row, the end of the block that follows it
    last_closed, table_head = None, ""
    headings: list[tuple[int, int]] = []
    for event in events(text):
        holder = stack[-1] if stack else None
        if event.type == "Start":
            if last_closed is not None and event.tag not in _INLINE and event.tag != "Heading":
                next_end[last_closed] = event.end
            last_closed = None
            if event.tag == "TableHead":
                table_head = text[_line_start(text, event.start) : _line_end(text, event.end + 1)]
            if event.tag == "Heading":
                headings.append((len(rows), int(event.value["level"][1])))
            is_items_own = event.tag == "Paragraph" and holder is not None and rows[holder][0] == "Item"
            if event.tag in _HOLDS_TEXT and not is_items_own:
                holder = len(rows)
                rows.append((event.tag, event.start, event.end, [], table_head * (event.tag == "TableRow")))
            elif event.tag not in _INLINE and not is_items_own:
                holder = None
            stack.append(holder)
        elif event.type == "End":
            stack.pop()
            last_closed = holder if event.tag == "Paragraph" else None
        if holder is not None:
            is_text = event.type in ("Text", "Html")
            rows[holder][3].append(event.value if is_text else "**" if event.tag == "Strong" else " ")
    ends = dict(_heading_ends(headings, [row[1] for row in rows], len(text)))
    blocks = []
    for index, (tag, start, end, parts, head) in enumerate(rows):
        words = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", "".join(parts)).strip()
        if tag == "Paragraph" and (
            words.rstrip("* ").endswith((":", "：")) or re.fullmatch(r"\*\*[^*]{1,40}\*\*", words)
        ):
            end = next_end.get(index, end)
        blocks.append(Block(tag, _line_start(text, start), _line_end(text, ends.get(index, end)), words, head))
    return blocks


def staying(text: str, also: Callable[[Block], bool] = lambda _: False) -> list[Block]:
    """The emphatic prohibitions, and the blocks that `also` picks. None lies inside another."""
    kept: list[Block] = []
    for block in blocks_of(text):
        forbids_below = block.tag == "Heading" and Words(block.words).opens_with("forbids")
        if (not kept or block.start >= kept[-1].end) and (is_shouted(block.words) or forbids_below or also(block)):
            kept.append(block)
    return kept


def copy_of(text: str, blocks: list[Block]) -> str:
    """The blocks as a Markdown text of their own, with `\\n` for line ends."""
    import textwrap

    copied = ""
    blocks = sorted(blocks, key=lambda block: block.tag == "Heading")  # so that no heading claims another's text
    for before, block in zip([None, *blocks], blocks, strict=False):
        lines = textwrap.dedent(text[block.start : block.end].replace("\r\n", "\n")).rstrip() + "\n"
        continues = before and before.tag == block.tag in ("Item", "TableRow") and before.table_head == block.table_head
        copied += lines if continues else "\n" + textwrap.dedent(block.table_head.replace("\r\n", "\n")) + lines
    return copied


@cached
def emphatic_text(text: str) -> str:
    return copy_of(text, staying(text))


def other_prohibitions(text: str) -> Iterator[tuple[int, str]]:
    """The sentences that forbid something and do not stay, each with the offset of its block."""
    kept = staying(text)[::-1]
    for block in blocks_of(text):
        while kept and kept[-1].end <= block.start:
            kept.pop()
        if Words(block.words).has("forbids") and not (kept and kept[-1].start <= block.start):
            raw = " ".join(text[block.start : min(block.end, block.start + 4 * len(block.words) + 200)].split())
            sentences = (part for part in re.split(r"(?<=[.!?。])\s| [-*] ", raw) if Words(part).has("forbids"))
            sentence = next(sentences, raw).removeprefix("- ")
            yield block.start, sentence if len(sentence) <= QUOTE_CHARACTERS else sentence[:QUOTE_CHARACTERS] + "..."


def _heading_ends(headings: list[tuple[int, int]], starts: list[int], size: int) -> Iterator[tuple[int, int]]:
    open_headings: list[tuple[int, int]] = []
    for row, level in headings:
        while open_headings and open_headings[-1][1] >= level:
            yield open_headings.pop()[0], starts[row]
        open_headings.append((row, level))
    yield from ((row, size) for row, _ in open_headings)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    """The end of the line on which the last visible character before `offset` stands."""
    while offset and text[offset - 1 : offset].isspace():
        offset -= 1
    return text.find("\n", offset) + 1 or len(text)
