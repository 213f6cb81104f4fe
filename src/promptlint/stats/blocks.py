"""Reads the content of a message. The providers' part types hardly overlap, so one reader serves them all."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from promptlint.stats.shapes import Json, as_object, as_text, get_first, mismatch, text_of

_MEDIA_TYPES = {
    **dict.fromkeys(("image", "image_url", "input_image", "computer_screenshot"), "image"),
    **dict.fromkeys(("document", "file", "input_file"), "application/pdf"),
    **dict.fromkeys(("audio", "input_audio"), "audio"),
    **dict.fromkeys(("video", "video_url", "input_video"), "video"),
}
_GEMINI_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SIGNATURES = ("thoughtSignature", "thought_signature")
_NOT_SHOWN = ("type", "id", "tool_use_id", "call_id", "status", "cache_control", "citations", *_SIGNATURES)
_BASE64_KEYS = ("blob", "bytes")  # in MCP's resources and Bedrock's blocks
_ENCRYPTED_KEYS = ("encrypted_content", "encrypted_stdout")


class ContentBlock(NamedTuple):
    """A part of a message, in no provider's format."""

    kind: Literal[
        "text",
        "media",
        "call",
        "result",  # of a call; becomes a message of its own
        "thinking",
        "encrypted",  # text that only the provider can read
        "summary",  # replaces all that comes before it
        "definitions",  # of tools that join in the middle of a conversation
        "reference",  # loads a deferred tool
        "stored",  # refers to content that the provider holds
    ]
    text: str = ""
    name: str = ""  # of the tool, or the media type
    call_id: str = ""
    data: str = ""  # base64
    value: Any = None  # a call's arguments, a result's blocks, tool definitions, or an image's detail


def read_content(content: Any, where: str) -> list[ContentBlock]:
    """The blocks of a string, a part, a list of parts, or Gemini's object around those."""
    if isinstance(content, str) or content is None:
        return [ContentBlock("text", content)] if content else []
    if isinstance(content, list):
        blocks = []
        for index, part in enumerate(content):
            blocks += read_part(part, f"{where}[{index}]")
        return blocks
    if isinstance(content, dict):
        return read_content(content["parts"], where) if "parts" in content else read_part(content, where)
    raise mismatch(where, "a string or a list of parts", content)


def read_part(value: Any, where: str) -> list[ContentBlock]:
    """Read one part of a message. `where` is its path in the request, for errors."""
    if isinstance(value, str):
        return [ContentBlock("text", value)]
    part = as_object(value, where)
    kind = text_of(part, where, "type")
    match kind:
        case "text" | "input_text" | "output_text" | "reasoning_text" | "refusal":
            return [ContentBlock("text", text_of(part, where, "text", "refusal"))]
        case "tool_use" | "server_tool_use" | "mcp_tool_use" | "function_call" | "custom_tool_call":
            return [read_call(part, where)]
        case "tool_result":
            blocks = read_content(part.get("content"), f"{where}.content")
            return [ContentBlock("result", call_id=text_of(part, where, "tool_use_id"), value=blocks)]
        case "thinking" | "redacted_thinking" | "reasoning":
            return [_read_thinking(part, where)]
        case "compaction":
            return _read_compaction(part, where)
        case "":
            return _read_gemini_part(part, where)
    if kind in _MEDIA_TYPES:
        return _read_media(part, _MEDIA_TYPES[kind], where)
    return _read_provider_part(part, kind, where)


def _read_provider_part(part: Json, kind: str, where: str) -> list[ContentBlock]:
    """Read a part that belongs to something the provider does itself, such as tool search or a server tool."""
    match kind:
        case "tool_reference":
            return [ContentBlock("reference", name=text_of(part, where, "tool_name", "name"))]
        case "tool_addition":
            return read_part(part.get("tool"), f"{where}.tool")
        case "tool_definition" | "additional_tools" | "tool_search_output" | "mcp_list_tools" | "mcp_tool_listing":
            return [ContentBlock("definitions", value=get_first(part, "definition", "tools"))]
        case "item_reference":
            return [ContentBlock("stored", name=kind)]
        case "tool_removal" | "fallback":  # for the API, not for the model
            return []
        case "image_generation_call":
            return [ContentBlock("media", name="image", data=text_of(part, where, "result"))]
    if kind.endswith("_tool_result"):  # of a tool that Anthropic runs
        blocks = list(_read_unknown(part.get("content"), where))
        return [ContentBlock("result", call_id=text_of(part, where, "tool_use_id"), value=blocks)]
    return list(_read_unknown(part, where))


