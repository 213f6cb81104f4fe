"""Tells text that moved from text that was deleted or newly written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from promptlint.compare.likeness import phrases, weight
from promptlint.model import Load, Piece
from promptlint.model.changes import Move

Place = tuple[str, Load | None]
Documents = Callable[[], Mapping[str, Place]]

MIN_CHARACTERS = 40  # less, such as a heading alone, can recur by chance


class Places:
    """Where the phrases of one side's changed pieces are."""

    def __init__(self, pieces: Iterable[Piece], documents: Documents = dict) -> None:
        """`documents` gives the place of each phrase that is in no piece."""
        self._pieces = pieces
        self._documents = documents

    def trace(self, text: str, counterpart: str, tokens: int) -> list[Move]:
        """Where the `tokens` that `text` has beyond its counterpart are, largest first. None if most are nowhere."""
        wanted = phrases(text) - phrases(counterpart)
        found: Counter[Place] = Counter()
        for phrase in wanted:
            if place := self._places.get(phrase) or self._documents().get(phrase):
                found[place] += len(phrase)
        whole = weight(wanted)
        if found.total() < max(whole / 2, MIN_CHARACTERS):
            return []
        ranked = sorted(found.items(), key=lambda item: (-item[1], str(item[0])))
        return [Move(path, load, round(tokens * size / whole)) for (path, load), size in ranked]

    @cached_property
    def _places(self) -> dict[str, Place]:
        # Text that still always loads somewhere has not been saved, so those pieces have the last word.
        pieces = sorted(self._pieces, key=lambda piece: piece.load == "always" and piece.kind != "listing")
        return {phrase: (piece.path, piece.load) for piece in pieces for phrase in phrases(piece.body)}
