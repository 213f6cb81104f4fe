"""Writes a tool as the TypeScript declaration that OpenAI's models are shown in place of its JSON Schema."""

import json
from collections.abc import Mapping
from typing import Any

from promptlint.model import Tool


def declaration(tool: Tool) -> str:
    comment = _comment(tool.description)
    if not tool.parameters.get("properties"):
        return f"{comment}type {tool.name} = () => any;\n\n"
    return f"{comment}type {tool.name} = (_: {_Writer(tool.parameters).type(tool.parameters)}) => any;\n\n"


class _Writer:
    def __init__(self, root: Mapping[str, Any]) -> None:
        # Each definition is written out once, so that the text stays linear in the schema and cycles end.
        self.unwritten = {
            f"#/{key}/{name}": schema
            for key in ("$defs", "definitions")
            if isinstance(root.get(key), Mapping)
            for name, schema in root[key].items()
        }

    def type(self, schema: Any) -> str:
        if not isinstance(schema, Mapping):
            return "any"
        if isinstance(reference := schema.get("$ref"), str):
            known = reference in self.unwritten
            return self.type(self.unwritten.pop(reference)) if known else reference.rpartition("/")[2]
        if "const" in schema:
            return _literal(schema["const"])
        if isinstance(schema.get("enum"), list):
            return " | ".join(map(_literal, schema["enum"]))
        for key in ("anyOf", "oneOf", "allOf"):
            if isinstance(schema.get(key), list):
                return " | ".join(map(self.type, schema[key]))
        kinds = schema.get("type", "object" if "properties" in schema else "any")
        names = dict.fromkeys(str(kind).lower() for kind in (kinds if isinstance(kinds, list) else [kinds]))
        return " | ".join(self._named(name, schema) for name in names)

    def _named(self, kind: str, schema: Mapping[str, Any]) -> str:
        if kind == "array":
            return self.type(schema.get("items")) + "[]"
        if kind == "object" and isinstance(schema.get("properties"), Mapping):
            return self._object(schema)
        return "number" if kind == "integer" else kind

    def _object(self, schema: Mapping[str, Any]) -> str:
        listed = schema.get("required")
        required = set(map(str, listed)) if isinstance(listed, list) else set()
        lines = []
        for name, inner in schema["properties"].items():
            facts = inner if isinstance(inner, Mapping) else {}
            default = f" // default: {_literal(facts['default'])}" if "default" in facts else ""
            field = f"{name}{'' if name in required else '?'}: {self.type(inner)},{default}\n"
            lines.append(_comment(facts.get("description")) + field)
        return "{\n" + "".join(lines) + "}"


def _comment(text: Any) -> str:
    return "".join(f"// {line.strip()}\n" for line in text.splitlines()) if isinstance(text, str) else ""


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, skipkeys=True, default=str)
