"""Splits Markdown into the prose of its blocks, for the rules that look for orders in it."""

import re
from collections.abc import Iterator

from promptlint.text.markdown import Event, events

_FENCE = re.compile(r"^[ \t]*```([^`\s]*)[ \t\r]*$", re.MULTILINE)


def split_into_blocks(text: str) -> Iterator[tuple[int, str, bool]]:
    """The prose of each paragraph and list item, with the targets of its links."""
    words: list[str] = []
    start, items, in_code = 0, 0, False
    for event in events(text):
        if event.tag in ("Paragraph", "Item", "List", "Heading", "CodeBlock", "TableCell"):
            if words:
                yield start, "".join(words).strip(), items > 0
            words, in_code = [], (event.type, event.tag) == ("Start", "CodeBlock")
            if event.tag == "Item":
                items += 1 if event.type == "Start" else -1
        elif not in_code and (word := _text_of_event(event)):
            start = start if words else event.start
            words.append(word)


def blank_samples(text: str) -> str:
    """Replace each fenced sample of Markdown with spaces, up to where its author meant it to end.

    Authors put code blocks inside such a sample, and a parser ends the sample with the first of those.
    """
    parts = []
    kept_from = start = depth = 0
    for fence in _FENCE.finditer(text):
        language = fence[1]
        if depth:
            depth += 1 if language else -1
            if not depth:
                parts += [text[kept_from:start], " " * (fence.end() - start)]
                kept_from = fence.end()
        elif language in ("markdown", "md"):
            start, depth = fence.start(), 1
    return "".join([*parts, text[kept_from:]])


def _text_of_event(event: Event) -> str:
    if (event.type, event.tag) == ("Start", "Link"):
        return f"{event.value['dest_url']} "
    if event.type in ("Text", "Code"):
        return str(event.value)
    return " " if event.type.endswith("Break") else ""
