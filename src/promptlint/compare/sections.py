"""Compares the sections of two versions of a piece."""

from collections.abc import Iterable, Iterator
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


def changed_parts(old: Piece | None, new: Piece | None) -> Iterator[tuple[Part, Part]]:
    """Before and after, for each section whose text differs. Its figure can drift by rounding when it does not."""
    before, after = _own_parts(old), _own_parts(new)
    pairing = Pairing(before, after).by(lambda part: (part.trail, part.text)).by(lambda part: part.trail)
    pairs = pairing.by_text(lambda part: part.text).pairs
    split_before, split_after = _split(old, pairs.values()), _split(new, pairs)
    parents = {section.parent for section in new.sections} if new else set()
    for now, was in sorted(pairs.items()):
        if now in parents or was in split_before:
            split_before.add(was)
            split_after.add(now)
        elif old:  # only the heading is left of it, perhaps with a pointer: its subsections went as one
            before[was] = _whole(old, was, before[was])
        if before[was].text != after[now].text:
            yield before[was], after[now]
    yield from ((part, NOTHING) for part in _unpaired(old, before, set(pairs.values()), split_before))
    yield from ((NOTHING, part) for part in _unpaired(new, after, set(pairs), split_after))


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


def _split(piece: Piece | None, paired: Iterable[int]) -> set[int | None]:
    """The sections that are not taken whole: a file's title, and those with a counterpart for something below."""
    sections = piece.sections if piece else ()
    tops = [index for index, section in enumerate(sections) if section.parent is None and section.heading]
    split = {None, *(sections[index].parent for index in paired), *(tops if len(tops) == 1 else ())}
    for index in reversed(range(len(sections))):
        if index in split:
            split.add(sections[index].parent)
    return split


def _unpaired(piece: Piece | None, parts: list[Part], paired: set[int], split: set[int | None]) -> Iterator[Part]:
    for index, part in enumerate(parts):
        if piece and index not in paired and piece.sections[index].parent in split:
            yield part if index in split else _whole(piece, index, part)


def _whole(piece: Piece, index: int, part: Part) -> Part:
    section = piece.sections[index]
    return part._replace(tokens=section.tokens, text=piece.body[section.start : section.end].strip())
