"""Divides a paragraph into sentences that can be understood without their neighbours."""

import re
from collections.abc import Iterator
from itertools import pairwise

from promptlint.text.markdown import events

_BOUNDARY = r"(?<!\be\.g)(?<!\bi\.e)[.!?]\s+(?=[A-ZА-Я]|\*\*\w)|[。！？]\s*(?=\w)"
_LEANS_ON_THE_LAST = (
    r"(?i)(?:\S+\s+){0,4}?(?:it|its|this|that|these|those|they|them|so|but|otherwise|except(?:ions?)?|unless)\b"
    r"|[^.]{0,200}\binstead\b"
)
_OPENS_WITH_A_LABEL = r"\W{0,8}(?:\*\*|[A-Z][A-Z ]{3,30}[:!])"  # which speaks for all that follows


def sentences_of(paragraph: str) -> list[tuple[int, int]]:
    """Their starts and ends, which tile the paragraph."""
    starts = [] if re.match(_OPENS_WITH_A_LABEL, paragraph) else find_sentence_starts(paragraph)
    return list(pairwise([0, *starts, len(paragraph)]))


def find_sentence_starts(paragraph: str) -> list[int]:
    """Where each sentence after the first starts, unless it leans on the one before."""
    leans = re.compile(_LEANS_ON_THE_LAST).match
    return [at for at in _starts(paragraph) if not leans(paragraph, at, at + 200)]


def _starts(paragraph: str) -> Iterator[int]:
    """Never inside a link, emphasis or code."""
    ends = {match.start(): match.end() for match in re.finditer(_BOUNDARY, paragraph)}
    depth = 0
    for event in events(paragraph):
        depth += {"Start": 1, "End": -1}.get(event.type, 0)
        if event.type == "Text" and depth == 1:
            yield from (ends[at] for at in range(event.start, event.end) if at in ends)