def _read_thinking(part: Json, where: str) -> ContentBlock:
    shown = read_content(get_first(part, "thinking", "content"), f"{where}.content")
    encrypted = text_of(part, where, "signature", "data", "encrypted_content")
    return ContentBlock("thinking", "\n".join(block.text for block in shown), data=encrypted)


def read_call(part: Json, where: str) -> ContentBlock:
    call = as_object(get_first(part, "function", "custom"), where) or part
    name, call_id = text_of(call, where, "name"), text_of(part, where, "call_id", "id")
    return ContentBlock("call", name=name, call_id=call_id, value=get_first(call, "input", "arguments", "args"))


def flatten(value: Any) -> str:
    """Write a call's arguments as Claude and Gemini see them: unlike in JSON, strings are not escaped."""
    if isinstance(value, dict):
        return "\n".join([f"{key} {to_json(item)}" for key, item in value.items()])
    return to_json(value) if value else ""


def to_json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _read_compaction(part: Json, where: str) -> list[ContentBlock]:
    """Anthropic's summary is text and OpenAI's is encrypted. One that failed has neither, and does nothing."""
    if "content" in part:
        summary = ContentBlock("summary", text_of(part, where, "content"))
    else:
        summary = ContentBlock("summary", data=text_of(part, where, "encrypted_content"))
    changes = read_content(part.get("tool_changes"), f"{where}.tool_changes")
    return [summary, *changes] if summary.text or summary.data else []


def _read_gemini_part(part: Json, where: str) -> list[ContentBlock]:
    signature = text_of(part, where, *_SIGNATURES)
    thinking = [ContentBlock("thinking", data=signature)] if signature else []
    if "text" in part:
        # A thought's summary is billed as text too.
        return [*thinking, ContentBlock("text", as_text(part["text"], f"{where}.text"))]
    if call := as_object(get_first(part, "functionCall", "function_call"), where):
        return [*thinking, read_call(call, where)]
    if result := as_object(get_first(part, "functionResponse", "function_response"), where):
        blocks = [ContentBlock("text", flatten(result.get("response"))), *read_content(result.get("parts"), where)]
        name, call_id = text_of(result, where, "name"), text_of(result, where, "id")
        return [ContentBlock("result", name=name, call_id=call_id, value=blocks)]
    if get_first(part, *_GEMINI_MEDIA) is not None:
        resolution = get_first(part, "mediaResolution", "media_resolution")
        level = resolution.get("level") if isinstance(resolution, dict) else resolution
        return _read_media({**as_object(get_first(part, *_GEMINI_MEDIA), where), "detail": level}, "", where)
    return list(_read_unknown(part, where))


def _read_media(part: Json, default_type: str, where: str) -> list[ContentBlock]:
    inner = get_first(part, "source", "image_url", "video_url", "file", "input_audio")
    source = inner if isinstance(inner, dict) else part
    if source.get("type") in ("text", "content"):
        return read_content(get_first(source, "data", "content"), f"{where}.source")
    media_type = text_of(source, where, "media_type", "mimeType", "mime_type") or default_type
    data = text_of(source, where, "data", "base64_data", "file_data", *_BASE64_KEYS)
    url = data or text_of(source, where, "url", "image_url", "video_url")
    if url.startswith("data:"):
        head, _, data = url.partition(",")
        media_type = head.removeprefix("data:").partition(";")[0]
    return [ContentBlock("media", name=media_type, data=data, value=source.get("detail"))]


def _read_unknown(value: Any, where: str) -> Iterator[ContentBlock]:
    """Collect the text in a value of unknown shape: the result of a provider's own tool, or a new type of part."""
    if isinstance(value, str | int | float):
        yield ContentBlock("text", to_json(value))
    elif isinstance(value, list):
        for inner in value:
            yield from _read_nested(inner, where)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key in _ENCRYPTED_KEYS:
                yield ContentBlock("encrypted", data=as_text(inner, where))
            elif key not in _NOT_SHOWN:
                yield from _read_nested(inner, where)


def _read_nested(value: Any, where: str) -> Iterable[ContentBlock]:
    if isinstance(value, dict):
        if value.get("type") in ("tool_reference", *_MEDIA_TYPES):
            return read_part(value, where)
        if isinstance(get_first(value, *_BASE64_KEYS), str):
            return _read_media(value, "", where)
    return _read_unknown(value, where)
