"""Splits a text into nested sections at its headings and, for system prompts, its XML-style blocks."""

import re
from functools import lru_cache
from typing import NamedTuple

from promptlint.text.markdown import events, start_of_line

MAX_SECTIONS = 10_000  # later headings open none
MAX_TAG_DEPTH = 16
MAX_HEADING_CHARACTERS = 200
MAX_UNDERLINED = 80
_FRONTMATTER = r"\ufeff?---[ \t]*\r?\n(?s:.*?)(?<=\n)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)"
_TAG_LINE = r"(?m)^[ \t]*<(/?)([A-Za-z][\w.-]*)(?:[ \t][^<>\n]*)?(?<!/)>[ \t]*\r?$"


class Span(NamedTuple):
    """A section's place. Those with no parent tile the text; what no heading covers has level 0 and no heading."""

    heading: str
    level: int
    start: int
    end: int
    parent: int | None


class _Mark(NamedTuple):
    """A heading, whose end is not known yet, or a tag block, which has no level yet. What is unknown is 0."""

    start: int
    level: int
    heading: str
    end: int


@lru_cache(maxsize=256)
def outline(text: str, *, tags: bool = False) -> tuple[Span, ...]:
    """The sections in order, each parent before its children."""
    blocks = _tag_blocks(text) if tags else []
    marks = sorted([*blocks, *_headings(_without_noise(text, tags), is_prompt=tags)])[:MAX_SECTIONS]
    return tuple(_tiled(text, _nested(marks, len(text))))


def _nested(marks: list[_Mark], length: int) -> list[Span]:
    """A heading closes the open headings of its level and below. A tag block ends only at its closing tag."""
    spans: list[Span] = []
    opened: list[int] = []

    def is_closed_by(mark: _Mark, index: int) -> bool:
        return spans[index].end <= mark.start or 0 < mark.level <= marks[index].level

    for mark in marks:
        while opened and is_closed_by(mark, opened[-1]):
            index = opened.pop()
            spans[index] = spans[index]._replace(end=min(spans[index].end, mark.start))
        parent = opened[-1] if opened else None
        limit, depth = (length, 1) if parent is None else (spans[parent].end, spans[parent].level + 1)
        opened.append(len(spans))
        spans.append(Span(mark.heading, mark.level or depth, mark.start, min(mark.end or limit, limit), parent))
    return spans


def _tiled(text: str, spans: list[Span]) -> list[Span]:
    """Give the text between top-level spans to a span of its own or, if it is blank, to the next one."""
    tiled: list[Span] = []
    new_index: list[int] = []
    covered, last_top = 0, None
    for span in spans:
        if span.parent is not None:
            tiled.append(span._replace(parent=new_index[span.parent]))
        else:
            if text[covered : span.start].strip("\ufeff \t\r\n"):
                tiled.append(Span("", 0, covered, span.start, None))
                covered = span.start
            tiled.append(span._replace(start=covered))
            covered, last_top = span.end, len(tiled) - 1
        new_index.append(len(tiled) - 1)
    if last_top is not None and not text[covered:].strip():
        tiled[last_top] = tiled[last_top]._replace(end=len(text))
    elif covered < len(text):
        tiled.append(Span("", 0, covered, len(text), None))
    return tiled


def _without_noise(text: str, tags: bool) -> str:
    """Blank out frontmatter, which would read as a heading, and tag lines, which would hide the headings below."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", match[0])

    if frontmatter := re.match(_FRONTMATTER, text):
        text = blank(frontmatter) + text[frontmatter.end() :]
    return _without_margin(re.sub(_TAG_LINE, blank, text)) if tags else text


def _without_margin(text: str) -> str:
    """A prompt that is indented with its source would read as code. Move the margin to the lines' ends."""
    margin = min(map(len, re.findall(r"\n([ \t]*+)\S", text)), default=0)
    return re.sub(rf"(?m)^([ \t]{{{margin}}})([^\r\n]*)", r"\2\1", text) if margin else text


def _headings(text: str, *, is_prompt: bool) -> list[_Mark]:
    found = []
    depth = 0
    words: list[str] | None = None
    for event in events(text):
        if event.type == "Start":
            if not depth and event.tag == "Heading":
                words, level = [], int(event.value["level"][1])
            depth += 1
        elif event.type == "End":
            depth -= 1
            if not depth and words is not None:
                heading = " ".join("".join(words).split()).lstrip("= ")[:MAX_HEADING_CHARACTERS]
                if not (is_prompt and _is_text_above_a_line(text[event.start : event.end])):
                    found.append(_Mark(start_of_line(text, event.start), level, heading, 0))
                words = None
        elif words is not None and event.type != "InlineHtml":
            words.append(event.value if event.type in ("Text", "Code") else " ")
    return found


def _is_text_above_a_line(heading: str) -> bool:
    """Prompts draw lines of dashes below paragraphs, and Markdown takes such a paragraph for a heading."""
    *lines, _ = heading.strip().split("\n")
    words = [line for line in lines if line.strip("= \t\r")]
    return len(words) > 1 or any(len(line) > MAX_UNDERLINED or line.rstrip()[-1] in ".}-" for line in words)


def _tag_blocks(text: str) -> list[_Mark]:
    """Pairs of an opening and a closing tag, each alone on its line."""
    found = []
    opened: list[tuple[str, int]] = []
    for match in re.finditer(_TAG_LINE, text):
        closing, name = match.groups()
        if not closing:
            opened = [*opened[1 - MAX_TAG_DEPTH :], (name, match.start())]
        elif any(name == other for other, _ in opened):
            while (last := opened.pop())[0] != name:
                pass
            found.append(_Mark(last[1], 0, f"<{name}>", min(match.end() + 1, len(text))))
    return found
