"""Recognises tools: in mappings, constructors, registering calls, decorated functions and classes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.apps import words
from promptlint.apps.found import Part
from promptlint.apps.operations import member
from promptlint.apps.schemas import Schemas
from promptlint.apps.text import Place, Text
from promptlint.apps.values import UNKNOWN, Class, Function, Items, Record, Unknown, Value, as_string, elements, settled
from promptlint.tokens.tools import read_tools

_WRAPPER_FIELDS = ("function", "custom", "toolSpec", "metadata")
_RUN_METHODS = ("_run", "_arun", "forward", "run", "execute", "__call__")
_MAX_LIST_DEPTH = 4


def defined_tool(value: Value, name: str = "", *, certain: bool = False) -> Part | None:
    """The tool that a value defines. Where it is `certain` to be one, a plain function or model will do."""
    if isinstance(value, Function):
        decorator = tool_decorator(value)
        return _from_call(decorator, value.place, value) if decorator or certain else None
    if isinstance(value, Class):
        return _from_class(value, certain=certain)
    if not isinstance(value, Record):
        return None
    if value.callee == "super":
        return _from_super_call(value)
    has_schema = any(field in value.fields for field in words.SCHEMA_FIELDS[:6])
    if value.callee and has_schema and not _makes_tool(value):
        return _from_mapping(value._replace(callee=""), name, certain=certain)
    if not value.callee or _makes_tool(value):
        found = _from_mapping(value, name, certain=certain) or (
            value.callee and _from_call(value, value.place, name=name)
        )
        if found or not value.callee:
            return found or None
    return _from_class(made, certain=False) if certain and isinstance(made := value.target(), Class) else None


def listed_tools(value: Value, name: str = "", depth: int = 0) -> Iterator[Part | None]:
    """The tools that a request is given, with None for each that is known only at run time."""
    chosen = settled(value)
    if chosen is None or depth > _MAX_LIST_DEPTH:
        return
    if isinstance(chosen, Items):
        for item in elements(chosen):
            yield from listed_tools(item, "", depth + 1)
    elif found := defined_tool(chosen, name, certain=bool(depth)):
        yield found
    elif isinstance(chosen, Record) and (inner := [key for key in chosen.fields if words.key(key) in words.TOOL_KEYS]):
        yield from listed_tools(chosen.get(*inner), "", depth + 1)
    elif isinstance(chosen, Record) and not chosen.callee and not depth:
        for key, field in chosen.fields.items():
            yield from listed_tools(field(), key, depth + 1)
        yield from [None] * chosen.open
    else:
        made = chosen.target() if isinstance(chosen, Record) else None
        methods = (defined_tool(method()) for method in made.methods) if isinstance(made, Class) else ()
        marked: list[Part | None] = list(filter(None, methods))
        yield from marked or [None]


def tool_decorator(function: Function) -> Record | None:
    def marks_tool(decorator: Record) -> bool:
        if decorator.callee == "action":  # also Django's and many others', which take no text
            return words.is_prose(as_string(decorator.argument(0)), 3) or "param_model" in decorator.fields
        return words.makes_tool(decorator.callee) or bool(re.fullmatch(r"(?!call_)\w+_tool", decorator.callee))

    return next(filter(marks_tool, function.decorators), None)


def _makes_tool(call: Record) -> bool:
    if call.callee in ("from_function", "from_defaults"):
        receiver = call.receiver()
        return words.is_tool_type(receiver.name) if isinstance(receiver, Unknown) else isinstance(receiver, Class)
    return words.makes_tool(call.callee) or words.is_tool_type(call.callee)


def _from_mapping(record: Record, name: str, *, certain: bool) -> Part | None:
    """A definition in one of the providers' own formats."""
    inner = settled(record.get(*_WRAPPER_FIELDS))
    is_wrapped = isinstance(inner, Record) and "name" in inner.fields
    source = inner if is_wrapped and isinstance(inner, Record) else record
    schema_field = next((field for field in words.SCHEMA_FIELDS if field in source.fields), "")
    if (record.callee and not is_wrapped) or not (name or "name" in source.fields):
        return None
    certain |= as_string(record.get("type")) == "function" and "description" in source.fields
    certain |= words.key(schema_field) == "inputschema" and "description" in source.fields
    if not certain and (not schema_field.startswith("param") or "description" not in source.fields):
        return None
    given = settled(source.get(schema_field))
    if not certain and not (isinstance(given, Record) and (given.callee or {"type", "properties"} & set(given.fields))):
        return None
    schemas = Schemas()
    definition = {
        "name": schemas.string(source.get("name")) if "name" in source.fields else name,
        "description": schemas.string(source.get("description")) if "description" in source.fields else "",
        "parameters": schemas.parameters(given) if schema_field else {},
        "defer_loading": True in (record.get("defer_loading"), source.get("defer_loading")),
    }
    if not definition["name"] or not (definition["description"] or schema_field):
        return None
    if not certain and not definition["parameters"].get("properties") and schemas.partial:  # type: ignore[attr-defined]
        return None
    (tool, deferred), *_ = read_tools(definition, certain=True)
    return tool_part(record.place, *tool, partial=schemas.partial, deferred=deferred)


