"""Reads a conversation: Anthropic or Chat `messages`, Responses `input`, or Gemini `contents`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from promptlint.errors import PromptlintError
from promptlint.stats.blocks import ContentBlock, read_call, read_content, read_part
from promptlint.stats.shapes import Json, as_list, as_list_or_object, as_object, text_of

_ROLES = {"model": "assistant", "function": "tool", "developer": "system", "": "user"}
_OWN_OUTPUTS = ("function_call_output", "custom_tool_call_output")


class ChatMessage(NamedTuple):
    role: str  # "user", "assistant", "tool", "system", or whatever else the request says
    blocks: list[ContentBlock]
    where: str  # "messages[3]"
    name: str = ""  # as sent
    call_id: str = ""  # of the call that a tool message answers


def expand_messages(value: Any, key: str, *, bare_parts: bool) -> Sequence[Any]:
    """Expand the short forms that SDKs accept into a list of messages.

    A string is one user message. With `bare_parts`, as in Gemini's SDK, so is a part that has no message around it.
    """
    if isinstance(value, str):
        return [{"role": "user", "content": value}]
    return [{"parts": item} if bare_parts and _is_part(item) else item for item in as_list_or_object(value, key)]


def read_messages(values: Sequence[Any], key: str) -> list[ChatMessage]:
    """One message for each tool result, wherever the format puts those, and one for each other message."""
    items = [as_object(value, f"{key}[{at}]") for at, value in enumerate(values)]
    last_user = max((at for at, item in enumerate(items) if item.get("role") == "user"), default=0)
    messages: list[ChatMessage] = []
    for at, item in enumerate(items):
        is_cleared = at < last_user and item.get("clear_at") == "next_user_message"
        if not is_cleared:
            messages.extend(_read_message(item, f"{key}[{at}]"))
    return messages


def _is_part(item: Any) -> bool:
    return not (isinstance(item, dict) and ("parts" in item or "role" in item))


def _read_message(item: Json, where: str) -> Iterator[ChatMessage]:
    kind, role = text_of(item, where, "type"), text_of(item, where, "role")
    call_id = text_of(item, where, "tool_call_id", "call_id")
    if kind.endswith("_call_output"):
        tool = "" if kind in _OWN_OUTPUTS else kind.removesuffix("_call_output")
        yield ChatMessage("tool", read_content(item.get("output"), f"{where}.output"), where, tool, call_id)
    elif kind and kind != "message":
        role = role or ("tool" if kind.endswith("_output") else "assistant")
        yield ChatMessage(_ROLES.get(role, role), read_part(item, where), where, "", call_id if role == "tool" else "")
    elif role or "parts" in item:
        message = ChatMessage(
            _ROLES.get(role, role), _read_blocks(item, where), where, text_of(item, where, "name"), call_id
        )
        if any(block.kind == "result" for block in message.blocks):
            yield from _split_at_results(message)
        else:
            yield message
    else:
        raise PromptlintError(f'{where} is not a message: it needs a "role"')


def _read_blocks(message: Json, where: str) -> list[ContentBlock]:
    key = "parts" if "parts" in message else "content"
    blocks = read_content(message.get(key), f"{where}.{key}")
    if refusal := text_of(message, where, "refusal"):
        blocks.append(ContentBlock("text", refusal))
    if "tool_calls" in message or "function_call" in message:
        calls = [*as_list(message.get("tool_calls"), f"{where}.tool_calls"), message.get("function_call")]
        blocks += [read_call(as_object(call, f"{where}.tool_calls[]"), where) for call in calls if call is not None]
    return blocks


def _split_at_results(message: ChatMessage) -> Iterator[ChatMessage]:
    for are_results, blocks in groupby(message.blocks, lambda block: block.kind == "result"):
        if are_results:
            yield from (ChatMessage("tool", block.value, message.where, block.name, block.call_id) for block in blocks)
        else:
            yield message._replace(blocks=list(blocks))
