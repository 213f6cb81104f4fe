"""What providers add to a request for its tools and its output schema, and the sizes of their own tools.

They publish few of these figures. The others were measured on recorded requests: see docs/measurements.md.
"""

import json
from typing import Any

from promptlint.tokens.models import Model
from promptlint.tokens.tools import preamble_tokens

_ANTHROPIC_TOOLS = {
    "text_editor": 700,
    "computer": 1220,
    "computer_toolset": 4230,
    "browser_toolset": 6320,
    "memory": 1070,
    "web_search": 1700,
    "web_fetch": 550,
}
_CHAT_API_TOKENS = 82  # for the tools of OpenAI's reasoning models, through Chat Completions
_DEFERRING_TOKENS = 97  # from Claude 4.7 on
_OUTPUT_SCHEMA_TOKENS = {"anthropic": 135, "google": 0}
_OPENAI_SCHEMA_TOKENS = 5


def added_for_tools(model: Model, tokenizer_name: str, *, forced: bool, chat_api: bool, deferring: bool) -> int:
    """All that is added once to a request with tools. `deferring` says that some of them load on demand."""
    tokens = preamble_tokens(model, tokenizer_name, forced=forced)
    if tokenizer_name == "chars4" or model.provider == "google":
        return tokens
    if model.provider == "anthropic":
        return tokens + (_DEFERRING_TOKENS if deferring and model.version >= (4, 7) else 0)
    return tokens + (_CHAT_API_TOKENS if chat_api and is_reasoning_model(model) else 0)


def added_for_output_schema(model: Model, tokenizer_name: str) -> int:
    """0 where the schema is not billed at all."""
    return 0 if tokenizer_name == "chars4" else _OUTPUT_SCHEMA_TOKENS.get(model.provider, _OPENAI_SCHEMA_TOKENS)


def render_output_schema(schema: Any, model: Model) -> str:
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":") if model.provider == "openai" else None)


def is_reasoning_model(model: Model) -> bool:
    """Of OpenAI's."""
    return model.version >= (5, 0) or model.name.startswith("o")


def is_dated(kind: str) -> bool:
    """Whether a tool's type ends in a date, like bash_20250124. Only Anthropic's own tools have such a type."""
    return kind[-8:].isdigit()


def built_in_tokens(kind: str, model: Model) -> int | None:
    """What one of the provider's own tools takes, by its type."""
    kind = kind.rstrip("_0123456789")
    if model.provider != "anthropic":
        return {"web_search": 280, "image_generation": 330}.get(kind)
    newer = model.version >= (4, 7)
    if kind.startswith("tool_search_tool"):
        return 260 if newer else 205
    if kind == "bash":
        return 325 if newer else 244
    return _ANTHROPIC_TOOLS.get(kind)
