"""Lists the moves that a finding on a total or on a whole file can offer, and words them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptlint.advice.commands import find_address, format_command
from promptlint.advice.document import Reading
from promptlint.advice.next_step import NextStep, next_step
from promptlint.advice.oversized import Oversized, oversized_in
from promptlint.advice.sure import may_be_sure
from promptlint.scan import Scope
from promptlint.text.name_lists import list_names

LARGE_PART = 800  # tokens, from which oversized-section reports by default
SMALL_PART = 300  # tokens, from which `extract` moves in a large setup
LEAST_SHARE = 0.03  # of the wanted tokens, below which a small part is beside the point
MAX_NAMED = 4

Texts = Sequence[tuple[Reading, ...]]


class SureMove(NamedTuple):
    found: Oversized
    step: NextStep


def list_parts(texts: Texts, scope: Scope, limit: int = SMALL_PART) -> list[Oversized]:
    """Largest first."""
    parts = (found for readings in texts for found in oversized_in(readings, scope.tree, limit))
    return sorted(parts, key=lambda found: -found.section.tokens)


def find_sure_moves(texts: Texts, wanted: int, scope: Scope) -> list[SureMove]:
    """All large ones, and then small ones until they save the `wanted` tokens."""
    moves: list[SureMove] = []
    for limit in (LARGE_PART, SMALL_PART):
        for found in filter(may_be_sure, list_parts(texts, scope, limit)):
            if limit == SMALL_PART and (add_up(moves) >= wanted or found.section.tokens < LEAST_SHARE * wanted):
                break
            if not is_taken(found, moves) and (step := next_step(found, scope)).is_sure:
                moves.append(SureMove(found, step))
    return moves


def is_taken(found: Oversized, moves: Iterable[SureMove]) -> bool:
    """Whether one of the moves takes any of its lines."""
    others = (move.found.section for move in moves if move.found.piece is found.piece)
    return any(other.line <= found.section.end_line and found.section.line <= other.end_line for other in others)


def add_up(moves: Iterable[SureMove]) -> int:
    return sum(move.step.saving for move in moves)


def name_parts(parts: Iterable[Oversized]) -> str:
    """As in `"API" 900, rules/db.md 850 and 2 more`. Copies are named once."""
    names = (f"{_label(found)} {found.section.tokens:,}" for found in parts)
    return list_names(list(dict.fromkeys(names)), MAX_NAMED)


def make_sections_command(parts: Iterable[Oversized], scope: Scope, *options: str) -> str:
    addresses = (find_address(found.piece, None if found.is_whole else found.section) for found in parts)
    sections = (word for each in addresses if each for word in ("--section", each))
    return format_command(scope.command_path, *sections, *options)


def _label(found: Oversized) -> str:
    return f'"{found.section.heading}"' if found.section.heading else found.piece.path