def _from_call(call: Record | None, place: Place, function: Function | None = None, name: str = "") -> Part | None:
    """A tool from named or positional arguments and, for what they leave out, from its function."""
    call = call or Record({}, place)
    texts: list[Value] = []
    shape: Value = UNKNOWN
    for argument in (settled(lazy()) for lazy in call.arguments[:4]):
        if isinstance(argument, Text):
            texts.append(argument)
        elif isinstance(argument, Function):
            function = function or argument
        elif isinstance(argument, Record) and _is_settings(argument):
            call, place = call._replace(fields={**argument.fields, **call.fields}), _spanning(place, argument.place)
        elif isinstance(argument, Record | Class) and isinstance(shape, Unknown) and (texts or not call.fields):
            shape = argument
            call = call if place.path.endswith(".py") else call._replace(fields={})
    if function is None and isinstance(given := settled(call.get(*words.FUNCTION_FIELDS)), Function):
        function = given
    if not place.path.endswith(".py"):
        function = None  # a handler: JavaScript keeps neither its types nor its comments
    if call.callee == "action":
        texts.insert(0, UNKNOWN)

    schemas = Schemas()
    description = call.get(*words.DESCRIPTION_FIELDS)
    is_described = any(field in call.fields for field in words.DESCRIPTION_FIELDS)
    description = description if is_described else texts[1] if texts[1:] else function.doc() if function else UNKNOWN
    name = as_string(call.get(*words.NAME_FIELDS)) or as_string(texts[0] if texts else None) or name
    shape = call.get(*words.SCHEMA_FIELDS) if any(field in call.fields for field in words.SCHEMA_FIELDS) else shape
    if function and shape is UNKNOWN:
        schema = schemas.signature(function.parameters)
    elif as_string(description) or function or (name and isinstance(shape, Record) and shape.callee):
        schema = {"type": "object", "properties": {}} if shape is UNKNOWN else schemas.parameters(shape)
    else:
        return None
    name = name or (function and function.place.name) or place.name or "tool"
    text, deferred = schemas.string(description), True in (call.get("defer_loading"), call.get("deferLoading"))
    return tool_part(place, name, text, schema, partial=schemas.partial or call.open, deferred=deferred)


def _from_super_call(call: Record) -> Part | None:
    """A class that hands its name, its description and its JSON Schema to its base."""
    given = [settled(argument()) for argument in call.arguments]
    texts = [value for value in given if isinstance(value, Text)]
    shapes = [value for value in given if isinstance(value, Record) and {"type", "properties"} <= value.fields.keys()]
    if not (texts[1:] and shapes):
        return _from_mapping(call._replace(callee=""), "", certain=False)
    schemas = Schemas()
    text, schema = schemas.string(max(texts, key=lambda text: text.size)), schemas.parameters(shapes[0])
    return tool_part(call.place, texts[0].value, text, schema, partial=schemas.partial)


def _from_class(made: Class, *, certain: bool) -> Part | None:
    schemas = Schemas()
    if not any(re.search(r"Tools?(?:Base|Mixin)?$", name) for name in (*made.base_names, made.place.name)):
        if not certain:
            return None
        schema = schemas.parameters(made)
        return tool_part(made.place, made.place.name, schema.pop("description", ""), schema, partial=schemas.partial)
    description = _setting(made, "description")
    if not words.is_prose(as_string(description), 2):
        return None
    shape = next((found for field in words.SCHEMA_FIELDS if (found := _setting(made, field)) != Unknown(field)), None)
    methods = (method for method in map(made.attribute, _RUN_METHODS) if isinstance(method, Function))
    run = None if shape else next(methods, None)
    schema = schemas.parameters(shape) if shape else schemas.signature(run.parameters if run else ())
    name, text = as_string(_setting(made, "name")) or made.place.name, schemas.string(description)
    return tool_part(made.place, name, text, schema, partial=schemas.partial)


def _setting(made: Class, name: str) -> Value:
    value = settled(member(made, name))
    if isinstance(value, Record) and value.callee == "Field":
        return value.argument(0) if value.arguments else value.get("default")
    return value.call((), {}) if isinstance(value, Function) else value


def _is_settings(argument: Record) -> bool:
    """Tells `{description: "..."}` from the shape of a tool that has a parameter called description."""
    is_text = isinstance(settled(argument.get(*words.DESCRIPTION_FIELDS, "name", "title")), Text | Unknown)
    return (
        not argument.callee
        and is_text
        and any(key in argument.fields for key in ("description", "inputSchema", "name"))
    )


def _spanning(call: Place, settings: Place) -> Place:
    """A tool is where its description is written."""
    return call if call.holds(settings) else settings._replace(name=call.name)


def tool_part(
    place: Place, name: str, text: str, schema: Mapping[str, Any], *, partial: bool, deferred: bool = False
) -> Part:
    return Part(place.key, name, place.path, place.line, place.end_line, text, partial, (), schema, deferred)
