"""The tokens that providers add around a request's own text.

They publish few of these figures. The others were measured on recorded requests: see docs/measurements.md.
"""

from typing import NamedTuple

from promptlint.stats.edits import CLEAR_THINKING
from promptlint.stats.request import Request
from promptlint.tokens.additions import is_reasoning_model
from promptlint.tokens.models import Model


class Framing(NamedTuple):
    """How many tokens a provider adds for each of these."""

    request: int = 0
    message: int = 0
    system: int = 0  # each system prompt
    call: int = 0  # each tool call
    argument: int = 0  # each argument of a call
    result: int = 0  # each tool result
    more_tools: int = 0  # each list of tools within the conversation
    thinking: int = 0  # a request with thinking on


def framing_of(model: Model, request: Request) -> Framing:
    if model.provider == "anthropic":
        if model.version >= (4, 7):
            return Framing(request=4, message=2, call=22, argument=10, result=16)
        thinking = {"enabled": 29, "adaptive": 0 if request.forces_tool else 17}.get(request.thinking, 0)
        return Framing(request=4, message=3, call=33, argument=12, result=16, thinking=thinking)
    if model.provider == "google":
        return Framing(message=1, call=8, argument=2, result=10)
    return Framing(2 if is_reasoning_model(model) else 3, message=4, system=4, call=6, result=6, more_tools=90)


def thinking_kept_since(model: Model, request: Request, last_turn: int) -> int:
    """The first turn whose thinking reaches the model, before a request's edits clear any."""
    if model.provider == "google":
        if model.version < (3, 0):
            return last_turn + 1
        keeps_all = model.version >= (3, 5)
    elif model.provider == "anthropic":
        overridden = any(edit.type == CLEAR_THINKING and edit.keep for edit in request.edits)
        keeps_all = overridden or model.version >= ((4, 5) if "opus" in model.name else (4, 6))
    else:
        by_default = model.version >= (5, 6) and request.thinking != "current_turn"
        keeps_all = by_default or request.thinking == "all_turns"
    return 0 if keeps_all else last_turn
