"""Reads tool definitions in any provider's format, and renders them as the provider bills them."""

import json
from collections.abc import Mapping
from typing import Any

from promptlint.model import Tool
from promptlint.tokens.models import Model
from promptlint.tokens.typescript import declaration

_SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters", "parametersJsonSchema", "parameters_json_schema")
_DECLARATION_KEYS = ("functionDeclarations", "function_declarations")

# Anthropic's tool-use system prompt, from the first version that has it: (tool_choice auto or none, any or tool).
# https://platform.claude.com/docs/en/about-claude/pricing. Later models are taken to keep the last figures.
_OPUS_PREAMBLES = {(5, 0): (286, 406), (4, 8): (290, 410), (4, 7): (675, 804)}
_SONNET_PREAMBLES = {(5, 0): (354, 474)}
_OLDER_PREAMBLES = {(4, 6): (497, 589), (4, 5): (496, 588), (4, 0): (313, 315), (0, 0): (264, 355)}
_NAMESPACE_TOKENS = 15  # what OpenAI puts around the declarations


def read_tools(value: Any, *, certain: bool = False) -> list[tuple[Tool, bool]]:
    """The tools in a definition, a list of them or an MCP `tools/list` result, each with whether it is deferred.

    Much other data has a name and a description, so a tool needs a schema too, unless it is `certain` to be one.
    """
    if isinstance(value, list | tuple):
        return [found for item in value for found in read_tools(item, certain=certain)]
    if not isinstance(value, Mapping):
        return []
    for key in ("function", "custom", "toolSpec", *_DECLARATION_KEYS, "tools", "result"):
        if isinstance(value.get(key), list | tuple | Mapping):
            declares = key in _DECLARATION_KEYS or value.get("type") in (key, "namespace")
            if inner := read_tools(value[key], certain=certain or declares):
                return [(tool, deferred or value.get("defer_loading") is True) for tool, deferred in inner]
    name, description, schema = value.get("name"), value.get("description"), _schema(value)
    description = description if isinstance(description, str) else ""
    described = value.get("type") == "function" and description
    if not isinstance(name, str) or not (certain or described or _describes_object(schema)):
        return []
    return [(Tool(name, description + _grammar(value.get("format")), schema), value.get("defer_loading") is True)]


def render_tool(tool: Tool, model: Model, tokenizer_name: str) -> str:
    """The text whose tokens the provider bills for the tool."""
    if tokenizer_name != "chars4" and model.provider == "openai":
        return declaration(tool)
    if tokenizer_name != "chars4" and model.provider == "anthropic":
        return _json({"description": tool.description, "name": tool.name, "parameters": tool.parameters})
    return _json(tool._asdict())


def preamble_tokens(model: Model, tokenizer_name: str, *, forced: bool = False) -> int:
    """What the provider adds once to a request that has tools. `forced` says that the model must call one."""
    if tokenizer_name == "chars4" or model.provider not in ("anthropic", "openai"):
        return 0
    if model.provider == "openai":
        return _NAMESPACE_TOKENS
    newer = _SONNET_PREAMBLES if "sonnet" in model.name or "haiku" in model.name else _OPUS_PREAMBLES
    return next(figures for since, figures in (newer | _OLDER_PREAMBLES).items() if model.version >= since)[forced]


def _schema(definition: Mapping[str, Any]) -> Mapping[str, Any]:
    schema: Mapping[str, Any]
    schema = next((definition[key] for key in _SCHEMA_KEYS if isinstance(definition.get(key), Mapping)), {})
    nested = schema.get("json")  # by Bedrock
    return nested if isinstance(nested, Mapping) else schema


def _describes_object(schema: Mapping[str, Any]) -> bool:
    return schema.get("type") in ("object", "OBJECT") or isinstance(schema.get("properties"), Mapping)


def _grammar(form: Any) -> str:
    """The grammar of one of OpenAI's custom tools, which the model is shown."""
    grammar = form.get("grammar", form) if isinstance(form, Mapping) else None
    return f"\n{grammar['definition']}" if isinstance(grammar, Mapping) and "definition" in grammar else ""


def _json(value: Mapping[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, skipkeys=True, default=str)  # YAML has dates
