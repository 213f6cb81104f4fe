"""Adds the type of a request's answer, which is sent as an output schema or as a tool."""

from promptlint.apps.evaluate.values import Class, Items, Record, Unknown, Value, as_string, elements, largest_option
from promptlint.apps.found import Part, tool_part
from promptlint.apps.recognize.drafts import Draft
from promptlint.apps.recognize.schemas import dialects
from promptlint.apps.recognize.schemas.dialects import Schema
from promptlint.apps.recognize.tools.parameters import Schemas
from promptlint.tokens.models import find_model

# Calls that wrap the type, and whether each makes it a tool.
_WRAPPERS = {
    **dict.fromkeys(("ToolStrategy", "toolStrategy", "ToolOutput"), True),
    **dict.fromkeys(("ProviderStrategy", "providerStrategy", "NativeOutput", "PromptedOutput"), False),
    **dict.fromkeys(("AgentOutputSchema", "zodResponseFormat", "zodTextFormat", "zodOutputFormat"), False),
    **dict.fromkeys(("betaZodOutputFormat", "transform_schema"), False),
}
_WRAPPING_KEYS = ("format", "json_schema", "schema", "element")
_MAX_WRAPPERS = 5


def add_output(draft: Draft) -> None:
    outputs = draft.framework.outputs
    if not draft.is_set(*outputs.arguments):
        return
    kinds = _alternatives(draft.get(*outputs.arguments))
    types = [kind for kind in kinds if not _is_text(kind)]
    for given in types:
        kind, as_tool = _unwrap(given, as_tool=_is_tool_by_default(draft))
        _add_type(draft, kind, as_tool=as_tool, is_only=len(types) == 1)
        draft.forces_tool |= as_tool and outputs.forces_tool and len(types) == len(kinds)


def _alternatives(value: Value) -> list[Value]:
    chosen = largest_option(value)
    if isinstance(chosen, Record) and chosen.callee == "Union":
        return [largest_option(argument()) for argument in chosen.arguments]
    return [largest_option(item) for item in elements(chosen)] if isinstance(chosen, Items) else [chosen]


def _is_text(kind: Value) -> bool:
    """Whether the answer is plain text, or JSON of any shape."""
    if isinstance(kind, Record):
        is_setting = not kind.callee and not kind.open and not kind.has("properties", *_WRAPPING_KEYS)
        return is_setting or kind.callee in ("text", "json", "TextOutput")
    return kind is None or kind == Unknown("str") or bool(as_string(kind))


def _is_tool_by_default(draft: Draft) -> bool:
    outputs, sender = draft.framework.outputs, draft.sender
    if find_model(sender.model).name.startswith(outputs.schema_for):
        return False
    if outputs.needs_other_tools and not draft.has_tools:
        return False
    return outputs.as_tool or sender.provider in outputs.tool_for


def _unwrap(kind: Value, *, as_tool: bool) -> tuple[Value, bool]:
    for _ in range(_MAX_WRAPPERS):
        if not isinstance(kind, Record) or kind.has("properties"):
            break
        if kind.callee in _WRAPPERS:
            as_tool = _WRAPPERS[kind.callee]
            kind = largest_option(kind.argument(0) if kind.arguments else kind.get("schema", "type_"))
        elif kind.has(*_WRAPPING_KEYS):
            kind = largest_option(kind.get(*_WRAPPING_KEYS))
    return kind, as_tool


def _add_type(draft: Draft, kind: Value, *, as_tool: bool, is_only: bool) -> None:
    outputs = draft.framework.outputs
    schemas = Schemas(draft.sender, None if as_tool else outputs.steps_for(draft.sender.provider))
    schema = schemas.of_type(kind)
    if outputs.nests_dataclass and isinstance(kind, Class) and not kind.bases:
        name = kind.place.name
        definitions = schema.get("$defs", {}) | {name: dialects.without(schema, "$defs")}
        schema = {"$ref": f"#/$defs/{name}", "$defs": definitions}
    schema = _as_object(schema, titled=outputs.nests_dataclass)
    if not schema:
        if not _is_text(kind):
            draft.uncounted.append("the schema of the answer")
        return
    place = kind.place if isinstance(kind, Class | Record) else draft.call.place
    if not as_tool:
        part = Part(f"{place.key}:output", "output schema", place.path, place.line, place.end_line, "", schemas.partial)
        draft.parts.append(part._replace(output_schema=schema))
        return
    text = as_string(kind.doc()) if isinstance(kind, Class) else ""
    draft.add_tokens(outputs.tool_adds)
    if not text:
        draft.add_tokens(outputs.undescribed_adds)
    name = outputs.tool_name or place.name or "answer"
    if outputs.tool_name and not is_only:
        name += f"_{place.name}"
    draft.parts.append(tool_part(place, name, text, dialects.drop_description(schema), partial=schemas.partial))


def _as_object(schema: Schema, *, titled: bool) -> Schema:
    """An answer such as a list is asked for as the one property of an object."""
    if not schema or "properties" in schema:
        return schema
    definitions = {"$defs": schema["$defs"]} if "$defs" in schema else {}
    inner = dialects.without(schema, "$defs")
    title = {"title": "OutputType", "additionalProperties": False} if titled else {}
    return {"type": "object", "properties": {"response": inner}, "required": ["response"]} | title | definitions
