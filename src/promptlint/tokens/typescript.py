"""Writes a tool as the TypeScript declaration that OpenAI's models are shown in place of its JSON Schema."""

import json
from collections.abc import Mapping
from typing import Any

from promptlint.model import Tool


def render_declaration(tool: Tool) -> str:
    comment = _render_comment(tool.description)
    if not tool.parameters.get("properties"):
        return f"{comment}type {tool.name} = () => any;\n\n"
    parameters = _Writer(tool.parameters).render(tool.parameters)
    return f"{comment}type {tool.name} = (_: {parameters}) => any;\n\n"


class _Writer:
    def __init__(self, root: Mapping[str, Any]) -> None:
        # Each definition is written out once, so that the text stays linear in the schema and cycles end.
        self._unwritten: dict[str, Any] = {}
        for key in ("$defs", "definitions"):
            if isinstance(root.get(key), Mapping):
                for name, schema in root[key].items():
                    self._unwritten[f"#/{key}/{name}"] = schema

    def render(self, schema: Any) -> str:
        """Write a JSON Schema as a TypeScript type."""
        if not isinstance(schema, Mapping):
            return "any"
        if isinstance(schema.get("$ref"), str):
            return self._render_reference(schema["$ref"])
        if "const" in schema:
            return render_json(schema["const"])
        if isinstance(schema.get("enum"), list):
            return " | ".join(map(render_json, schema["enum"]))
        for key in ("anyOf", "oneOf", "allOf"):
            if isinstance(schema.get(key), list):
                return " | ".join(map(self.render, schema[key]))
        kinds = schema.get("type", "object" if "properties" in schema else "any")
        if not isinstance(kinds, list):
            kinds = [kinds]
        names = dict.fromkeys(str(kind).lower() for kind in kinds)
        return " | ".join(self._render_kind(name, schema) for name in names)

    def _render_reference(self, reference: str) -> str:
        if reference in self._unwritten:
            return self.render(self._unwritten.pop(reference))
        return reference.rpartition("/")[2]

    def _render_kind(self, kind: str, schema: Mapping[str, Any]) -> str:
        if kind == "array":
            return self.render(schema.get("items")) + "[]"
        if kind == "object" and isinstance(schema.get("properties"), Mapping):
            return self._render_object(schema)
        return "number" if kind == "integer" else kind

    def _render_object(self, schema: Mapping[str, Any]) -> str:
        listed = schema.get("required")
        required = set(map(str, listed)) if isinstance(listed, list) else set()
        lines = []
        for name, inner in schema["properties"].items():
            keywords = inner if isinstance(inner, Mapping) else {}
            optional = "" if name in required else "?"
            field = f"{name}{optional}: {self.render(inner)},"
            if "default" in keywords:
                field += " // default: " + render_json(keywords["default"])
            lines.append(_render_comment(keywords.get("description")) + field + "\n")
        return "{\n" + "".join(lines) + "}"


def _render_comment(text: Any) -> str:
    return "".join(f"// {line.strip()}\n" for line in text.splitlines()) if isinstance(text, str) else ""


def render_json(value: Any) -> str:
    """Write a schema or a part of one. What JSON cannot hold, such as a date from YAML, is no error."""
    return json.dumps(value, ensure_ascii=False, skipkeys=True, default=str)
