"""Tells text that moved from text that was deleted or newly written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from promptlint.compare.changes import Move
from promptlint.compare.likeness import phrases, weight
from promptlint.model import Load, Piece


class Places:
    """Where the phrases of one side's changed pieces are."""

    def __init__(self, pieces: Iterable[Piece], documents: Callable[[], Mapping[str, str]] = dict) -> None:
        """`documents` gives the file of each phrase that no context loads."""
        self._pieces = pieces
        self._documents = documents

    def trace(self, text: str, counterpart: str, tokens: int) -> list[Move]:
        """Where the `tokens` that `text` has beyond its counterpart are, largest first. None if most are nowhere."""
        wanted = phrases(text) - phrases(counterpart)
        found: Counter[tuple[str, Load]] = Counter()
        for phrase in wanted:
            if phrase in self._places:
                found[self._places[phrase]] += len(phrase)
            elif path := self._documents().get(phrase):
                found[path, "on-demand"] += len(phrase)
        whole = weight(wanted)
        if 2 * found.total() < whole:
            return []
        ranked = sorted(found.items(), key=lambda item: (-item[1], item[0]))
        return [Move(path, load, round(tokens * size / whole)) for (path, load), size in ranked]

    @cached_property
    def _places(self) -> dict[str, tuple[str, Load]]:
        # Text that still always loads somewhere has not been saved, so those pieces have the last word.
        pieces = sorted(self._pieces, key=lambda piece: piece.load == "always" and piece.kind != "listing")
        return {phrase: (piece.path, piece.load) for piece in pieces for phrase in phrases(piece.body)}
