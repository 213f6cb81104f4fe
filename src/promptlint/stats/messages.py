"""Reads a conversation: Anthropic or Chat `messages`, Responses `input`, or Gemini `contents`."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.blocks import Block, read_call, read_content, read_part
from promptlint.stats.shapes import as_list, as_object, text_of

_ROLES = {"model": "assistant", "function": "tool", "developer": "system", "": "user"}


class Message(NamedTuple):
    role: str  # "user", "assistant", "tool", "system", or whatever else the request says
    blocks: list[Block]
    where: str  # "messages[3]"
    name: str = ""  # as sent
    call_id: str = ""  # of the call that a tool message answers


def read_messages(values: Iterable[Any], key: str = "messages") -> list[Message]:
    """One message for each tool result, wherever the format puts those, and one for each other message."""
    return [message for at, value in enumerate(values) for message in _read(value, f"{key}[{at}]")]


def _read(value: Any, where: str) -> Iterator[Message]:
    item = as_object(value, where)
    kind, role = text_of(item, where, "type"), text_of(item, where, "role")
    call_id = text_of(item, where, "tool_call_id", "call_id")
    if kind in ("function_call_output", "custom_tool_call_output", "computer_call_output"):
        yield Message("tool", read_content(item.get("output"), f"{where}.output"), where, "", call_id)
        return
    if kind and kind != "message":
        role = role or ("tool" if kind.endswith("_output") else "assistant")
        yield Message(_ROLES.get(role, role), read_part(item, where), where, "", call_id if role == "tool" else "")
        return
    if not role and "parts" not in item:
        raise PromptlintError(f'{where} is not a message: it needs a "role"')

    key = "parts" if "parts" in item else "content"
    blocks = read_content(item.get(key), f"{where}.{key}")
    if "tool_calls" in item or "function_call" in item:
        calls = [*as_list(item.get("tool_calls"), f"{where}.tool_calls"), item.get("function_call")]
        blocks += [read_call(as_object(call, f"{where}.tool_calls[]"), where) for call in calls if call is not None]
    own = [block for block in blocks if block.kind != "result"]
    for block in blocks:
        if block.kind == "result":
            yield Message("tool", block.value, where, block.name, block.call_id)
    if own or not blocks:
        yield Message(_ROLES.get(role, role), own, where, text_of(item, where, "name"), call_id)
