"""Raises the headings of a subsection that gets a file of its own."""

from promptlint.text.markdown import events

TOP_LEVEL = 2  # below the file's title


def raise_headings(text: str, level: int) -> str:
    """`level` is that of the first, which becomes the top level."""
    surplus = "#" * (level - TOP_LEVEL)
    parts, covered = [], 0
    for event in events(text) if surplus else ():
        if (event.type, event.tag) == ("Start", "Heading") and text.startswith("#" * level, event.start):
            parts.append(text[covered : event.start])
            covered = event.start + len(surplus)
    return "".join([*parts, text[covered:]])
