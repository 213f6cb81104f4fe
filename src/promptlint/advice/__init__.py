"""Says of each section whether it can load on demand: move, keep or review."""

from collections.abc import Sequence
from typing import Any

from promptlint.cache import cached
from promptlint.model import Advice
from promptlint.text.outline import Span


def advise(text: str, spans: Sequence[Span], path: str) -> list[tuple[Advice, str]]:
    """The advice for each span of a text, with its reason as a clause."""
    return [(advice, reason) for advice, reason in _advise(text, list(spans), path)]


@cached
def _advise(text: str, spans: list[Span], path: str) -> list[list[Any]]:
    from promptlint.advice.verdict import verdicts

    return [list(verdict) for verdict in verdicts(text, spans, path)]
