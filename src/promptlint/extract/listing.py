"""Tries a new skill out in each agent's skill listing."""

from collections.abc import Iterable

from promptlint.model import Context


def is_disturbed(before: Iterable[Context], after: Iterable[Context]) -> bool:
    """Whether an entry has lost text, or an agent has a new complaint, such as that its listing is full."""
    for old, new in zip(before, after, strict=True):
        sizes = _entry_sizes(new)
        if any(sizes.get(entry, 0) < size for entry, size in _entry_sizes(old).items()):
            return True
        if len(new.traps) > len(old.traps):
            return True
    return False


def listing_growth(before: Iterable[Context], after: Iterable[Context]) -> dict[str, int]:
    return {old.name: _tokens(new) - _tokens(old) for old, new in zip(before, after, strict=True)}


def _tokens(context: Context) -> int:
    return sum(piece.tokens for piece in context.always if piece.kind == "listing")


def _entry_sizes(context: Context) -> dict[tuple[str, str], int]:
    return {(piece.path, piece.name): len(piece.body) for piece in context.always if piece.kind == "listing"}
