"""Reads tool definitions in any provider's format, and renders them as the provider bills them."""

from collections.abc import Mapping
from typing import Any

from promptlint.model import Tool
from promptlint.tokens.models import Model
from promptlint.tokens.typescript import render_declaration, render_json

_SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters", "parametersJsonSchema", "parameters_json_schema")
_DECLARATION_KEYS = ("functionDeclarations", "function_declarations")
_WRAPPER_KEYS = ("function", "custom", "toolSpec", *_DECLARATION_KEYS, "tools", "result")

# Anthropic's tool-use system prompt, from the first version that has it: (tool_choice auto or none, any or tool).
# https://platform.claude.com/docs/en/about-claude/pricing. Later models are taken to keep the last figures.
_OPUS_PREAMBLES = {(5, 0): (286, 406), (4, 8): (290, 410), (4, 7): (675, 804)}
_SONNET_PREAMBLES = {(5, 0): (354, 474)}
_OLDER_PREAMBLES = {(4, 6): (497, 589), (4, 5): (496, 588), (4, 0): (313, 315), (0, 0): (264, 355)}
_NAMESPACE_TOKENS = 15  # what OpenAI puts around the declarations


def read_tools(value: Any, *, certain: bool = False) -> list[tuple[Tool, bool]]:
    """Read a tool definition, a list of them or an MCP `tools/list` result. Returns (tool, is deferred) pairs.

    Much other data has a name and a description, so a tool needs a schema too, unless it is `certain` to be one.
    """
    if isinstance(value, list | tuple):
        tools = []
        for item in value:
            tools += read_tools(item, certain=certain)
        return tools
    if not isinstance(value, Mapping):
        return []
    is_deferred = value.get("defer_loading") is True
    wrapped = _read_wrapped_tools(value, certain=certain)
    if wrapped:
        return [(tool, deferred or is_deferred) for tool, deferred in wrapped]
    tool = _read_definition(value, certain=certain)
    return [(tool, is_deferred)] if tool else []


def _read_wrapped_tools(wrapper: Mapping[str, Any], *, certain: bool) -> list[tuple[Tool, bool]]:
    """Read the tools inside a wrapper such as `{"type": "function", "function": {...}}`."""
    for key in _WRAPPER_KEYS:
        if isinstance(wrapper.get(key), list | tuple | Mapping):
            declares_tools = key in _DECLARATION_KEYS or wrapper.get("type") in (key, "namespace")
            tools = read_tools(wrapper[key], certain=certain or declares_tools)
            if tools:
                return tools
    return []


def _read_definition(definition: Mapping[str, Any], *, certain: bool) -> Tool | None:
    name = definition.get("name")
    if not isinstance(name, str):
        return None
    description = definition.get("description")
    if not isinstance(description, str):
        description = ""
    schema = _find_schema(definition)
    is_described_function = definition.get("type") == "function" and description
    if certain or is_described_function or _describes_object(schema):
        return Tool(name, description + _read_grammar(definition.get("format")), schema)
    return None


def render_tool(tool: Tool, model: Model, tokenizer_name: str) -> str:
    """The text whose tokens the provider bills for the tool."""
    if tokenizer_name != "chars4" and model.provider == "openai":
        return render_declaration(tool)
    if tokenizer_name != "chars4" and model.provider == "anthropic":
        return render_json({"description": tool.description, "name": tool.name, "parameters": tool.parameters})
    return render_json(tool._asdict())


def preamble_tokens(model: Model, tokenizer_name: str, *, forced: bool = False) -> int:
    """What the provider adds once to a request that has tools. `forced` says that the model must call one."""
    if tokenizer_name == "chars4" or model.provider not in ("anthropic", "openai"):
        return 0
    if model.provider == "openai":
        return _NAMESPACE_TOKENS
    newer = _SONNET_PREAMBLES if "sonnet" in model.name or "haiku" in model.name else _OPUS_PREAMBLES
    preambles = newer | _OLDER_PREAMBLES
    version = max(since for since in preambles if since <= model.version)
    when_optional, when_forced = preambles[version]
    return when_forced if forced else when_optional


def _find_schema(definition: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in _SCHEMA_KEYS:
        schema = definition.get(key)
        if isinstance(schema, Mapping):
            nested = schema.get("json")  # Bedrock wraps it once more
            return nested if isinstance(nested, Mapping) else schema
    return {}


def _describes_object(schema: Mapping[str, Any]) -> bool:
    return schema.get("type") in ("object", "OBJECT") or isinstance(schema.get("properties"), Mapping)


def _read_grammar(tool_format: Any) -> str:
    """The grammar of one of OpenAI's custom tools, which the model is shown after the description."""
    if not isinstance(tool_format, Mapping):
        return ""
    grammar = tool_format.get("grammar", tool_format)
    if isinstance(grammar, Mapping) and "definition" in grammar:
        return f"\n{grammar['definition']}"
    return ""
