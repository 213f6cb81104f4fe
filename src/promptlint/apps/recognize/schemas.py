"""Builds the JSON Schema that a framework would derive from a signature, a pydantic model or a zod schema."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from promptlint.apps.evaluate.values import (
    Class,
    Field,
    Items,
    Plain,
    Record,
    Unknown,
    Value,
    as_string,
    elements,
    largest_option,
)
from promptlint.apps.languages import has_runtime_types
from promptlint.apps.limits import MAX_DEPTH
from promptlint.apps.text import Text

Schema = dict[str, Any]

_TYPES = {
    **dict.fromkeys(("str", "string", "anyurl", "httpurl", "path", "date", "datetime", "uuid"), "string"),
    **dict.fromkeys(("int", "integer"), "integer"),
    **dict.fromkeys(("float", "number", "decimal"), "number"),
    **dict.fromkeys(("bool", "boolean"), "boolean"),
    **dict.fromkeys(("list", "array", "set", "tuple", "sequence", "iterable"), "array"),
    **dict.fromkeys(("dict", "mapping", "record", "object", "strictobject", "looseobject"), "object"),
}
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_BOUNDS |= {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern", "examples": "examples"}
_LIMITS = {"string": "{}Length", "array": "{}Items", "number": "{}imum", "integer": "{}imum"}
# Types of the parameters that a framework fills in, and never shows to the model.
_INJECTED = r"Context\b|ContextWrapper|Injected|Runtime\b|Session\b|ChatModel|FileSystem\b|RunnableConfig|Depends"
_OPTIONAL = "\0optional"  # a mark that the object around a schema takes off again


class Schemas(Plain):
    def __init__(self) -> None:
        super().__init__()
        self._open: list[str] = []

    def parameters(self, value: Value) -> Schema:
        """The schema of a tool's input, however it is written."""
        chosen = largest_option(value)
        if isinstance(chosen, Items):
            return self._listed(chosen)
        is_shape = isinstance(chosen, Record) and not chosen.callee and not _is_json_schema(chosen)
        schema = self._shape(chosen) if is_shape else self._unmarked(chosen)
        return schema if is_shape or "type" in schema or "properties" in schema else {"type": "object", **schema}

    def signature(self, fields: Iterable[Field]) -> Schema:
        shown = (field for field in fields if not re.search(_INJECTED, re.split("['\"(]", field.annotation_source)[0]))
        return _object({field.name: self._field(field) for field in shown if field.name not in ("ctx", "tool_context")})

    def _listed(self, parameters: Items) -> Schema:
        """Parameters that each say their name, and whether they are required."""
        properties = {}
        for item in map(largest_option, elements(parameters)):
            if isinstance(item, Record) and item.has("name"):
                schema = self._literal(item)
                schema[_OPTIONAL] = schema.pop("required", True) is not True
                properties[str(schema.pop("name"))] = schema
            else:
                self.partial = True
        return _object(properties)

    def _field(self, field: Field) -> Schema:
        schema = self._unmarked(field.annotation()) if field.annotation else {}
        return self._with_default(schema, largest_option(field.default())) if field.default else schema

    def _unmarked(self, value: Value) -> Schema:
        schema = self._schema(value)
        schema.pop(_OPTIONAL, None)
        return schema

    def _with_default(self, schema: Schema, default: Value) -> Schema:
        if not isinstance(default, Record) or default.callee != "Field":
            is_literal = default is None or isinstance(default, Text | Items | int | float)
            return schema | {_OPTIONAL: True} | ({"default": self.data(default)} if is_literal else {})
        schema |= {key: self.data(default.get(name)) for name, key in _BOUNDS.items() if name in default.fields}
        if "description" in default.fields:
            schema["description"] = self.string(default.get("description"))
        given = largest_option(default.argument(0) if default.arguments else default.get("default"))
        has_default = "default_factory" in default.fields or not isinstance(given, Unknown)
        return self._with_default(schema, given) if has_default else schema

    def _schema(self, value: Value) -> Schema:
        chosen = largest_option(value)
        if chosen is None:
            return {"type": "null"}
        if isinstance(chosen, Unknown) and chosen.name.lower() in (*_TYPES, "any"):
            return {"type": _TYPES[chosen.name.lower()]} if chosen.name.lower() in _TYPES else {}
        if isinstance(chosen, Text):  # a forward reference, most often to the model itself
            self.partial = True
            return {"$ref": f"#/$defs/{chosen.value}"}
        if not isinstance(chosen, Record | Class) or len(self._open) > MAX_DEPTH:
            self.partial = True
            return {}
        if isinstance(chosen, Class) and chosen.place.key in self._open:
            return {"$ref": f"#/$defs/{chosen.place.name}"}
        self._open.append(chosen.place.key)
        schema = self._model(chosen) if isinstance(chosen, Class) else self._built(chosen)
        self._open.pop()
        return schema

    def _model(self, model: Class) -> Schema:
        doc = as_string(model.doc())
        if not model.base_names and not has_runtime_types(model.place.path):
            return {"type": "string", "enum": self._members(model)}
        if any("Enum" in base for base in model.base_names):
            return {"type": "string", "enum": self._members(model)} | ({"description": doc} if doc else {})
        fields = (field for field in _inherited(model) if field.annotation and not field.name.startswith("_"))
        schema = self.signature(field for field in fields if "ClassVar" not in field.annotation_source)
        return schema | ({"description": doc} if doc else {})

    def _members(self, enum: Class) -> list[Any]:
        return [self.data(field.default()) or field.name for field in enum.fields if field.default]

    def _built(self, call: Record) -> Schema:
        """A generic type, a call of zod or its kin, or JSON Schema as it is."""
        name, first = call.callee.lower(), call.argument(0)
        if not name or (name == "schema" and call.fields):
            return self._literal(call)
        if name in ("literal", "enum", "nativeenum"):
            if isinstance(first, Class):
                return self._schema(first)
            values = [self.data(value) for value in elements(first) or [given() for given in call.arguments]]
            return (
                {"type": "string", "enum": values} if all(isinstance(one, str) for one in values) else {"enum": values}
            )
        if call.callee == "Optional" and not has_runtime_types(call.place.path):  # TypeBox
            return self._schema(first) | {_OPTIONAL: True}
        if name in ("union", "discriminatedunion") or call.callee == "Optional":
            given = [lazy() for lazy in call.arguments] or [Unknown()]
            options = [*(elements(given[-1]) or given), *([None] if name == "optional" else [])]
            return {"anyOf": [self._unmarked(option) for option in options]}
        if name == "annotated":
            return self._annotated(call)
        if name in _TYPES:
            return self._typed(call, _TYPES[name])
        if name in ("any", "unknown"):
            return {}
        return self._refined(call)

    def _literal(self, record: Record) -> Schema:
        schema: Schema = {}
        for name, field in record.fields.items():
            value = largest_option(field())
            if name == "properties" and isinstance(value, Record):
                schema[name] = {key: self._unmarked(lazy()) for key, lazy in value.fields.items()}
                self.partial |= value.open
            elif name == "type" and isinstance(value, Unknown) and value.name:  # Type.OBJECT
                schema[name] = value.name.lower()
            else:
                schema[name] = self.data(value)
        self.partial |= record.open
        return schema

    def _annotated(self, call: Record) -> Schema:
        schema = self._schema(call.argument(0))
        for extra in (largest_option(lazy()) for lazy in call.arguments[1:]):
            if isinstance(extra, Text):
                schema["description"] = self.string(extra)
            elif isinstance(extra, Record) and extra.callee == "Field":
                schema = self._with_default(schema, extra)
        return schema

    def _typed(self, call: Record, kind: str) -> Schema:
        if call.callee.lower().endswith("object"):
            return self._shape(call.argument(0))
        schema: Schema = {"type": kind}
        if kind == "array":
            schema["items"] = self._unmarked(call.argument(0) if call.arguments else call.receiver())
        elif kind == "object" and call.arguments:
            schema["additionalProperties"] = self._unmarked(call.arguments[-1]()) or True
        if "description" in call.fields:
            schema["description"] = self.string(call.get("description"))
        is_method = call.callee == "int" and isinstance(largest_option(call.receiver()), Record)
        return self._schema(call.receiver()) | schema if is_method else schema

    def _refined(self, call: Record) -> Schema:
        """A method of a schema, or a function that converts one."""
        name, first, receiver = call.callee, call.argument(0), largest_option(call.receiver())
        schema = self._schema(receiver if isinstance(receiver, Record | Class) else first)
        if name in ("nullable", "nullish"):
            beside = {key: schema.pop(key) for key in (_OPTIONAL, "description", "default") if key in schema}
            schema = {"anyOf": [schema, {"type": "null"}], **beside}
        if name == "model_json_schema":
            schema = _titled(schema, receiver.place.name) if isinstance(receiver, Class) else schema
        elif name in ("optional", "nullish"):
            schema[_OPTIONAL] = True
        elif name == "describe":
            schema["description"] = self.string(first)
        elif name == "default":
            schema = self._with_default(schema, largest_option(first))
        elif name in ("min", "max") and isinstance(first, int | float) and str(schema.get("type")) in _LIMITS:
            schema[_LIMITS[schema["type"]].format(name)] = first
        elif name in ("extend", "merge") and isinstance(schema.get("properties"), dict):
            more = self._shape(first)
            schema["properties"] |= more["properties"] if isinstance(more["properties"], dict) else {}
            schema["required"] = [*_required(schema), *_required(more)]
        elif name in ("pick", "omit") and isinstance(schema.get("properties"), dict):
            kept = [key for key in schema["properties"] if (key in call.fields) == (name == "pick")]
            schema["properties"] = {key: schema["properties"][key] for key in kept}
            schema["required"] = [key for key in _required(schema) if key in kept]
        return schema

    def _shape(self, value: Value) -> Schema:
        """An object from the schemas of its properties."""
        shape = largest_option(value)
        if isinstance(shape, Record) and shape.callee:
            return {"properties": {}} | self._schema(shape)
        self.partial |= not isinstance(shape, Record) or shape.open
        fields = shape.fields if isinstance(shape, Record) else {}
        return _object({name: self._schema(field()) for name, field in fields.items()})


def _titled(schema: Schema, title: str) -> Schema:
    """With the titles that pydantic gives a model and its fields."""
    given = schema.get("properties")
    properties = {
        name: {"title": name.title().replace("_", " ").strip(), **field} if isinstance(field, dict) else field
        for name, field in (given.items() if isinstance(given, dict) else ())
    }
    return {**schema, "properties": properties, "title": title}


def _required(schema: Schema) -> list[Any]:
    required = schema.get("required")
    return required if isinstance(required, list) else []


def _object(properties: dict[str, Schema]) -> Schema:
    required = [name for name, schema in properties.items() if not schema.pop(_OPTIONAL, False)]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _is_json_schema(record: Record) -> bool:
    return isinstance(largest_option(record.get("type")), Text | Items) or (
        "properties" in record.fields and not isinstance(record.get("type"), Record)
    )


def _inherited(model: Class, below: tuple[str, ...] = ()) -> Iterator[Field]:
    for name, base in zip(model.base_names, model.bases, strict=True):
        parent = None if name in ("BaseModel", "TypedDict") else base()
        if isinstance(parent, Class) and parent.place.key not in below:
            yield from _inherited(parent, (*below, model.place.key))
    yield from model.fields
