"""Divides a file into what comes before a section, the section, and what comes after."""

import re
from typing import NamedTuple

from promptlint.text.markdown import events

_FRONTMATTER = r"\ufeff?(?:---[ \t]*\r?\n(?s:.*?)(?<=\n)---[ \t]*(?:\r?\n|\Z))?(?:[ \t]*\r?\n)*"
# A section runs on to the next heading, but these lines before one belong to what follows, or to the whole file.
_BETWEEN_SECTIONS = (
    r"(?i)|([-*_])(?: ?\1){2,}|<a\s[^<>]*>(?:</a>)?|<[\w-]+>"
    r"|<!--\W*(?:promptlint|prettier|markdownlint|begin|start|end)\b.*-->|<!--.*\b(?:begin|start|end)\s*-->"
)


class Cut(NamedTuple):
    before: str
    heading: str  # its lines; empty for text with no heading
    body: str
    after: str

    @property
    def newline(self) -> str:
        return newline_of(self.heading + self.body + self.before)


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def cut_lines(text: str, line: int, end_line: int, *, has_heading: bool) -> Cut:
    """Around some lines. The frontmatter is never part of them."""
    lines = text.split("\n")
    start, end = (min(len(text), sum(map(len, lines[:count])) + count) for count in (line - 1, end_line))
    if not start and (frontmatter := re.match(_FRONTMATTER, text)):
        start = min(frontmatter.end(), end)
    body = start
    first = next(events(text[start:end]), None)
    if has_heading and first and first.tag == "Heading":
        body = text.find("\n", start + first.end - 1, end) + 1 or end
    while end > body:
        last = max(body, text.rfind("\n", body, end - 1) + 1)
        words = text[last:end].strip()
        closes = re.fullmatch(r"</([\w-]+)>", words)
        if not (re.fullmatch(_BETWEEN_SECTIONS, words) or (closes and f"<{closes[1]}" not in text[body:last])):
            break
        end = last
    return Cut(text[:start], text[start:body], text[body:end], text[end:])
