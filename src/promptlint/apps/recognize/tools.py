"""Recognises tools: in mappings, constructors, registering calls, decorated functions and classes."""

import re
from collections.abc import Iterator

from promptlint.apps import words
from promptlint.apps.evaluate.values import (
    Class,
    Function,
    Items,
    Record,
    Unknown,
    Value,
    as_string,
    elements,
    largest_option,
)
from promptlint.apps.found import Part, tool_part
from promptlint.apps.languages import has_keyword_arguments, has_runtime_types
from promptlint.apps.recognize.schemas import Schemas
from promptlint.apps.recognize.tool_classes import from_class
from promptlint.apps.text import Place, Text

_WRAPPER_FIELDS = ("function", "custom", "toolSpec", "metadata")
_MAX_LIST_DEPTH = 4


def defined_tool(value: Value, name: str = "", *, certain: bool = False) -> Part | None:
    """The tool that a value defines. Where it is `certain` to be one, a plain function or model will do."""
    if isinstance(value, Function):
        decorator = tool_decorator(value)
        return _from_call(decorator or Record({}, value.place), value.place, value) if decorator or certain else None
    if isinstance(value, Class):
        return from_class(value, certain=certain)
    if not isinstance(value, Record):
        return None
    if value.callee == "super":
        return _from_super_call(value)
    if maker := applied_decorator(value):
        function = largest_option(value.argument(0))
        return _from_call(maker, value.place, function) if isinstance(function, Function) else None
    if not _makes_tool(value):
        is_runnable = value.has("execute") and value.has("inputSchema", "parameters") and not value.callee
        name = name or (value.place.name if is_runnable else "")
        found = _from_mapping(value, name, certain=certain and not value.callee)
    elif _wrapped(value):
        found = _from_mapping(value, name, certain=certain)
    else:
        found = _from_call(value, value.place, name=name)
    if found or not certain:
        return found
    return from_class(made, certain=False) if isinstance(made := value.target(), Class) else None


def listed_tools(value: Value, name: str = "", depth: int = 0) -> Iterator[Part | None]:
    """The tools that a request is given, with None for each that is known only at run time."""
    chosen = largest_option(value)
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
        if chosen.open:
            yield None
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


def applied_decorator(call: Record) -> Record | None:
    """The first call in `server.tool()(function)`."""
    maker = call.target() if call.callee == "call" else None
    return maker if isinstance(maker, Record) and words.makes_tool(maker.callee) else None


def _makes_tool(call: Record) -> bool:
    if call.callee in ("from_function", "from_defaults"):
        receiver = call.receiver()
        return words.is_tool_type(receiver.name) if isinstance(receiver, Unknown) else isinstance(receiver, Class)
    return words.makes_tool(call.callee) or words.is_tool_type(call.callee)


def _wrapped(record: Record) -> Record | None:
    inner = largest_option(record.get(*_WRAPPER_FIELDS))
    return inner if isinstance(inner, Record) and "name" in inner.fields else None


def _from_mapping(record: Record, name: str, *, certain: bool) -> Part | None:
    """A definition in one of the providers' own formats, or a call with the same keys."""
    source = _wrapped(record) or record
    key = next((field for field in words.SCHEMA_FIELDS if field in source.fields), "")
    is_described = "description" in source.fields
    if not (name or "name" in source.fields) or not (is_described or (certain and key)):
        return None
    certain = certain or words.key(key) == "inputschema" or as_string(record.get("type")) == "function"
    # Commands, API routes and pipelines have a name, a description and parameters too.
    given = largest_option(source.get(key)) if certain or key.startswith("param") or key.endswith("schema") else None
    if isinstance(given, Record) and given.fields.keys() == {"json"} and not given.callee:  # Bedrock
        given = largest_option(given.get("json"))
    if not certain and key.endswith("schema") and getattr(given, "callee", "") != "object":
        return None
    if not certain and not (isinstance(given, Record) and (given.callee or {"type", "properties"} & set(given.fields))):
        return None
    schemas = Schemas()
    name = schemas.string(source.get("name")) if "name" in source.fields else name
    text = schemas.string(source.get("description")) if is_described else ""
    schema = schemas.parameters(given) if key else {}
    if (
        not name
        or not (text or schema.get("properties"))
        or (not certain and schemas.partial and not schema.get("properties"))
    ):
        return None
    deferred = _is_deferred(record) or _is_deferred(source)
    return tool_part(record.place, name, text, schema, partial=schemas.partial, deferred=deferred)


