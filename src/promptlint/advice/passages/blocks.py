"""Divides Markdown into the smallest passages that make sense by themselves."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from promptlint.text.markdown import Event, events

LONG_PARAGRAPH = 600  # characters; a longer one is about more than one thing
_HOLDS_TEXT = ("Paragraph", "Heading", "Item", "TableRow", "TableHead", "HtmlBlock")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image", "TableCell")
_BOUNDARY = r"(?<!\be\.g)(?<!\bi\.e)[.!?]\s+(?=[A-ZА-Я]|\*\*\w)|[。！？]\s*(?=\w)"
_LEANS_ON_THE_LAST = (
    r"(?i)(?:\S+\s+){0,4}?(?:it|its|this|that|these|those|they|them|so|but|otherwise|except(?:ions?)?|unless)\b"
    r"|[^.]{0,200}\binstead\b"
)
_OPENS_WITH_A_LABEL = r"\W{0,8}(?:\*\*|[A-Z][A-Z ]{3,30}[:!])"  # which speaks for all that follows


class Block(NamedTuple):
    """A paragraph, heading, list item or table row, as whole lines; or a sentence of a long paragraph."""

    tag: str
    start: int
    end: int  # with what it introduces: nested items, the list after a colon, the text below a heading
    words: str  # its own text, without code and comments


class _Draft:
    """A block whose events are still coming."""

    def __init__(self, event: Event) -> None:
        self.tag, self.start, self.end = event.tag, event.start, event.end
        self.level = int(event.value["level"][1]) if event.tag == "Heading" else 0
        self.next_end = event.end  # for a paragraph, of the list, table or code that follows it
        self.parts: list[str] = []

    def add(self, event: Event) -> None:
        if event.type in ("Text", "Html"):
            self.parts.append(event.value)
        else:
            self.parts.append("**" if event.tag == "Strong" else " ")

    def finished(self, text: str) -> Block:
        words = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", "".join(self.parts)).strip()
        introduces = words.rstrip("* ").endswith((":", "：")) or re.fullmatch(r"\*\*[^*]{1,40}\*\*", words)
        end = self.next_end if self.tag == "Paragraph" and introduces else self.end
        return Block(self.tag, line_start(text, self.start), line_end(text, end), words)


def blocks_of(text: str) -> list[Block]:
    """The blocks of a Markdown text that hold words, in order."""
    drafts = _drafts(text)
    _extend_headings(drafts, len(text))
    return [block for draft in drafts for block in _divided(text, draft)]


def _drafts(text: str) -> list[_Draft]:
    drafts = []
    holders: list[_Draft | None] = []  # for each open tag, the block that its text goes to
    last_paragraph: _Draft | None = None
    for event in events(text):
        holder = holders[-1] if holders else None
        if event.type == "Start":
            if last_paragraph and event.tag not in (*_INLINE, "Heading"):
                last_paragraph.next_end = event.end
            last_paragraph = None
            is_inside_holder = event.tag in _INLINE or (event.tag == "Paragraph" and holder and holder.tag == "Item")
            if not is_inside_holder:
                holder = _Draft(event) if event.tag in _HOLDS_TEXT else None
                if holder:
                    drafts.append(holder)
            holders.append(holder)
        elif event.type == "End":
            holders.pop()
            last_paragraph = holder if event.tag == "Paragraph" else None
        if holder:
            holder.add(event)
    return drafts


def _divided(text: str, draft: _Draft) -> Iterator[Block]:
    block = draft.finished(text)
    is_plain = block.tag == "Paragraph" and block.start == draft.start and block.end <= line_end(text, draft.end)
    if not is_plain or len(block.words) <= LONG_PARAGRAPH:
        yield block
        return
    paragraph = text[block.start : block.end]
    for start, end in split_sentences(paragraph):
        sentence = paragraph[start:end]
        words = " ".join(part.finished(sentence).words for part in _drafts(sentence))
        yield Block(block.tag, block.start + start, block.start + end, words)


def _extend_headings(drafts: list[_Draft], size: int) -> None:
    """Make each heading end where the next one of its level, or a higher one, starts."""
    above: list[_Draft] = []
    for heading in (draft for draft in drafts if draft.level):
        while above and above[-1].level >= heading.level:
            above.pop().end = heading.start
        heading.end = size
        above.append(heading)


def split_sentences(paragraph: str) -> list[tuple[int, int]]:
    """The start and end of each sentence that can be understood without its neighbours."""
    starts = [] if re.match(_OPENS_WITH_A_LABEL, paragraph) else find_sentence_starts(paragraph)
    return list(pairwise([0, *starts, len(paragraph)]))


def find_sentence_starts(paragraph: str) -> list[int]:
    """Where each sentence after the first starts, unless it leans on the one before."""
    leans = re.compile(_LEANS_ON_THE_LAST).match
    return [at for at in _find_boundaries(paragraph) if not leans(paragraph, at, at + 200)]


def _find_boundaries(paragraph: str) -> Iterator[int]:
    """Never inside a link, emphasis or code."""
    ends = {match.start(): match.end() for match in re.finditer(_BOUNDARY, paragraph)}
    depth = 0
    for event in events(paragraph):
        depth += {"Start": 1, "End": -1}.get(event.type, 0)
        if event.type == "Text" and depth == 1:
            yield from (ends[at] for at in range(event.start, event.end) if at in ends)


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """The end of the line on which the last visible character before `offset` stands."""
    while offset and text[offset - 1 : offset].isspace():
        offset -= 1
    return text.find("\n", offset) + 1 or len(text)
