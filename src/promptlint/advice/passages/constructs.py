"""Finds Markdown constructs that span several blocks, and that mean something else when they are cut in two."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from promptlint.text.markdown import events

COMMENT = "a comment"
_TAG = r"<(/?)([A-Za-z][\w.:-]*+)(?:\s[^<>]*+)?(?<!/)>"
_SWITCH = r"(?i)<!--\s*+([\w: -]{1,60}?)[ :-]+(?:(start|begin|disable|off)|end|enable|on)(?![\w-])"
# A footnote runs on over the rest of its paragraph, and over what is indented below it.
FOOTNOTE = (
    r"(?m)^ {0,3}\[\^([^\[\]\s]+)\]:.*"
    r"(?:\n(?! {0,3}(?:\[\^[^\[\]\s]+\]:|#{1,6}\s|[-*+]\s|\d+[.)]\s|[<>]|```|~~~|---))[ \t]*\S.*"
    r"|(?:\n[ \t\r]*+(?=\n))*+\n(?: {4}|\t)[ \t]*\S.*)*+"
)


class Construct(NamedTuple):
    name: str  # for a message
    start: int
    closer: int  # where its closing mark starts
    end: int


def constructs_of(text: str) -> list[Construct]:
    """Pairs of tags or of marker comments, comments and footnotes, in order. Those in code do not count."""
    if "<" not in text and "[^" not in text:
        return []
    prose = without_code(text)
    footnotes = (match for match in re.finditer(FOOTNOTE, text) if prose[match.start(1)] != " ")
    found = [Construct("a footnote", match.start(), match.end(), match.end()) for match in footnotes]
    return sorted([*found, *_pairs(prose)], key=lambda construct: construct.start)


def _pairs(prose: str) -> Iterator[Construct]:
    opened: dict[str, list[int]] = {}
    for name, opens, start, end in _marks(prose):
        if opens:
            opened.setdefault(name, []).append(start)
        elif opened.get(name):
            yield Construct(name, opened[name].pop(), start, end)


def _marks(prose: str) -> Iterator[tuple[str, bool, int, int]]:
    """The name of what each mark opens or closes, whether it opens it, and the mark's start and end."""
    last_comment_end, covered = prose.rfind("-->"), 0
    for match in re.finditer(rf"<!--|{_TAG}", prose):
        start = match.start()
        if start < covered:
            continue
        if match[2]:
            yield f"<{match[2].lower()}>", not match[1], start, match.end()
        elif start + 2 <= last_comment_end:
            covered = prose.index("-->", start + 2) + 3
            yield COMMENT, True, start, match.end()
            yield COMMENT, False, covered - 3, covered
            if switch := re.match(_SWITCH, prose[start:covered]):
                yield f"the {switch[1]} block", bool(switch[2]), start, covered


def without_code(text: str) -> str:
    """Replace code with spaces, so that offsets stay the same."""
    parts, covered = [], 0
    for event in events(text):
        if event.type == "Code" or (event.type, event.tag) == ("Start", "CodeBlock"):
            parts += [text[covered : event.start], " " * (event.end - event.start)]
            covered = event.end
    return "".join([*parts, text[covered:]])


def split_code(text: str) -> tuple[str, list[str]]:
    """The prose, and the code blocks."""
    prose, blocks, covered = [], [], 0
    for event in events(text):
        if event.type == "Start" and event.tag == "CodeBlock":
            prose.append(text[covered : event.start])
            blocks.append(text[event.start : event.end])
            covered = event.end
    return "".join([*prose, text[covered:]]), blocks
