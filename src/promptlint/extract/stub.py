"""Decides what takes the place of each section that leaves a file: its heading and a pointer, or nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.extract.cut import apart_from
from promptlint.extract.destinations.base import Placement
from promptlint.extract.section import SectionToMove
from promptlint.text.address import places

_NUMBERED = r"[#\W]*(?:\w+ )?\d{1,3}(?:\.\d+)*[.):、 ]"  # "3. Billing" and "Step 3: Tag", but no date
_RULE = r"(?:[ \t]*\r?\n)*([-*_])(?: ?\1){2,}[ \t]*\r?\n"
_BLANK_LINES = r"(?:[ \t]*\r?\n)*"


class Departure(NamedTuple):
    section: SectionToMove
    placement: Placement
    pointer: str  # for a section that needs one although its readers find the text without


class Stub(NamedTuple):
    """What replaces a stretch of a file."""

    start: int
    end: int
    text: str
    kept: int = 0  # the passages in it that moved as well


def write_stubs(departures: Sequence[Departure]) -> list[Stub]:
    """One for each of the sections that leave one file, which come in the file's order."""
    stubs: list[Stub] = []
    previous: Departure | None = None
    for index, departure in enumerate(departures):
        is_found = not departure.placement.pointer or _shares_a_pointer(previous, departure)
        if is_found and not _needs_its_heading(departure) and not _empties_its_parent(departures, index):
            stubs.append(_remove(departure.section, stubs[-1].end if stubs else 0))
        else:
            stubs.append(_point(departure))
        previous = departure
    return stubs


def _point(departure: Departure) -> Stub:
    section, pointer = departure.section, departure.pointer
    cut = section.cut
    keeps = bool(departure.placement.pointer and not _is_duplicate(departure)) or section.is_tied_to_its_file
    text = (f"\n{pointer}\n" if cut.heading else f"{pointer}\n") + (section.kept_text if keeps else "")
    text = apart_from(text, cut.text[cut.end : cut.end + 200]).replace("\n", cut.newline)
    return Stub(cut.start + len(cut.heading), cut.end, text, len(section.kept) if keeps else 0)


def _is_duplicate(departure: Departure) -> bool:
    return departure.placement.header is None


def _remove(section: SectionToMove, earliest: int) -> Stub:
    """With the blank lines after it, and with one of the two horizontal rules that would meet."""
    text, start, end = section.cut.text, section.cut.start, section.cut.end
    follows_a_rule = re.search(rf"\n{_RULE}{_BLANK_LINES}\Z", text[max(0, start - 100) : start])
    if follows_a_rule and (rule := re.compile(_RULE).match(text, end)):
        end = rule.end()
    end += len(re.compile(_BLANK_LINES).findall(text, end, end + 200)[0])
    if end == len(text):
        start = max(earliest, min(start, text.find("\n", len(text[:start].rstrip())) + 1))
    return Stub(start, end, "")


def _shares_a_pointer(previous: Departure | None, departure: Departure) -> bool:
    """Of neighbours that go to one file, the first points there for all."""
    if previous is None or previous.placement is not departure.placement or departure.section.kept:
        return False
    return _are_neighbours(previous.section, departure.section) and not previous.section.kept


def _are_neighbours(first: SectionToMove, second: SectionToMove) -> bool:
    one, other = first.target.place, second.target.place
    return bool(one and other and one.span.end == other.span.start and one.span.parent == other.span.parent)


def _needs_its_heading(departure: Departure) -> bool:
    """A gap in the numbers would look like a mistake, and other text may refer to the section by its name."""
    section = departure.section
    cut, heading = section.cut, section.target.heading
    if not cut.heading or section.target.is_whole or section.is_tied_to_its_file or re.match(_NUMBERED, heading):
        return True
    is_inside_a_construct = (
        cut.text[cut.end : section.target.place.span.end].strip(" \t\r\n-*_") if section.target.place else ""
    )
    return bool(is_inside_a_construct) or (" " in heading and cut.text.count(heading) > cut.section.count(heading))


def _empties_its_parent(departures: Sequence[Departure], index: int) -> bool:
    """Whether it is the first of the subsections that are all there is under a heading."""
    section = departures[index].section
    place, text = section.target.place, section.cut.text
    if place is None or place.span.parent is None:
        return False
    parent = places(text)[place.span.parent].span
    if len(text[parent.start : place.span.start].strip().split("\n", 1)) > 1:
        return False
    for following in departures[index + 1 :]:
        if not _are_neighbours(section, following.section):
            break
        if following.placement.pointer and following.placement is not departures[index].placement:
            return False
        section = following.section
    return bool(section.target.place and section.target.place.span.end == parent.end)
