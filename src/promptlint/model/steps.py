"""What to do about a large section, whether or not it is large enough for a finding."""

from typing import NamedTuple

from promptlint.model.pieces import Advice, Piece, Section

StepKey = tuple[str, int, tuple[str, ...]]


class SectionStep(NamedTuple):
    verdict: Advice
    advice: str
    command: str = ""


def step_key(piece: Piece, section: Section | None = None) -> StepKey:
    """Identify a section or, without one, a whole piece, whichever context loads it."""
    return (piece.path, section.line, section.trail) if section else (piece.path, 0, ())
