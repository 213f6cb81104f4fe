"""Compares the sections of two versions of a piece."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from promptlint.compare.matching import Pairing
from promptlint.model import Piece
from promptlint.text.sections import children_of, title_of


class SectionText(NamedTuple):
    """A section's own text. It includes the subsections when they were added or removed together with it."""

    trail: tuple[str, ...]
    line: int
    tokens: int
    text: str


ABSENT = SectionText((), 0, 0, "")  # the other side of a section that was added or removed


def changed_sections(old: Piece | None, new: Piece | None) -> Iterator[tuple[SectionText, SectionText]]:
    """Yield (before, after) for each section whose text differs. Tokens are no test: rounding makes them drift."""
    before = _own_texts(old)
    after = _own_texts(new)
    pairing = Pairing(before, after)
    pairing.by(lambda section: (section.trail, section.text))
    pairing.by(lambda section: section.trail)
    pairing.by_text(lambda section: section.text)
    pairs = pairing.pairs

    expanded_before = _sections_to_expand(old, pairs.values())
    expanded_after = _sections_to_expand(new, pairs)
    new_parents = {section.parent for section in new.sections} if new else set()
    for new_index, old_index in sorted(pairs.items()):
        if new_index in new_parents or old_index in expanded_before:
            expanded_before.add(old_index)
            expanded_after.add(new_index)
        elif old:  # only the heading is left of it, perhaps with a pointer: its subsections went as one
            before[old_index] = _with_subsections(old, old_index, before[old_index])
        if before[old_index].text != after[new_index].text:
            yield before[old_index], after[new_index]

    for removed in _unpaired(old, before, set(pairs.values()), expanded_before):
        yield removed, ABSENT
    for added in _unpaired(new, after, set(pairs), expanded_after):
        yield ABSENT, added


def _own_texts(piece: Piece | None) -> list[SectionText]:
    """List each section of a piece with its subsections cut out."""
    if piece is None:
        return []
    children = children_of(piece.sections)
    own_texts = []
    for index, section in enumerate(piece.sections):
        tokens = section.tokens
        chunks = []
        position = section.start
        for child_index in children.get(index, ()):
            child = piece.sections[child_index]
            tokens -= child.tokens
            chunks.append(piece.body[position : child.start])
            position = child.end
        chunks.append(piece.body[position : section.end])
        trail = tuple(heading for heading in section.trail if heading)
        own_texts.append(SectionText(trail, section.line, tokens, "".join(chunks).strip()))
    return own_texts


def _sections_to_expand(piece: Piece | None, paired: Iterable[int]) -> set[int | None]:
    """Find the sections whose subsections are reported one by one. None means the piece itself.

    They are the title, and every section above one that is on both sides.
    """
    sections = piece.sections if piece else ()
    expanded: set[int | None] = {None}
    expanded.update(sections[index].parent for index in paired)
    expanded.add(title_of(sections))
    for index in reversed(range(len(sections))):
        if index in expanded:
            expanded.add(sections[index].parent)
    return expanded


def _unpaired(
    piece: Piece | None, own_texts: list[SectionText], paired: set[int], expanded: set[int | None]
) -> Iterator[SectionText]:
    """Yield the sections that are on this side only. One that is not expanded takes its subsections with it."""
    if piece is None:
        return
    for index, own_text in enumerate(own_texts):
        if index in paired or piece.sections[index].parent not in expanded:
            continue
        if index in expanded:
            yield own_text
        else:
            yield _with_subsections(piece, index, own_text)


def _with_subsections(piece: Piece, index: int, own_text: SectionText) -> SectionText:
    section = piece.sections[index]
    return own_text._replace(tokens=section.tokens, text=piece.body[section.start : section.end].strip())
