"""Reads the content of a message. The providers' part types hardly overlap, so one reader serves them all."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from promptlint.stats.shapes import Json, as_object, as_text, first, mismatch, text_of

_MEDIA_TYPES = {
    **dict.fromkeys(("image", "image_url", "input_image", "computer_screenshot"), "image"),
    **dict.fromkeys(("document", "file", "input_file"), "application/pdf"),
    **dict.fromkeys(("audio", "input_audio"), "audio"),
    **dict.fromkeys(("video", "video_url"), "video"),
}
_GEMINI_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SIGNATURES = ("thoughtSignature", "thought_signature")
_NOT_SHOWN = ("type", "id", "tool_use_id", "call_id", "status", "cache_control", "citations", *_SIGNATURES)
_SEALED = ("encrypted_content", "encrypted_stdout")


class Block(NamedTuple):
    """A part of a message, in no provider's format."""

    kind: Literal[
        "text",
        "media",
        "call",
        "result",  # of a call; becomes a message of its own
        "thinking",
        "sealed",  # text that the provider has encrypted
        "summary",  # replaces all that comes before it
        "definitions",  # of tools that join in the middle of a conversation
        "reference",  # loads a deferred tool
    ]
    text: str = ""
    name: str = ""  # of the tool, or the media type
    call_id: str = ""
    data: str = ""  # base64
    value: Any = None  # a call's arguments, a result's blocks, tool definitions, or an image's detail


def read_content(content: Any, where: str) -> list[Block]:
    """The blocks of a string, a part or a list of parts."""
    if isinstance(content, str) or content is None:
        return [Block("text", content)] if content else []
    if isinstance(content, (list, tuple)):
        return [block for at, part in enumerate(content) for block in read_part(part, f"{where}[{at}]")]
    if isinstance(content, Mapping):
        return read_part(content, where)
    raise mismatch(where, "a string or a list of parts", content)


def read_part(value: Any, where: str) -> list[Block]:
    if isinstance(value, str):
        return [Block("text", value)]
    part = as_object(value, where)
    match kind := text_of(part, where, "type"):
        case "text" | "input_text" | "output_text" | "refusal":
            return [Block("text", text_of(part, where, "text", "refusal"))]
        case "tool_use" | "server_tool_use" | "mcp_tool_use" | "function_call" | "custom_tool_call":
            return [read_call(part, where)]
        case "tool_result":
            blocks = read_content(part.get("content"), f"{where}.content")
            return [Block("result", call_id=text_of(part, where, "tool_use_id"), value=blocks)]
        case "thinking" | "redacted_thinking" | "reasoning":
            sealed = text_of(part, where, "signature", "data", "encrypted_content")
            return [Block("thinking", text_of(part, where, "thinking"), data=sealed)]
        case "compaction":
            text, sealed = text_of(part, where, "content"), text_of(part, where, "encrypted_content")
            return [Block("summary", text, data=sealed)] if text or sealed else []
        case "tool_reference":
            return [Block("reference", name=text_of(part, where, "tool_name", "name"))]
        case "additional_tools" | "tool_search_output" | "mcp_list_tools":
            return [Block("definitions", value=part.get("tools"))]
        case "image_generation_call":
            return [Block("media", name="image", data=text_of(part, where, "result"))]
        case "":
            return _gemini_part(part, where)
    return _media(part, _MEDIA_TYPES[kind], where) if kind in _MEDIA_TYPES else list(_other(part, where))


def read_call(part: Json, where: str) -> Block:
    call = as_object(first(part, "function", "custom"), where) or part
    name, call_id = text_of(call, where, "name"), text_of(part, where, "call_id", "id")
    return Block("call", name=name, call_id=call_id, value=first(call, "input", "arguments", "args"))


def flatten(value: Any) -> str:
    """Arguments as Claude and Gemini see them: strings are not escaped, as they would be in JSON."""
    if isinstance(value, dict):
        return "\n".join([f"{key} {to_json(item)}" for key, item in value.items()])
    return to_json(value) if value else ""


def to_json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _gemini_part(part: Json, where: str) -> list[Block]:
    signature = as_text(_base64(first(part, *_SIGNATURES)), where)
    thinking = [Block("thinking", data=signature)] if signature else []
    if "text" in part:
        return [*thinking, Block("text", as_text(part["text"], f"{where}.text"))]  # a thought's summary is billed so
    if call := as_object(first(part, "functionCall", "function_call"), where):
        return [*thinking, read_call(call, where)]
    if result := as_object(first(part, "functionResponse", "function_response"), where):
        blocks = [Block("text", flatten(result.get("response"))), *read_content(result.get("parts"), where)]
        name, call_id = text_of(result, where, "name"), text_of(result, where, "id")
        return [Block("result", name=name, call_id=call_id, value=blocks)]
    if first(part, *_GEMINI_MEDIA) is not None:
        return _media(as_object(first(part, *_GEMINI_MEDIA), where), "", where)
    return list(_other(part, where))


def _media(part: Json, usual_type: str, where: str) -> list[Block]:
    inner = first(part, "source", "image_url", "video_url", "file", "input_audio")
    source = inner if isinstance(inner, Mapping) else part
    if source.get("type") in ("text", "content"):
        return read_content(first(source, "data", "content"), f"{where}.source")
    media_type = text_of(source, where, "media_type", "mimeType", "mime_type") or usual_type
    data = as_text(_base64(first(source, "data", "base64_data", "file_data")), where)
    url = data or text_of(source, where, "url", "image_url")
    if url.startswith("data:"):
        head, _, data = url.partition(",")
        media_type = head.removeprefix("data:").partition(";")[0]
    return [Block("media", name=media_type, data=data, value=source.get("detail"))]


def _other(value: Any, where: str) -> Iterator[Block]:
    """The results of the providers' own tools, and types that are newer than this code: the text that they hold."""
    if isinstance(value, str):
        yield Block("text", value)
    elif isinstance(value, Mapping | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            if key in _SEALED:
                yield Block("sealed", data=as_text(inner, where))
            elif key not in _NOT_SHOWN:
                typed = isinstance(inner, Mapping) and inner.get("type") in ("tool_reference", *_MEDIA_TYPES)
                yield from read_part(inner, where) if typed else _other(inner, where)


def _base64(data: Any) -> Any:
    return b64encode(data).decode() if isinstance(data, bytes) else data  # Gemini's SDK takes bytes
