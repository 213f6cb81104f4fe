"""Decides what takes the place of each section that leaves a file.

A section leaves its heading and a pointer. But a row of such headings is clutter, so where subsections go to one file,
their pointer stands under the heading above; and text that its readers find anyway leaves nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement
from promptlint.extract.markdown.cut import Cut, apart_from
from promptlint.extract.markdown.levels import NUMBERED
from promptlint.extract.moved_text import loses_its_number
from promptlint.extract.rewrite.citations import find_cited_headings
from promptlint.extract.section import SectionToMove
from promptlint.extract.wording.headings import to_title
from promptlint.extract.wording.label import Label
from promptlint.text.address import places
from promptlint.text.outline import Span
from promptlint.text.sections import title_of

MOST_CITED = 5  # headings in one pointer
MOST_PATHS = 2
NEARBY = 200  # characters, in which to look for blank lines and rules
_RULE = r"(?:[ \t]*\r?\n)*([-*_])(?: ?\1){2,}[ \t]*\r?\n"
_BLANK_LINES = r"(?:[ \t]*\r?\n)*"


class Departure(NamedTuple):
    section: SectionToMove
    bundle: Bundle
    placement: Placement

    @property
    def pointer(self) -> str:
        """For all of the bundle, and even if the placement needs none."""
        return self.placement.pointer or self.bundle.label.pointer(self.placement.file)

    @property
    def own_pointer(self) -> str:
        """For a heading that stays. Those of one bundle would otherwise all repeat one line."""
        is_alone = len(self.bundle.sections) == 1
        label = self.bundle.label if is_alone else self.bundle.label_for(self.section)
        return self._write_pointer(label, is_under_heading=bool(self.section.cut.heading))

    @property
    def gathered_pointer(self) -> str:
        """For the heading above, where none of the sections leaves its own."""
        label = self.bundle.label
        return self._write_pointer(label, is_under_heading=label.title == to_title(self.section.target.above))

    def first_pointer(self, sections: int) -> str:
        """For the heading of the first of so many sections, where the others leave none."""
        return self.own_pointer if sections == 1 else self._write_pointer(self.bundle.label, is_under_heading=False)

    @property
    def keeps_text(self) -> bool:
        """Emphatic rules stay unless every reader loads them when they apply."""
        is_on_demand = bool(self.placement.pointer) and not self.bundle.original
        return bool(self.section.kept) and (is_on_demand or self.section.is_tied_to_its_file)

    def _write_pointer(self, label: Label, *, is_under_heading: bool) -> str:
        if self.placement.loaded_by and label.is_named:
            label = self._with_paths(label._replace(topics=()))
        sections = self.bundle.sections if label is self.bundle.label else [self.section]
        cited = [each for section in sections for each in find_cited_headings(section) if each not in label.title]
        path = self.placement.entry or self.placement.file
        return label.pointer(path, is_under_heading=is_under_heading, cited=cited[:MOST_CITED])

    def _with_paths(self, label: Label) -> Label:
        """For the readers that do not load a rule by path. For the others, the pointer only backs the paths up."""
        paths = [glob.removesuffix("**") for glob in self.bundle.scope.globs]
        are_said = any(path.rstrip("/") in f"{self.section.target.heading} {label.occasion}" for path in paths)
        if self.placement.loaded_by == self.bundle.readers or are_said or len(paths) > MOST_PATHS:
            return label
        return label._replace(occasion=f"{label.occasion}, including {' and '.join(f'`{path}`' for path in paths)}")


class Stub(NamedTuple):
    """What replaces a stretch of a file."""

    start: int
    end: int
    text: str
    section: SectionToMove | None = None  # None for gathered pointers, which replace nothing
    kept: int = 0  # the passages in it that moved as well


def write_stubs(departures: Sequence[Departure]) -> list[Stub]:
    """For the sections that leave one file. Both are in the file's order."""
    spans = [place.span for place in places(departures[0].section.cut.text)]
    siblings: dict[int | None, list[Departure]] = defaultdict(list)
    for departure in departures:
        place = departure.section.target.place
        siblings[place.span.parent if place else None].append(departure)
    stubs = [stub for parent, group in siblings.items() for stub in _write_for_siblings(group, spans, parent)]
    return _without_blank_end(sorted(stubs, key=lambda stub: (stub.start, stub.end)), departures[0].section.cut.text)


