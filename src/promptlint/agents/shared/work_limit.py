"""Bounds the work of loading one agent. docs/limits.md states the limits."""

from collections.abc import Iterable

from promptlint.errors import FileError
from promptlint.model import Piece
from promptlint.text.parse_cost import MAX_PARSE_COST, is_too_costly, parse_cost

# Links, and imports that an agent expands again, can turn a few small files into gigabytes.
MAX_TOTAL_COST = 100_000_000
FILE_COST = 2000  # what it costs to open a file, beside its characters
MENTION_COST = 1000
ENTRY_COST = 100  # of a folder
SEARCH_WEIGHT = 3  # searching a text for imports costs that many times its parse cost


class WorkLimit:
    """The work that loading one agent may still do, in units of parse cost."""

    def __init__(self, agent: str) -> None:
        self._agent = agent
        self._left = MAX_TOTAL_COST

    def spend(self, amount: int, path: str) -> None:
        self._left -= amount
        if self._left < 0:
            raise too_large(path, f"with it, all that {self._agent} can load passes the limit")


def check_countable(pieces: Iterable[Piece]) -> None:
    """Raise unless all that always loads can be counted in full, since a total must never be a guess."""
    always = [piece for piece in pieces if piece.load == "always"]
    for piece in always:
        if piece.partial:
            raise too_large(piece.path)
    if is_too_costly("".join(piece.body for piece in always)):
        largest = max(always, key=lambda piece: parse_cost(piece.body))
        path = (*largest.via, largest.path)[0]
        raise too_large(path, f"with all else that always loads, its parse cost passes {MAX_PARSE_COST:,}")


def too_large(path: str, reason: str = "it passes the limit for one file") -> FileError:
    return FileError(path, f"{path} is too large to count: {reason} (see promptlint's docs/limits.md)")
