"""Compares the sections of two versions of a piece."""

from collections.abc import Iterator
from typing import NamedTuple

from promptlint.compare.likeness import Pairing
from promptlint.model import Piece


class Part(NamedTuple):
    """A section's own text, or the whole of one that came or went."""

    trail: tuple[str, ...]
    line: int
    tokens: int
    text: str


NOTHING = Part((), 0, 0, "")


def changed_parts(old: Piece | None, new: Piece | None) -> list[tuple[Part, Part]]:
    """Before and after, for each section whose text differs. Its figure can drift by rounding when it does not."""
    before, after = _own_parts(old), _own_parts(new)
    pairing = Pairing(before, after).by(lambda part: (part.trail, part.text)).by(lambda part: part.trail)
    pairs = pairing.by_text(lambda part: part.text).pairs
    return [
        *((before[was], after[now]) for now, was in sorted(pairs.items()) if before[was].text != after[now].text),
        *((part, NOTHING) for part in _unpaired(old, before, set(pairs.values()))),
        *((NOTHING, part) for part in _unpaired(new, after, set(pairs))),
    ]


def _own_parts(piece: Piece | None) -> list[Part]:
    if piece is None:
        return []
    sections = piece.sections
    tokens, covered = [section.tokens for section in sections], [section.start for section in sections]
    texts: list[list[str]] = [[] for _ in sections]
    for section in sections:
        if (parent := section.parent) is not None:
            tokens[parent] -= section.tokens
            texts[parent].append(piece.body[covered[parent] : section.start])
            covered[parent] = section.end
    return [
        Part(
            tuple(filter(None, section.trail)),
            section.line,
            own,
            "".join([*text, piece.body[at : section.end]]).strip(),
        )
        for section, own, text, at in zip(sections, tokens, texts, covered, strict=True)
    ]


def _unpaired(piece: Piece | None, parts: list[Part], paired: set[int]) -> Iterator[Part]:
    """A section with no counterpart for it or anything below it is one part, unless it is the file's title."""
    if piece is None:
        return
    sections = piece.sections
    tops = [index for index, section in enumerate(sections) if section.parent is None and section.heading]
    split: set[int | None] = {None, *paired, *(tops if len(tops) == 1 else ())}
    for index in reversed(range(len(sections))):
        if index in split:
            split.add(sections[index].parent)
    for index, (section, part) in enumerate(zip(sections, parts, strict=True)):
        if index in paired or section.parent not in split:
            continue
        whole = part._replace(tokens=section.tokens, text=piece.body[section.start : section.end])
        yield part if index in split else whole