def _write_for_siblings(departures: list[Departure], spans: list[Span], parent: int | None) -> list[Stub]:
    cut = departures[0].section.cut
    end = None if parent in (None, title_of(spans)) else _end_of_introduction(cut.text, spans, parent)
    headed = [departure for departure in departures if _needs_its_heading(departure)]
    if headed or end is None or sum(span.parent == parent for span in spans) > len(departures):
        # A gap in the numbers would look like a mistake.
        headed = [each for each in departures if each in headed or re.match(NUMBERED, each.section.target.heading)]
    headed += [each for each in departures if each not in headed and loses_its_number(each.bundle)]
    others = [departure for departure in departures if departure not in headed]
    pointers = dict.fromkeys(each.placement.pointer for each in others if each.placement.pointer)
    if parent is not None and not headed and not pointers and _are_all_of(departures, spans, parent):
        pointers = dict.fromkeys(each.pointer for each in others)  # or the heading above would have nothing under it
    if end is not None and len(pointers) == 1 and sum(each.pointer in pointers for each in others) > 1:
        gathered = next(f"{each.gathered_pointer}\n\n" for each in others if each.pointer in pointers)
        is_apart = not cut.text[max(0, end - 3) : end].replace("\r", "").endswith("\n\n")
        stubs, firsts = [Stub(end, end, ("\n" * is_apart + gathered).replace("\n", cut.newline))], {}
    else:
        firsts = {each.pointer: each for each in reversed(others) if each.pointer in pointers}
        shared = Counter(each.bundle for each in others)
        stubs = [_point(each, each.first_pointer(shared[each.bundle])) for each in firsts.values()]
    stubs += [_point(each, each.own_pointer) for each in headed]
    return stubs + [_remove(each.section) for each in others if each not in firsts.values()]


def _end_of_introduction(text: str, spans: list[Span], parent: int | None) -> int | None:
    """Where a section's first subsection starts, unless a tag or a marker just above may belong to that."""
    end = next(span.start for span in spans if span.parent == parent)
    return None if text[max(0, end - NEARBY) : end].rstrip().endswith(">") else end


def _are_all_of(departures: list[Departure], spans: list[Span], parent: int) -> bool:
    children = [span for span in spans if span.parent == parent]
    introduction = departures[0].section.cut.text[spans[parent].start : children[0].start].strip()
    return len(children) == len(departures) and "\n" not in introduction


def _needs_its_heading(departure: Departure) -> bool:
    """Something stays under it, or other text refers to it."""
    cut, target = departure.section.cut, departure.section.target
    if not cut.heading or target.place is None or departure.keeps_text or find_cited_headings(departure.section):
        return True
    if cut.text[cut.end : target.place.span.end].strip(" \t\r\n-*_"):
        return True
    return " " in target.heading and _count_outside(cut, target.heading) > _count_outside(cut, f"# {target.heading}")


def _count_outside(cut: Cut, words: str) -> int:
    return cut.text.count(words) - cut.section.count(words)


def _point(departure: Departure, pointer: str) -> Stub:
    section, cut = departure.section, departure.section.cut
    kept = section.kept_text if departure.keeps_text else ""
    text = ("\n" if cut.heading else "") + f"{pointer}\n{kept}"
    text = apart_from(text, cut.text[cut.end : cut.end + NEARBY]).replace("\n", cut.newline)
    return Stub(cut.start + len(cut.heading), cut.end, text, section, len(section.kept) if kept else 0)


def _remove(section: SectionToMove) -> Stub:
    """With the blank lines after it, and with one of the two horizontal rules that would meet."""
    text, start, end = section.cut.text, section.cut.start, section.cut.end
    follows_a_rule = re.search(rf"\n{_RULE}{_BLANK_LINES}\Z", text[max(0, start - NEARBY) : start])
    if follows_a_rule and (rule := re.compile(_RULE).match(text, end)):
        end = rule.end()
    end += len(re.compile(_BLANK_LINES).findall(text, end, end + NEARBY)[0])
    return Stub(start, end, "", section)


def _without_blank_end(stubs: list[Stub], text: str) -> list[Stub]:
    """Where the last sections go, so do the blank lines above them."""
    end = len(text)
    for index, stub in reversed(list(enumerate(stubs))):
        if stub.end != end:
            break
        if stub.text:
            stubs[index] = stub._replace(text=re.sub(r"(\r?\n)\s*\Z", r"\1", stub.text))
            break
        earliest = stubs[index - 1].end if index else 0
        end = max(earliest, min(stub.start, text.find("\n", len(text[: stub.start].rstrip())) + 1))
        stubs[index] = stub._replace(start=end)
    return stubs
