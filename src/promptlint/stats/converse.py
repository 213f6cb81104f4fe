"""Rewrites a request to Bedrock's Converse API in the form of Anthropic's Messages API, which it mirrors."""

from typing import Any

from promptlint.stats.blocks import to_json
from promptlint.stats.shapes import Json, as_list, as_object, get_first, text_of

_OWN_FIELDS = ("modelId", "inferenceConfig", "toolConfig", "additionalModelRequestFields")
_MEDIA = ("image", "video", "audio")
_OWN_BLOCKS = ("text", "toolUse", "toolResult", "document", *_MEDIA)


def is_converse(body: Json) -> bool:
    """Whether a request is for Converse: it has a field that only Converse has, or its blocks have no `type`."""
    if not isinstance(body.get("messages"), list):
        return False
    if any(key in body for key in _OWN_FIELDS):
        return True
    match body["messages"]:
        case [{"content": [dict(block), *_]}, *_]:
            return "type" not in block and any(key in block for key in _OWN_BLOCKS)
    return False


def as_messages_request(body: Json) -> Json:
    config = as_object(body.get("toolConfig"), "toolConfig")
    tools = [as_object(tool, "toolConfig.tools[]") for tool in as_list(config.get("tools"), "toolConfig.tools")]
    choice = as_object(config.get("toolChoice"), "toolConfig.toolChoice")
    request = {
        "model": body.get("modelId"),
        "max_tokens": as_object(body.get("inferenceConfig"), "inferenceConfig").get("maxTokens"),
        "system": _convert_blocks(body.get("system"), "system"),
        "tools": [tool for tool in tools if "cachePoint" not in tool],
        "messages": [_convert_message(message, f"messages[{index}]") for index, message in enumerate(body["messages"])],
    }
    for kind, details in choice.items():
        request["tool_choice"] = {"type": kind, **as_object(details, "toolConfig.toolChoice")}
    return request | dict(as_object(body.get("additionalModelRequestFields"), "additionalModelRequestFields"))


def _convert_message(value: Any, where: str) -> Json:
    message = as_object(value, where)
    return {"role": message.get("role"), "content": _convert_blocks(message.get("content"), f"{where}.content")}


def _convert_blocks(content: Any, where: str) -> list[Json]:
    blocks = [as_object(block, f"{where}[]") for block in as_list(content, where)]
    return [_convert_block(block, where) for block in blocks if "cachePoint" not in block]


def _convert_block(block: Json, where: str) -> Json:
    match block:
        case {"text": text}:
            return {"type": "text", "text": text}
        case {"json": value}:
            return {"type": "text", "text": to_json(value)}
        case {"guardContent": {"text": {"text": text}}}:
            return {"type": "text", "text": text}
        case {"toolUse": dict(call)}:
            return {
                "type": "tool_use",
                "id": call.get("toolUseId"),
                "name": call.get("name"),
                "input": call.get("input"),
            }
        case {"toolResult": dict(result)}:
            content = _convert_blocks(result.get("content"), f"{where}.toolResult.content")
            return {"type": "tool_result", "tool_use_id": result.get("toolUseId"), "content": content}
        case {"reasoningContent": {"reasoningText": dict(thought)}}:
            return {"type": "thinking", "thinking": thought.get("text"), "signature": thought.get("signature")}
        case {"reasoningContent": {"redactedContent": data}}:
            return {"type": "redacted_thinking", "data": data}
    return _convert_attachment(block, where)


def _convert_attachment(block: Json, where: str) -> Json:
    """Convert a document or a media block. Any other block stays as it is, and counts as the text that it holds."""
    kind = next((key for key in ("document", *_MEDIA) if key in block), None)
    if kind is None:
        return block
    media = as_object(block[kind], f"{where}.{kind}")
    source = as_object(media.get("source"), f"{where}.{kind}.source")
    if get_first(source, "text", "content") is not None:
        content = source.get("text") or _convert_blocks(source.get("content"), f"{where}.{kind}.source.content")
        return {"type": "document", "source": {"type": "content", "content": content}}
    media_type = f"{'application' if kind == 'document' else kind}/{text_of(media, where, 'format')}"
    return {"type": kind, "source": {"type": "base64", "media_type": media_type, "data": source.get("bytes")}}
