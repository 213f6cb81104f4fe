"""Works out where each anchor is after a move. Those of one name are numbered, so one that stays may change too."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from promptlint.extract.bundle import Bundle
from promptlint.extract.markdown.links import Anchors, anchors_of
from promptlint.extract.moved_text import passages
from promptlint.extract.rewrite.stub import Stub
from promptlint.extract.section import SectionToMove

_anchors_of = lru_cache(maxsize=8)(anchors_of)  # many sections leave one file


def anchors_in_source(path: str, old: str, new: str, stubs: Sequence[Stub]) -> Anchors:
    """Of those that stay in the file."""
    names = dict(anchors_of(new))
    starts = [stub.start for stub in stubs]
    shifts = [0, *accumulate(len(stub.text) - (stub.end - stub.start) for stub in stubs)]
    changed = {}
    for offset, name in _anchors_of(old):
        above = bisect_right(starts, offset)
        has_left = above and offset < stubs[above - 1].end
        now = names.get(offset + shifts[above], name)
        if not has_left and now != name and now.rstrip("-0123456789") == name.rstrip("-0123456789"):
            changed[path, name] = (path, now)
    return changed


def anchors_in_destination(bundle: Bundle, file: str, stubs: Mapping[SectionToMove, Stub]) -> Anchors:
    """Of those that leave with a bundle. A twin's lead to the same headings as those of the copy that moves."""
    texts = dict(passages(bundle, file))
    in_file = anchors_of("".join(texts.values()))
    starts = dict(zip(texts, accumulate(map(len, texts.values()), initial=0), strict=False))
    moved = {}
    for section in filter(stubs.__contains__, bundle.leaving):
        copy = bundle.twins.get(section, section)
        old = _between(_anchors_of(section.cut.text), section.cut.start, section.cut.end)
        new = _between(in_file, starts[copy], starts[copy] + len(texts[copy]))
        for (offset, name), (_, now) in zip(old, new, strict=False):
            if offset >= stubs[section].start:
                moved[section.path, name] = (file, now)
    return moved


def _between(anchors: list[tuple[int, str]], start: int, end: int) -> list[tuple[int, str]]:
    return anchors[bisect_left(anchors, (start, "")) : bisect_left(anchors, (end, ""))]
