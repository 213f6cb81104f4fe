"""Says of each section whether it can load on demand: move, keep or review."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from promptlint.model import Advice
from promptlint.text.outline import Span


def advise(text: str, spans: Sequence[Span], path: str) -> list[tuple[Advice, str]]:
    """The advice for each span of a text, with its reason as a clause."""
    return [(advice, reason) for advice, reason in _advise(text, tuple(spans), path)]


@lru_cache(maxsize=256)
def _advise(text: str, spans: tuple[Span, ...], path: str) -> list[list[Any]]:
    from promptlint.advice.verdict import verdicts

    return [list(verdict) for verdict in verdicts(text, spans, path)]
