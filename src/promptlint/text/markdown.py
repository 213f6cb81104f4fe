"""Markdown as a stream of events with character offsets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from promptlint.text.parse_cost import is_too_costly


class Event(NamedTuple):
    """`type` is Start, End, or a leaf: Text, Code, Html, InlineHtml, SoftBreak..."""

    type: str
    tag: str  # for Start and End: Heading, Paragraph, CodeBlock, HtmlBlock, List, Item, Link...
    value: Any  # a leaf's text, or a tag's details
    start: int
    end: int


def events(text: str) -> Iterator[Event]:
    """Parse CommonMark with GitHub's tables, task lists and strikethrough. A text past the limit has no structure."""
    if is_too_costly(text):
        return
    import pyromark

    options = pyromark.Options
    # A BOM would hide a heading on the first line, and the parser refuses lone surrogates.
    skipped = 1 if text.startswith("\ufeff") else 0
    data = text[skipped:].encode(errors="replace")
    parsed: Any = pyromark.events_with_range(
        data.decode(), options=options.ENABLE_TABLES | options.ENABLE_STRIKETHROUGH | options.ENABLE_TASKLISTS
    )
    offsets = None
    if not text.isascii():
        parsed = list(parsed)
        offsets = _character_offsets(data, parsed, skipped)
    for event, span in parsed:
        kind, value = _variant(event)
        tag, value = _variant(value) if kind in ("Start", "End") else ("", value)
        start, end = span["start"], span["end"]
        yield Event(kind, tag, value, offsets[start] if offsets else start, offsets[end] if offsets else end)


def _variant(value: str | dict[str, Any]) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _character_offsets(data: bytes, parsed: Any, characters: int) -> dict[int, int]:
    offsets, previous = {}, 0
    for offset in sorted({offset for _, span in parsed for offset in span.values()}):
        characters += len(data[previous:offset].decode())
        offsets[offset], previous = characters, offset
    return offsets


def start_of_line(text: str, at: int) -> int:
    """In Markdown, a carriage return alone ends a line too."""
    while at and text[at - 1] not in "\r\n":
        at -= 1
    return at


def count_lines(text: str) -> int:
    """The number of the last line, as an editor shows it."""
    return text.count("\n") + (0 if text.endswith("\n") else 1)
