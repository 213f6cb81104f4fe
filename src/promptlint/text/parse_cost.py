"""Estimates the work of parsing a text, so that one limit bounds every parser. docs/limits.md states the limit."""

MAX_PARSE_COST = 10_000_000
_MARKUP_CHARACTERS = b"\r\n#*_`[]<>|~\\&@-+"
_MARKUP_COST = 20  # a markup character can open a block or a span, which costs as much as this many bytes of prose


def parse_cost(text: str) -> int:
    """Estimate the cost of parsing a text: its bytes, plus a surcharge for each markup character."""
    data = text.encode(errors="replace")
    markup_count = len(data) - len(data.translate(None, _MARKUP_CHARACTERS))
    return len(data) + _MARKUP_COST * markup_count


def is_too_costly(text: str, limit: int = MAX_PARSE_COST) -> bool:
    highest_possible_cost = len(text) * (1 + _MARKUP_COST)
    return highest_possible_cost > limit and parse_cost(text) > limit
