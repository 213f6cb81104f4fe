"""Tries a new skill out in each agent's skill listing."""

from collections.abc import Iterable

from promptlint.model import Context
from promptlint.model.issues import ListingOverflow


def evicts_an_entry(before: Iterable[Context], after: Iterable[Context]) -> bool:
    """Whether an entry has lost text, or the new one would not be listed whole."""
    for old, new in zip(before, after, strict=True):
        sizes = _entry_sizes(new)
        if any(sizes.get(entry, 0) < size for entry, size in _entry_sizes(old).items()):
            return True
        if _lost_characters(new) > _lost_characters(old):
            return True
    return False


def _entry_sizes(context: Context) -> dict[tuple[str, str], int]:
    """A listing has other pieces too, which pass from one skill's file to another's as the order changes."""
    skills = {(piece.path, piece.name) for piece in context.pieces if piece.kind in ("skill", "command")}
    entries = (piece for piece in context.always if piece.kind == "listing" and (piece.path, piece.name) in skills)
    return {(piece.path, piece.name): len(piece.body) for piece in entries}


def _lost_characters(context: Context) -> int:
    """The text that the listing has no room for. Every issue adds one, so that a new one of any kind shows."""
    overflows = [issue.details for issue in context.issues if isinstance(issue.details, ListingOverflow)]
    return len(context.issues) + sum(len(overflow.lost_text) for overflow in overflows)
