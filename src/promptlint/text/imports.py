"""Finds `@path` mentions, in each of the ways that agents do."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from promptlint.text.markdown import Event, events, start_of_line

_WORD = r"@(?<!\S@)((?:[^\s\\]|\\ )++)"
_GLUED_WORD = r"(?<=[(\"':|])@([\w./-]*[\w])"
_NO_PROSE = ("CodeBlock", "Image")
_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"


class Mention(NamedTuple):
    start: int  # of the @
    end: int
    line: int
    target: str  # as written
    obstacle: str = ""  # what keeps the agent from seeing it: IN_HTML or GLUED


IN_HTML = "html"
GLUED = "glued"


class Markdown(NamedTuple):
    mentions: list[Mention]
    comments: list[tuple[int, int]]  # the stretches that go when top-level block comments are removed


def _mentions_at(text: str, matches: Iterable[re.Match[str]], obstacle: str = "") -> list[Mention]:
    """Number the lines of matches whose first group is a target."""
    found, line, counted = [], 1, 0
    for match in matches:
        line += text.count("\n", counted, match.start())
        counted = match.start()
        found.append(Mention(match.start(), match.end(), line, match[1], obstacle))
    return found


def outside(code: str, mention: str, text: str) -> list[Mention]:
    """The matches of `mention` that do not start within a match of `code`."""
    matches = list(re.finditer(mention, text))
    if not matches:
        return []
    in_code = bytearray(len(text))
    for match in re.finditer(code, text):
        in_code[match.start() : match.end()] = b"\1" * len(match[0])
    return _mentions_at(text, (match for match in matches if not in_code[match.start()]))


def outside_code(mention: str, text: str) -> list[Mention]:
    """The matches of `mention` outside fences and code spans."""
    fence = r"(?m:^[ \t]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z))"
    return outside(fence + r"|(?P<ticks>`{1,3}+)[^\n]*?(?P=ticks)", mention, text)


@lru_cache(maxsize=256)
def in_markdown(text: str, start: int = 0) -> Markdown:
    """Parse a text from `start` on. A mention is an @ at the start of a word of prose, or of a run of inline text."""
    if "@" not in text and "<!--" not in text:
        return Markdown([], [])
    prose, html, comments = _layers(text[start:])
    above = _blank(text[:start])
    mentions = [
        *_mentions_at(text, re.finditer(_WORD, above + prose)),
        *_mentions_at(text, re.finditer(_WORD, above + html), IN_HTML),
        *_mentions_at(text, re.finditer(_GLUED_WORD, above + prose), GLUED),
    ]
    return Markdown(sorted(mentions), [(start + begin, start + end) for begin, end in comments])


def _layers(body: str) -> tuple[str, str, list[tuple[int, int]]]:
    """The text with all but its prose blanked, the same for its HTML blocks, and its top-level block comments."""
    prose = list(re.sub(r"[^|~\\\n]", " ", body))  # Claude Code knows no tables or strikethrough: their marks stay
    html = list(_blank(body))
    comments: list[tuple[int, int]] = []
    within: list[str] = []
    hiding = 0  # how many of those hold no prose
    for event in events(body):
        place = slice(event.start, event.end)
        if (event.type, event.tag) == ("Start", "HtmlBlock"):
            is_comment = body[place].lstrip().startswith("<!--") and "-->" in body[place]
            bare = re.sub(_COMMENT, lambda match: _blank(match[0]), body[place])
            (prose if is_comment else html)[place] = bare
            if is_comment and not within:
                comments += _comment_stretches(body, event, has_text=bool(bare.strip()))
        if event.type == "Start":
            within.append(event.tag)
            if event.tag in _NO_PROSE:
                hiding += 1
        elif event.type == "End":
            if within.pop() in _NO_PROSE:
                hiding -= 1
        elif event.type == "Text" and not hiding:
            prose[place] = body[place]
        elif event.type in ("Code", "InlineHtml") and "@" in body[place] and "Item" in within:
            for match in re.finditer(r"(?<=\s)@\S++(?=\s)", body[place]):
                prose[event.start + match.start() : event.start + match.end()] = match[0]
    return "".join(prose), "".join(html), comments


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _comment_stretches(body: str, block: Event, *, has_text: bool) -> list[tuple[int, int]]:
    if has_text:
        found = re.compile(_COMMENT).finditer(body, block.start, block.end)
        return [match.span() for match in found if match[0].endswith("-->")]
    blank_lines = re.compile(r"[\r\n]*").match(body, block.end)
    return [(start_of_line(body, block.start), blank_lines.end() if blank_lines else block.end)]
