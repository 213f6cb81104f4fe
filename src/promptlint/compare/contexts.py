"""Pairs the contexts and pieces of two scans, and works out what changed in each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from promptlint.compare.likeness import Pairing
from promptlint.compare.moves import Documents, Places
from promptlint.compare.sections import changed_parts
from promptlint.model import Context, Piece
from promptlint.model.changes import ContextChange, PieceChange, SectionChange

Pair = tuple[Piece | None, Piece | None]  # before and after
Renames = Mapping[str, str]  # old path -> new path

_NAMED_KINDS = ("listing", "system_prompt", "tool")  # a piece of any other kind is a file, known by its path


def paired_contexts(
    base: Sequence[Context], head: Sequence[Context], renames: Renames
) -> list[tuple[Context | None, Context | None]]:
    """An app's name comes from its code: it changes with a file or a variable, and namesakes are numbered in order."""

    def place(context: Context) -> tuple[str, ...] | None:
        paths = {renames.get(piece.path, piece.path) for piece in context.always}
        return tuple(sorted(paths)) if context.kind == "app" and paths else None

    def text(context: Context) -> str:
        return "\n".join(piece.body for piece in context.always) if context.kind == "app" else ""

    pairing = Pairing(base, head).by(lambda context: (context.name.partition("#")[0], text(context)))
    return pairing.by(lambda context: context.name).by_text(text).by(place).aligned()


def context_change(old: Context | None, new: Context | None, renames: Renames, documents: Documents) -> ContextChange:
    either = new or old
    assert either is not None
    differing = _keeping_wrappers([pair for pair in _paired_pieces(old, new, renames) if not _same(*pair)])
    sources = Places([was for was, _ in differing if was])
    destinations = Places([now for _, now in differing if now], documents)
    changes = [_piece_change(*pair, sources, destinations) for pair in differing if any(map(_always, pair))]
    return ContextChange(
        either.name,
        either.kind,
        old.total_tokens if old else None,
        new.total_tokens if new else None,
        pieces=tuple(sorted((piece for piece, _ in changes if _shows(piece)), key=lambda piece: -abs(piece.change))),
        deferred=sum(deferred for _, deferred in changes),
    )


def _keeping_wrappers(pairs: list[Pair]) -> list[Pair]:
    """A preamble is counted with the first piece, so it passes to or from a piece that came or went before it.

    That is no change in a piece whose text is the same: book it to the one that came or went.
    """
    passed, kept = 0, []
    for old, new in pairs:
        if old and new and _same_text(old, new):
            passed += new.tokens - old.tokens
        else:
            kept.append((old, new))
    side = 1 if passed < 0 else 0  # a piece that came took it; one that went left it
    lone = {
        index: piece
        for index, pair in enumerate(kept)
        if (piece := _always(pair[side])) and not _always(pair[1 - side])
    }
    holder = max(lone, key=lambda index: lone[index].tokens - lone[index].body_tokens, default=None)
    if not passed or holder is None or lone[holder].tokens <= abs(passed):
        return pairs
    lighter = replace(lone[holder], hidden_tokens=lone[holder].hidden_tokens - abs(passed))
    kept[holder] = (kept[holder][0], lighter) if side else (lighter, kept[holder][1])
    return kept


def _paired_pieces(old: Context | None, new: Context | None, renames: Renames) -> Iterator[Pair]:
    def group(piece: Piece) -> str:
        return piece.kind if piece.kind in _NAMED_KINDS else "file"

    def place(piece: Piece) -> str:
        return renames.get(piece.path, piece.path)

    def name(piece: Piece) -> str | None:
        return piece.name if piece.kind in _NAMED_KINDS else None

    def text(piece: Piece) -> str:
        return piece.body if piece.kind in _NAMED_KINDS else ""

    for kind in ("file", *_NAMED_KINDS):
        before, after = ([p for p in side.pieces if group(p) == kind] if side else [] for side in (old, new))
        pairing = Pairing(before, after).by(lambda piece: (place(piece), name(piece), piece.load))
        yield from pairing.by(lambda piece: (place(piece), name(piece))).by(name).by_text(text).aligned()


def _same(old: Piece | None, new: Piece | None) -> bool:
    return bool(old and new and _same_text(old, new) and (new.load != "always" or old.tokens == new.tokens))


def _same_text(old: Piece, new: Piece) -> bool:
    return (old.path, old.load, old.body) == (new.path, new.load, new.body)


def _always(piece: Piece | None) -> Piece | None:
    return piece if piece and piece.load == "always" else None


def _shows(piece: PieceChange) -> bool:
    return bool(piece.change or piece.sections or piece.old_path)


def _piece_change(
    old: Piece | None, new: Piece | None, sources: Places, destinations: Places
) -> tuple[PieceChange, int]:
    """The change, and how many tokens it deferred."""
    either, paid, paying = new or old, _always(old), _always(new)
    assert either is not None
    sections, deferred = [], 0
    if either.kind not in ("listing", "tool") and (paid and paid.body) != (paying and paying.body):
        for was, now in changed_parts(paid, paying):
            if now.tokens < was.tokens:
                moves = destinations.trace(was.text, now.text, was.tokens - now.tokens)
                deferred += sum(move.tokens for move in moves if move.load in ("conditional", "on-demand"))
            else:
                moves = sources.trace(now.text, was.text, now.tokens - was.tokens)
            if now.tokens != was.tokens:
                trail = now.trail if now.line else was.trail
                sections.append(SectionChange(trail, now.line, was.tokens, now.tokens, moves[0] if moves else None))
    elif paid and new and not paying:
        deferred = paid.tokens
    change = PieceChange(
        either.kind,
        either.name,
        either.path,
        new.line if new else 0,
        paid.tokens if paid else 0,
        paying.tokens if paying else 0,
        old.load if old else None,
        new.load if new else None,
        old.path if old and old.path != either.path else "",
        tuple(sorted(sections, key=lambda section: -abs(section.change))),
    )
    return change, deferred
