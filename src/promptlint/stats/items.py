"""What a request is broken into."""

from typing import NamedTuple


class Item(NamedTuple):
    """One thing in a request that takes tokens."""

    component: str
    kind: str  # "text", "result", "call", "thinking", "media", "tool" or "added"
    label: str
    where: str  # "messages[3]"
    tokens: int
    turn: int = 0  # how many times the user has spoken before it
    tool: str = ""  # that a call or a result belongs to
    use: int | None = None  # the number of that call, counted from 0
