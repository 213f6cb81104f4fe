"""Reads the content of a message. The providers' part types hardly overlap, so one reader serves them all."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from promptlint.stats.shapes import Json, as_object, as_text, first, mismatch, text_of

_MEDIA_TYPES = {
    **dict.fromkeys(("image", "image_url", "input_image", "computer_screenshot"), "image"),
    **dict.fromkeys(("document", "file", "input_file"), "application/pdf"),
    **dict.fromkeys(("audio", "input_audio"), "audio"),
    **dict.fromkeys(("video", "video_url", "input_video"), "video"),
}
_GEMINI_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SIGNATURES = ("thoughtSignature", "thought_signature")
_NOT_SHOWN = ("type", "id", "tool_use_id", "call_id", "status", "cache_control", "citations", *_SIGNATURES)
_BASE64 = ("blob", "bytes")  # in MCP's resources and Bedrock's blocks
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
        "stored",  # stands for content that the provider holds
    ]
    text: str = ""
    name: str = ""  # of the tool, or the media type
    call_id: str = ""
    data: str = ""  # base64
    value: Any = None  # a call's arguments, a result's blocks, tool definitions, or an image's detail


def read_content(content: Any, where: str) -> list[Block]:
    """The blocks of a string, a part, a list of parts, or Gemini's object around those."""
    if isinstance(content, str) or content is None:
        return [Block("text", content)] if content else []
    if isinstance(content, list):
        return [block for at, part in enumerate(content) for block in read_part(part, f"{where}[{at}]")]
    if isinstance(content, dict):
        return read_content(content["parts"], where) if "parts" in content else read_part(content, where)
    raise mismatch(where, "a string or a list of parts", content)


def read_part(value: Any, where: str) -> list[Block]:
    if isinstance(value, str):
        return [Block("text", value)]
    part = as_object(value, where)
    match kind := text_of(part, where, "type"):
        case "text" | "input_text" | "output_text" | "reasoning_text" | "refusal":
            return [Block("text", text_of(part, where, "text", "refusal"))]
        case "tool_use" | "server_tool_use" | "mcp_tool_use" | "function_call" | "custom_tool_call":
            return [read_call(part, where)]
        case "tool_result":
            blocks = read_content(part.get("content"), f"{where}.content")
            return [Block("result", call_id=text_of(part, where, "tool_use_id"), value=blocks)]
        case _ if kind.endswith("_tool_result"):  # of a tool that Anthropic runs
            blocks = list(_other(part.get("content"), where))
            return [Block("result", call_id=text_of(part, where, "tool_use_id"), value=blocks)]
        case "thinking" | "redacted_thinking" | "reasoning":
            shown = read_content(first(part, "thinking", "content"), f"{where}.content")
            sealed = text_of(part, where, "signature", "data", "encrypted_content")
            return [Block("thinking", "\n".join(block.text for block in shown), data=sealed)]
        case "compaction":
            return _compaction(part, where)
        case "tool_reference":
            return [Block("reference", name=text_of(part, where, "tool_name", "name"))]
        case "tool_addition":
            return read_part(part.get("tool"), f"{where}.tool")
        case "tool_definition" | "additional_tools" | "tool_search_output" | "mcp_list_tools" | "mcp_tool_listing":
            return [Block("definitions", value=first(part, "definition", "tools"))]
        case "item_reference":
            return [Block("stored", name=kind)]
        case "tool_removal" | "fallback":  # for the API, not for the model
            return []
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


def _compaction(part: Json, where: str) -> list[Block]:
    """Anthropic's summary is text and OpenAI's is sealed. One that failed has neither, and does nothing."""
    if "content" in part:
        summary = Block("summary", text_of(part, where, "content"))
    else:
        summary = Block("summary", data=text_of(part, where, "encrypted_content"))
    changes = read_content(part.get("tool_changes"), f"{where}.tool_changes")
    return [summary, *changes] if summary.text or summary.data else []


def _gemini_part(part: Json, where: str) -> list[Block]:
    signature = text_of(part, where, *_SIGNATURES)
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
        resolution = first(part, "mediaResolution", "media_resolution")
        level = resolution.get("level") if isinstance(resolution, dict) else resolution
        return _media({**as_object(first(part, *_GEMINI_MEDIA), where), "detail": level}, "", where)
    return list(_other(part, where))


def _media(part: Json, usual_type: str, where: str) -> list[Block]:
    inner = first(part, "source", "image_url", "video_url", "file", "input_audio")
    source = inner if isinstance(inner, dict) else part
    if source.get("type") in ("text", "content"):
        return read_content(first(source, "data", "content"), f"{where}.source")
    media_type = text_of(source, where, "media_type", "mimeType", "mime_type") or usual_type
    data = text_of(source, where, "data", "base64_data", "file_data", *_BASE64)
    url = data or text_of(source, where, "url", "image_url", "video_url")
    if url.startswith("data:"):
        head, _, data = url.partition(",")
        media_type = head.removeprefix("data:").partition(";")[0]
    return [Block("media", name=media_type, data=data, value=source.get("detail"))]


def _other(value: Any, where: str) -> Iterator[Block]:
    """The results of the providers' own tools, and types that are newer than this code: the text that they hold."""
    if isinstance(value, str | int | float):
        yield Block("text", to_json(value))
    elif isinstance(value, list):
        for inner in value:
            yield from _within_other(inner, where)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key in _SEALED:
                yield Block("sealed", data=as_text(inner, where))
            elif key not in _NOT_SHOWN:
                yield from _within_other(inner, where)


def _within_other(value: Any, where: str) -> Iterable[Block]:
    if isinstance(value, dict):
        if value.get("type") in ("tool_reference", *_MEDIA_TYPES):
            return read_part(value, where)
        if isinstance(first(value, *_BASE64), str):
            return _media(value, "", where)
    return _other(value, where)
