"""A model's streamed answer that asks an agent to read one file, in the API that the agent speaks."""

import json
from collections.abc import Callable
from typing import Any

CALL_ID = "call_read"


def _event(data: dict[str, Any]) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _anthropic(tool: str, arguments: dict[str, str]) -> str:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    call = {"type": "tool_use", "id": CALL_ID, "name": tool, "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": call},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(map(_event, events))


def _gemini(tool: str, arguments: dict[str, str]) -> str:
    content = {"role": "model", "parts": [{"functionCall": {"id": CALL_ID, "name": tool, "args": arguments}}]}
    return _event({"candidates": [{"content": content, "finishReason": "STOP"}]})


def _chat_completions(tool: str, arguments: dict[str, Any]) -> str:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": CALL_ID, "type": "function", "function": function}]}
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    choices = [{"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": "tool_calls"}]
    return "".join(_event({**chunk, "choices": [choice]}) for choice in choices) + "data: [DONE]\n\n"


# Codex has no tool for reading: it runs shell commands, and attaches nothing after them.
READ_CALLS: dict[str, Callable[[str], str]] = {
    "claude": lambda path: _anthropic("Read", {"file_path": path}),
    "gemini": lambda path: _gemini("read_file", {"file_path": path}),
    "copilot": lambda path: _chat_completions("view", {"path": path}),
    "opencode": lambda path: _chat_completions("read", {"filePath": path}),
    "cline": lambda path: _chat_completions("read_files", {"files": [{"path": path}]}),
}
