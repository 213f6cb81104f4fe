"""The config's keys as a JSON Schema, and a validator for it.

The validator covers only the keywords used here, because importing jsonschema takes longer than a whole run.
"""

import re
from collections.abc import Mapping
from typing import Any

from promptlint.errors import PromptlintError, unknown

Schema = Mapping[str, Any]

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "string": ((str,), "a string"),
    "array": ((list,), "a list"),
    "object": ((dict,), "a table"),
}


def table(properties: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def strings(description: str) -> Schema:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _token_count(description: str) -> Schema:
    return {"type": "integer", "minimum": 0, "description": description}


def like(default: object) -> Schema:
    """Infer the schema of a rule's option from its default value."""
    kinds = {bool: "boolean", int: "integer", float: "number", str: "string", dict: "object"}
    kind = kinds.get(type(default), "array")
    schema = {"type": kind, "default": default}
    if kind == "integer":
        schema["minimum"] = 0
    return schema


def _string(description: str) -> Schema:
    return {"type": "string", "description": description}


def _price(what: str) -> Schema:
    return {"type": "number", "minimum": 0, "description": f"US dollars per million {what} tokens"}


def _by_name(values: Schema, description: str) -> Schema:
    return {"type": "object", "additionalProperties": values, "description": description}


_CONTEXT = {
    "name": _string("Names the context in reports and in budgets"),
    "model": _string("The model that the app calls"),
    "system": strings("Files of the system prompt, in the order sent"),
    "tools": strings("Files of tool definitions"),
    "max-output-tokens": _token_count("The room that the app reserves for the answer"),
}
_MODEL = {
    "context-window": _token_count("Tokens that the model takes in"),
    "max-output-tokens": _token_count("The longest answer"),
    "family": {"type": "string", "enum": ["claude-4.7", "claude-3", "o200k", "cl100k"], "description": "Tokenizer"},
    "input-price": _price("input"),
    "cache-read-price": _price("cached"),
    "cache-write-price": _price("newly cached"),
}
SCHEMA = table(
    {
        "budget": _token_count("Always-loaded tokens per context"),
        "budgets": _by_name(_token_count("Always-loaded tokens"), "Budgets by context name or glob"),
        "max-growth": {
            "type": ["integer", "string"],
            "minimum": 0,
            "pattern": r"^\d+(\.\d+)?%$",
            "examples": ["5%"],
            "description": "How much a context may grow against --base: tokens, or a share",
        },
        "agents": strings("The agents to report, instead of those that have files of their own"),
        "model": _string("The model of every agent, and of apps that name none"),
        "tokenizer": {
            "type": "string",
            "enum": ["estimate", "exact", "o200k_base", "cl100k_base", "chars4"],
            "description": "How to count",
        },
        "exclude": strings("Files that get no findings and are not searched for app prompts"),
        "prompts": strings("Files to read as system prompts"),
        "tools": strings("Files to read as tool definitions"),
        "contexts": {"type": "array", "items": table(_CONTEXT, "name"), "description": "Apps assembled at run time"},
        "snapshots": _by_name(
            _string("A file written by promptlint snapshot"), "By the name of an MCP server or an app"
        ),
        "models": _by_name(table(_MODEL), "Additions and corrections to the model table"),
        "plugins": strings("Installed packages' rules to enable, by entry-point name"),
        "rules": _by_name({"type": "object"}, "Settings by rule name"),
    }
)


def validate(value: Any, schema: Schema, file: str, key: str = "") -> None:
    """Raise an error that names the file and the key, unless the value fits the schema.

    `key` is the path to the value, such as `contexts[0].name`. It is empty for the whole config.
    """
    where = f"{file}: {key or 'the config'}"
    _check_type(value, schema, where)
    _check_minimum_and_pattern(value, schema, where)
    if "enum" in schema and value not in schema["enum"]:
        raise unknown(key.rpartition(".")[2], value, schema["enum"], file)
    if "items" in schema:
        for index, item in enumerate(value):
            validate(item, schema["items"], file, f"{key}[{index}]")
    if isinstance(value, dict):
        _check_properties(value, schema, file, key)
        _check_required(value, schema, where)


def _check_type(value: Any, schema: Schema, where: str) -> None:
    names = schema["type"]
    if isinstance(names, str):
        names = [names]
    allowed = [_TYPES[name] for name in names]
    if not any(type(value) in python_types for python_types, _ in allowed):
        expected = " or ".join(description for _, description in allowed)
        raise PromptlintError(f"{where} must be {expected}, not {value!r:.80}")


def _check_minimum_and_pattern(value: Any, schema: Schema, where: str) -> None:
    # `not >=` also refuses nan, which `<` would let through.
    if isinstance(value, int | float) and not value >= schema.get("minimum", value):
        raise PromptlintError(f"{where} must be at least {schema.get('minimum', 0)}, not {value}")
    if isinstance(value, str) and not re.search(schema.get("pattern", ""), value):
        example = schema["examples"][0]
        raise PromptlintError(f"{where} must be a whole number or look like {example!r}, not {value!r:.80}")


def _check_properties(values: Mapping[str, Any], schema: Schema, file: str, key: str) -> None:
    properties = schema.get("properties", {})
    for name, value in values.items():
        value_schema = properties.get(name, schema.get("additionalProperties"))
        if value_schema is False:
            raise unknown("key", name, properties, f"{file}: {key}" if key else file)
        if value_schema:
            validate(value, value_schema, file, f"{key}.{name}".lstrip("."))


def _check_required(values: Mapping[str, Any], schema: Schema, where: str) -> None:
    for name in schema.get("required", ()):
        if name not in values:
            raise PromptlintError(f"{where} needs a {name!r}")
