"""Splits Markdown into the prose of its blocks, for the rules that look for orders in it."""

from collections.abc import Iterator

from promptlint.text.markdown import Event, events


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


def _text_of_event(event: Event) -> str:
    if (event.type, event.tag) == ("Start", "Link"):
        return f"{event.value['dest_url']} "
    if event.type in ("Text", "Code"):
        return str(event.value)
    return " " if event.type.endswith("Break") else ""
