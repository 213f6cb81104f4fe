"""Names a section on the command line: `FILE#Heading`, `FILE#Parent > Heading`, or `FILE#Heading#2` for the second."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from promptlint.text.outline import Span, outline


class Place(NamedTuple):
    """A section of a file as it is on disk."""

    span: Span
    line: int  # of its heading
    end_line: int
    trail: tuple[str, ...]
    address: str  # the shortest text after `FILE#` that names it alone


@lru_cache(maxsize=4)
def places(text: str) -> list[Place]:
    spans = outline(text)
    trails: list[tuple[str, ...]] = []
    for span in spans:
        trails.append((*(() if span.parent is None else trails[span.parent]), _visible(span.heading)))
    names = [(trail[-1], " > ".join(trail[-2:])) for trail in trails]
    taken = Counter(name for both in names for name in set(both))
    seen: Counter[str] = Counter()
    found = []
    line, position = 1, 0
    for span, trail, both in zip(spans, trails, names, strict=True):
        start = span.start
        while span.level and start < span.end and text[start] in "\ufeff \t\r\n":
            start += 1
        line, position = line + text.count("\n", position, start), start
        seen[trail[-1]] += 1
        address = next((name for name in both if taken[name] == 1), f"{trail[-1]}#{seen[trail[-1]]}")
        while address not in both and address in taken:  # a heading may itself end in "#2"
            address += "#"
        found.append(Place(span, line, line + text.count("\n", start, span.end - 1), trail, address))
    return found


def place_at(text: str, line: int) -> Place | None:
    """The innermost section that holds a line."""
    return next((place for place in reversed(places(text)) if place.line <= line), None)


def matching(all_places: list[Place], wanted: str) -> list[Place]:
    """The sections that `wanted` can mean. Case and Markdown marks matter only where they tell sections apart."""
    wanted = _visible(wanted)
    exact = [place for place in all_places if place.address == wanted]
    loose = _loose(wanted)
    return exact or [
        place
        for place in all_places
        if any(_loose(" > ".join(place.trail[depth:])) == loose for depth in range(len(place.trail)))
    ]


def _visible(heading: str) -> str:
    """Without the characters that a report shows as escapes, which nobody could type."""
    words = ("".join(filter(str.isprintable, word)) for word in heading.split())
    return " ".join(filter(None, words))


def _loose(heading: str) -> str:
    return " ".join(re.sub(r"[`*\\]", "", heading.lstrip("#")).casefold().split())
