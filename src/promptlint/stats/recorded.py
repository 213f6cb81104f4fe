"""Keeps the part of an app's requests that every one of them pays for: the model, the system prompt and the tools."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from promptlint.errors import PromptlintError
from promptlint.stats.request import Request, read_request
from promptlint.stats.shapes import Json, as_object, text_of
from promptlint.tokens.additions import is_dated
from promptlint.tokens.tools import read_tools

MAX_DISTINCT = 100
MAX_REPEATS = 100  # an agent that waits for a tool call would otherwise ask for ever


class RecordedRequests:
    """The distinct requests of an app, without their messages."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()  # by the request as JSON
        self.is_full = False

    def add(self, saved: Json) -> None:
        text = json.dumps(_drop_conversation(read_request(saved)))
        if text not in self._counts and len(self._counts) == MAX_DISTINCT:
            self.is_full = True
            raise PromptlintError(f"the app sent more than {MAX_DISTINCT} distinct requests")
        self._counts[text] += 1
        if self._counts[text] > MAX_REPEATS:
            raise PromptlintError(f"the app sent one request more than {MAX_REPEATS} times")

    def largest_first(self) -> list[Json]:
        """List them in an order that does not depend on when they arrived."""
        return [json.loads(text) for text in sorted(self._counts, key=lambda text: (-len(text), text))]


def _drop_conversation(request: Request) -> Json:
    blocks = [block for prompt in request.prompts for block in prompt.message.blocks]
    kept: dict[str, Any] = {
        "api": request.api,
        "model": request.model,
        "system": "\n".join(block.text for block in blocks if block.kind == "text"),
        "tools": [tool for value in request.tools for tool in _describe_tools(as_object(value, "tools[]"))],
    }
    extras = {
        "forces_tool": request.forces_tool,
        "output_schema": request.output_schema,
        "max_output_tokens": request.max_output_tokens,
        "held_by_provider": [key for key in request.stored if key not in ("previous_response_id", "conversation")],
    }
    return kept | {name: value for name, value in extras.items() if value}


def _describe_tools(definition: Json) -> Iterator[Json]:
    """Of a provider's own tool only the type is kept, since its settings can hold headers and keys."""
    kind = text_of(definition, "tools[]", "type")
    tools = read_tools(definition, certain=True)
    if not tools or is_dated(kind):
        yield {"type": kind or next(iter(definition), "")}  # Gemini names it by its only key
        return
    for tool, is_deferred in tools:
        described = {"name": tool.name, "description": tool.description, "inputSchema": tool.parameters}
        yield {**described, "defer_loading": True} if is_deferred else described
