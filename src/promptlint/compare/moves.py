"""Tells text that moved from text that was deleted or newly written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from promptlint.compare.matching import phrases, total_length
from promptlint.model import Load, Piece
from promptlint.model.changes import MovedText

Location = tuple[str, Load | None]  # a file, and how its text loads

MIN_CHARACTERS = 40  # less, such as a heading alone, can recur by chance


class PhraseIndex:
    """Looks up where a text is, among the changed pieces of the base or of the work tree."""

    def __init__(self, pieces: Iterable[Piece], documents: Callable[[], Mapping[str, Location]] = dict) -> None:
        """`documents` is asked only for a phrase that is in no piece."""
        self._pieces = pieces
        self._documents = documents

    def find_moves(self, longer: str, shorter: str, tokens: int) -> list[MovedText]:
        """Find the text that is only in the longer version of a section, and share its `tokens` among those places.

        The largest share comes first. The list is empty if most of the text is nowhere to be found.
        """
        wanted = phrases(longer) - phrases(shorter)
        found: Counter[Location] = Counter()
        for phrase in wanted:
            location = self._locations.get(phrase) or self._documents().get(phrase)
            if location:
                found[location] += len(phrase)
        length = total_length(wanted)
        if found.total() < max(length / 2, MIN_CHARACTERS):
            return []
        ranked = sorted(found.items(), key=lambda item: (-item[1], str(item[0])))
        return [MovedText(path, load, round(tokens * size / length)) for (path, load), size in ranked]

    @cached_property
    def _locations(self) -> dict[str, Location]:
        # Text that still always loads somewhere has not been saved, so those pieces come last and overwrite the rest.
        pieces = sorted(self._pieces, key=lambda piece: piece.load == "always" and piece.kind != "listing")
        return {phrase: (piece.path, piece.load) for piece in pieces for phrase in phrases(piece.body)}
