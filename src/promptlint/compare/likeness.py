"""Recognises text that was moved or renamed, and perhaps edited on the way."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, Self, TypeVar

T = TypeVar("T")

COMMON = 8  # a phrase that more texts than this share says nothing about which is which


def phrases(text: str) -> set[str]:
    """The lines and sentences, without the marks that change when text moves to another level."""
    return {part.strip("\ufeff \t#*->.") for part in text.replace(". ", "\n").splitlines()} - {""}


def weight(some: Iterable[str]) -> int:
    return sum(map(len, some))


class Pairing(Generic[T]):
    """Pairs the items of two sides, by one test after another. Each test sees only what the last ones left."""

    def __init__(self, old: Sequence[T], new: Sequence[T]) -> None:
        self.pairs: dict[int, int] = {}  # index in new -> index in old
        self._old, self._new = old, new
        self._left_old, self._left_new = dict(enumerate(old)), dict(enumerate(new))

    def by(self, key: Callable[[T], Hashable]) -> Self:
        """Pair equal keys, in order. None equals nothing."""
        if self._left_old and self._left_new:
            waiting: dict[Hashable, list[int]] = {}
            for index, item in reversed(self._left_old.items()):
                waiting.setdefault(key(item), []).append(index)
            waiting.pop(None, None)
            for index, item in list(self._left_new.items()):
                if same := waiting.get(key(item)):
                    self._join(index, same.pop())
        return self

    def by_text(self, text: Callable[[T], str]) -> Self:
        """Pair equal texts, then similar ones."""
        self.by(lambda item: text(item) or None)
        if self._left_old and self._left_new:
            sides = self._left_old, self._left_new
            old, new = ({index: phrases(text(item)) for index, item in side.items()} for side in sides)
            for index, other in _alike(old, new).items():
                self._join(index, other)
        return self

    def aligned(self) -> list[tuple[T | None, T | None]]:
        """Each new item after its old one, then the old ones that are left."""
        olds = (self._old[self.pairs[index]] if index in self.pairs else None for index in range(len(self._new)))
        return [*zip(olds, self._new, strict=True), *((item, None) for item in self._left_old.values())]

    def _join(self, new: int, old: int) -> None:
        self.pairs[new] = old
        del self._left_new[new], self._left_old[old]


def _alike(old: dict[int, set[str]], new: dict[int, set[str]]) -> dict[int, int]:
    """Pairs that share half of the shorter text, so that one that was renamed and doubled is still known."""
    holders: dict[str, list[int]] = {}
    for index, held in old.items():
        for phrase in held:
            holders.setdefault(phrase, []).append(index)
    shared: Counter[tuple[int, int]] = Counter()
    for index, held in new.items():
        for phrase in held:
            if len(others := holders.get(phrase, ())) <= COMMON:
                for other in others:
                    shared[index, other] += len(phrase)
    old_sizes, new_sizes = ({index: weight(held) for index, held in side.items()} for side in (old, new))
    pairs: dict[int, int] = {}
    for (index, other), size in sorted(shared.items(), key=lambda item: (-item[1], item[0])):
        if index not in pairs and other in old_sizes and 2 * size >= min(new_sizes[index], old_sizes[other]):
            pairs[index] = other
            del old_sizes[other]
    return pairs
