"""What it costs to split a file: the same text, but with more wrappers and the lines that import them."""

from promptlint.compare.likeness import phrases, weight
from promptlint.model import Context, Piece

ROUNDING = 3  # tokens by which the parts of a text can sum to more than the whole


def cost_of_splits(old: Context, new: Context) -> int:
    """The growth that is due to new files whose text came from files that always loaded. New text earns nothing."""
    before, after = _files(old), _files(new)
    added = [piece for path, piece in after.items() if path not in before]
    if not added:
        return 0
    departed: set[str] = set()
    for path, piece in before.items():
        departed |= phrases(piece.body) - (phrases(after[path].body) if path in after else set())
    split = []
    for piece in added:
        own = phrases(piece.body)
        if own and 2 * weight(own & departed) >= weight(own):
            split.append(piece)
            departed -= own  # a second copy is new text
    new_wrappers = sum(map(_wrapper, after.values())) - sum(map(_wrapper, before.values()))
    if new_wrappers <= 0:
        return 0
    return min(new_wrappers, sum(map(_wrapper, split))) + sum(_seam(piece, new) for piece in split)


def _files(context: Context) -> dict[str, Piece]:
    return {piece.path: piece for piece in context.always if piece.kind in ("instructions", "import", "rule")}


def _wrapper(piece: Piece) -> int:
    return piece.tokens - piece.body_tokens


def _seam(piece: Piece, context: Context) -> int:
    """The line that imports a file, and its title, which often stays above that line too."""
    if not piece.via:
        return ROUNDING
    first_line = piece.body.lstrip().partition("\n")[0]
    title = first_line[:80] if first_line.startswith("#") else ""
    return ROUNDING + context.count(f"{title}\n\n@{piece.path}\n\n")