def _is_deferred(record: Record) -> bool:
    return record.get("defer_loading", "deferLoading") is True


def _from_call(call: Record, place: Place, function: Function | None = None, name: str = "") -> Part | None:
    """A tool from the arguments of a call and, for what they leave out, from its function."""
    has_types = has_runtime_types(place.path)
    call, place = _by_name(call, place)
    given = largest_option(call.get(*words.FUNCTION_FIELDS))
    # In JavaScript a function is only a handler: neither its types nor its comments exist at run time.
    function = function or (given if has_types and isinstance(given, Function) else None)
    name = as_string(call.get(*words.NAME_FIELDS)) or name
    description, shape = call.get(*words.DESCRIPTION_FIELDS), call.get(*words.SCHEMA_FIELDS)
    has_shape = call.has(*words.SCHEMA_FIELDS)
    is_shaped = isinstance(shape, Record) and (shape.callee or (shape.fields and words.makes_tool(call.callee)))
    if not (function or as_string(description) or (name and is_shaped)):
        return None
    schemas = Schemas()
    if function and not call.has(*words.DESCRIPTION_FIELDS):
        description, place = function.doc(), function.place
    text = schemas.string(description)
    if schemas.partial and not name and not words.is_prose(text, 2):
        return None  # it converts other tools
    schema = schemas.parameters(shape) if has_shape else schemas.signature(function.parameters if function else ())
    name = name or (function and function.place.name) or place.name or "tool"
    return tool_part(place, name, text, schema, partial=schemas.partial or call.open, deferred=_is_deferred(call))


def _by_name(call: Record, place: Place) -> tuple[Record, Place]:
    """Name the positional arguments by their types. The tool is where its settings are written."""
    has_keywords = has_keyword_arguments(place.path)
    fields = dict(call.fields) if has_keywords else {}
    texts = ["description"] if call.callee == "action" else ["name", "description"]
    for lazy in call.arguments[:4]:
        argument = largest_option(lazy())
        if isinstance(argument, Text) and texts:
            fields.setdefault(texts.pop(0), lazy)
        elif isinstance(argument, Function):
            fields.setdefault("func", lazy)
        elif isinstance(argument, Record) and not has_keywords and _is_settings(argument):
            fields |= argument.fields
            place = place if place.holds(argument.place) else argument.place._replace(name=place.name)
        elif isinstance(argument, Class) or (isinstance(argument, Record) and not (call.fields and has_keywords)):
            fields.setdefault("schema", lazy)
    return call._replace(fields=fields), place


def _from_super_call(call: Record) -> Part | None:
    """A class that hands its name, its description and its JSON Schema to its base."""
    given = [largest_option(argument()) for argument in call.arguments]
    texts = [value for value in given if isinstance(value, Text)]
    shapes = [value for value in given if isinstance(value, Record) and {"type", "properties"} <= value.fields.keys()]
    if not (texts[1:] and shapes):
        return _from_mapping(call, "", certain=False)
    schemas = Schemas()
    text, schema = schemas.string(max(texts, key=lambda text: text.size)), schemas.parameters(shapes[0])
    return tool_part(call.place, texts[0].value, text, schema, partial=schemas.partial)


def _is_settings(argument: Record) -> bool:
    """Tells `{description: "..."}` from the shape of a tool that has a parameter called description."""
    is_text = isinstance(largest_option(argument.get("description", "name")), Text | Unknown)
    return not argument.callee and (
        argument.has("inputSchema", "execute") or (is_text and argument.has("description", "name"))
    )
