"""One measure of how much work a text is, so that one limit bounds every parser. docs/limits.md states it."""

MAX_PARSE_COST = 10_000_000
_MARKS = b"\r\n#*_`[]<>|~\\&@-+"
_MARK_WEIGHT = 20  # a mark can open a block or a span, which costs as much as that many bytes of prose


def parse_cost(text: str) -> int:
    data = text.encode(errors="replace")
    return len(data) + _MARK_WEIGHT * (len(data) - len(data.translate(None, _MARKS)))


def is_too_costly(text: str, limit: int = MAX_PARSE_COST) -> bool:
    return len(text) * (1 + _MARK_WEIGHT) > limit and parse_cost(text) > limit
