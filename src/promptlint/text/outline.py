"""Splits a text into nested sections at its headings and, for system prompts, its XML-style blocks."""

import re
from typing import Any, NamedTuple

from promptlint.cache import cached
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


def outline(text: str, *, tags: bool = False) -> list[Span]:
    """The sections in order, each parent before its children."""
    return [Span(*row) for row in _outline(text, tags)]


@cached
def _outline(text: str, tags: bool) -> list[list[Any]]:
    blocks = _tag_blocks(text) if tags else []
    marks = [*blocks, *_headings(_without_noise(text, tags), is_prompt=tags)]
    spans: list[list[Any]] = []
    stack: list[tuple[int, bool]] = []  # the open spans, and whether each is a tag block
    for start, level, heading, tag_end in sorted(marks)[:MAX_SECTIONS]:
        while stack and (spans[stack[-1][0]][3] <= start or _closes(spans[stack[-1][0]][1], stack[-1][1], level)):
            closed = spans[stack.pop()[0]]
            closed[3] = min(closed[3], start)
        parent = stack[-1][0] if stack else None
        limit = len(text) if parent is None else spans[parent][3]
        depth = 1 if parent is None else spans[parent][1] + 1
        stack.append((len(spans), not level))
        spans.append([heading, level or depth, start, min(tag_end or limit, limit), parent])
    return _with_gaps(text, spans)


def _closes(open_level: int, is_tag: bool, level: int) -> bool:
    return not is_tag and 0 < level <= open_level


def _with_gaps(text: str, spans: list[list[Any]]) -> list[list[Any]]:
    """Give the text between top-level spans to a span of its own or, if it is blank, to the next one."""
    tiled: list[list[Any]] = []
    moved: dict[int | None, int | None] = {None: None}
    covered, last_top = 0, None
    for index, span in enumerate(spans):
        if span[4] is None:
            if text[covered : span[2]].strip("\ufeff \t\r\n"):
                tiled.append(["", 0, covered, span[2], None])
            else:
                span[2] = covered
            covered, last_top = span[3], span
        moved[index], span[4] = len(tiled), moved[span[4]]
        tiled.append(span)
    if last_top and not text[covered:].strip():
        last_top[3] = len(text)
    elif covered < len(text):
        tiled.append(["", 0, covered, len(text), None])
    return tiled


def _without_noise(text: str, tags: bool) -> str:
    """Blank out frontmatter, which would read as a heading, and tag lines, which would hide the headings below."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", match[0])

    if frontmatter := re.match(_FRONTMATTER, text):
        text = blank(frontmatter) + text[frontmatter.end() :]
    return re.sub(_TAG_LINE, blank, text) if tags else text


def _headings(text: str, *, is_prompt: bool) -> list[tuple[int, int, str, int]]:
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
                    found.append((start_of_line(text, event.start), level, heading, 0))
                words = None
        elif words is not None:
            words.append(event.value if event.type in ("Text", "Code") else " " * (event.type != "InlineHtml"))
    return found


def _is_text_above_a_line(heading: str) -> bool:
    """Prompts draw lines of dashes below paragraphs, and Markdown takes such a paragraph for a heading."""
    *lines, _ = heading.strip().split("\n")
    words = [line for line in lines if line.strip("= \t\r")]
    return len(words) > 1 or any(len(line) > MAX_UNDERLINED or line.rstrip()[-1] in ".}-" for line in words)


def _tag_blocks(text: str) -> list[tuple[int, int, str, int]]:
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
            found.append((last[1], 0, f"<{name}>", min(match.end() + 1, len(text))))
    return found
