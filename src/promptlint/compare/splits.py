"""What it costs to split a file: the same text, but with more wrappers and the lines that import them."""

from collections.abc import Iterable

from promptlint.compare.matching import phrases, total_length
from promptlint.model import Context, Piece
from promptlint.model.pieces import INSTRUCTION_KINDS

ROUNDING = 3  # tokens by which the parts of a text can sum to more than the whole


def cost_of_splits(old: Context, new: Context) -> int:
    """Count the tokens that a context gained only because text moved from its files into new ones."""
    before = _files_by_path(old)
    after = _files_by_path(new)
    split_off = _find_split_off_files(before, after)
    if not split_off:
        return 0
    wrapper_growth = _wrapper_tokens(after.values()) - _wrapper_tokens(before.values())
    if wrapper_growth <= 0:
        return 0
    wrappers = min(wrapper_growth, _wrapper_tokens(split_off))
    return wrappers + sum(_import_tokens(piece, new) for piece in split_off)


def _find_split_off_files(before: dict[str, Piece], after: dict[str, Piece]) -> list[Piece]:
    """List the new files that took at least half of their text out of the old ones."""
    added = [piece for path, piece in after.items() if path not in before]
    if not added:
        return []
    removed: set[str] = set()
    for path, piece in before.items():
        remaining = phrases(after[path].body) if path in after else set()
        removed |= phrases(piece.body) - remaining
    split_off = []
    for piece in added:
        own = phrases(piece.body)
        if own and 2 * total_length(own & removed) >= total_length(own):
            split_off.append(piece)
            removed -= own  # a second copy is new text
    return split_off


def _files_by_path(context: Context) -> dict[str, Piece]:
    return {piece.path: piece for piece in context.always if piece.kind in INSTRUCTION_KINDS}


def _wrapper_tokens(pieces: Iterable[Piece]) -> int:
    return sum(piece.tokens - piece.body_tokens for piece in pieces)


def _import_tokens(piece: Piece, context: Context) -> int:
    """Count the line that imports a file, and the file's first heading, which often stays above that line too."""
    if not piece.via:
        return ROUNDING
    first_line = piece.body.lstrip().partition("\n")[0]
    heading = first_line[:80] if first_line.startswith("#") else ""
    return ROUNDING + context.count(f"{heading}\n\n@{piece.path}\n\n")
