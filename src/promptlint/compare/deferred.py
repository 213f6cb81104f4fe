"""What changed in the text that loads on a condition or on demand, and how much of it only moved there."""

from collections.abc import Container, Iterable, Sequence, Set

from promptlint.compare.matching import phrases, total_length
from promptlint.model import Load, Piece
from promptlint.model.changes import DeferredChange

Pair = tuple[Piece | None, Piece | None]  # before and after


def compare_deferred(pairs: Sequence[Pair]) -> tuple[DeferredChange, ...]:
    """Of a context's changed pieces, list those that do not always load, largest change first."""
    deferred = [(_if_deferred(old), _if_deferred(new)) for old, new in pairs]
    if not any(old or new for old, new in deferred):
        return ()
    released = find_released_phrases(pairs, ("always", "conditional"))
    changes = []
    for old, new in deferred:
        if old and new and old.load != new.load:
            changes += [_compare(old, None, released), _compare(None, new, released)]
        elif old or new:
            changes.append(_compare(old, new, released))
    return tuple(sorted((change for change in changes if change.change), key=lambda change: -abs(change.change)))


def find_released_phrases(pairs: Iterable[Pair], loads: Container[Load]) -> set[str]:
    """The phrases that pieces with one of the loads have given up, or that now load in another way."""
    released: set[str] = set()
    for old, new in pairs:
        if old and old.load in loads:
            kept = phrases(new.body) if new and new.load == old.load else set()
            released |= phrases(old.body) - kept
    return released


def count_moved_in(old: Piece | None, new: Piece, released: Set[str]) -> int:
    """The tokens of a piece that are new to it, but were released by another. Its wrapper is shared out over all."""
    now = phrases(new.body) if released else set()
    moved = (now - phrases(old.body) if old else now) & released
    return round(new.tokens * total_length(moved) / total_length(now)) if moved else 0


def _if_deferred(piece: Piece | None) -> Piece | None:
    return piece if piece and piece.load != "always" else None


def _compare(old: Piece | None, new: Piece | None, released: Set[str]) -> DeferredChange:
    piece = new or old
    assert piece is not None
    before, after = old.tokens if old else 0, new.tokens if new else 0
    if old and new and (old.body == new.body or (new.partial and after < before)):
        after = before  # only renamed, or no longer counted in full
    return DeferredChange(
        kind=piece.kind,
        name=piece.name,
        path=piece.path,
        line=new.line if new else 0,
        before=before,
        after=after,
        load=piece.load,
        when=piece.when,
        loads_with=piece.via[0] if piece.via else piece.path,
        moved_in=count_moved_in(old, new, released) if new else 0,
    )
