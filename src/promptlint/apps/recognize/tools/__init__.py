"""Recognises tools: in mappings, constructors, registering calls, decorated functions and classes."""

import re

from promptlint.apps import words
from promptlint.apps.evaluate.values import Class, Function, Record, Unknown, Value, as_string, largest_option, origin
from promptlint.apps.found import Part, tool_part
from promptlint.apps.recognize.frameworks.senders import NO_SENDER, Sender
from promptlint.apps.recognize.tools.calls import from_call, is_deferred
from promptlint.apps.recognize.tools.classes import from_class
from promptlint.apps.recognize.tools.parameters import Schemas
from promptlint.apps.text import Text

_WRAPPER_FIELDS = ("function", "custom", "toolSpec", "metadata")
_PARTS_OF_A_COMMAND = {"args", "options", "response"}  # a schema for each, where a tool has one for its parameters


def defined_tool(value: Value, name: str = "", *, certain: bool = False, sender: Sender = NO_SENDER) -> Part | None:
    """The tool that a value defines. Where it is `certain` to be one, a plain function or model will do."""
    if isinstance(value, Function):
        decorator = tool_decorator(value)
        if decorator is None and not certain:
            return None
        return from_call(decorator or Record({}, value.place), value.place, sender, value)
    if isinstance(value, Class):
        return from_class(value, sender, certain=certain)
    if not isinstance(value, Record):
        return None
    if value.callee == "super":
        return _from_super_call(value, sender)
    if maker := applied_decorator(value):
        function = largest_option(value.argument(0))
        return from_call(maker, value.place, sender, function) if isinstance(function, Function) else None
    found = _from_record(value, name, sender, certain=certain)
    if found is None and certain and isinstance(made := value.target(), Class):
        return from_class(made, sender, certain=False, call=value)
    return found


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


def _from_record(record: Record, name: str, sender: Sender, *, certain: bool) -> Part | None:
    if not _makes_tool(record):
        is_runnable = record.has("execute") and record.has("inputSchema", "parameters") and not record.callee
        name = name or (record.place.name if is_runnable else "")
        return _from_mapping(record, name, sender, certain=certain and not record.callee)
    if _wrapped(record):
        return _from_mapping(record, name, sender, certain=certain)
    inner = largest_option(record.argument(0))  # as in `server.add_tool(Tool.from_function(find))`
    wraps_call = isinstance(inner, Record) and not record.arguments[1:] and inner.callee not in ("", record.callee)
    if wraps_call and (found := defined_tool(inner, certain=True, sender=sender.for_tool(record))):
        return found
    return from_call(record, record.place, sender, name=name)


def _makes_tool(call: Record) -> bool:
    if call.callee in ("from_function", "from_defaults"):
        receiver = call.receiver()
        return words.is_tool_type(receiver.name) if isinstance(receiver, Unknown) else isinstance(receiver, Class)
    return words.makes_tool(call.callee) or words.is_tool_type(call.callee)


def _wrapped(record: Record) -> Record | None:
    inner = largest_option(record.get(*_WRAPPER_FIELDS))
    return inner if isinstance(inner, Record) and "name" in inner.fields else None


def _from_mapping(record: Record, name: str, sender: Sender, *, certain: bool) -> Part | None:
    """A definition in one of the providers' own formats, or a call with the same keys."""
    source = _wrapped(record) or record
    key = next((field for field in words.SCHEMA_FIELDS if field in source.fields), "")
    is_described = "description" in source.fields
    if not (name or "name" in source.fields) or not (is_described or (certain and key)):
        return None
    certain = certain or words.key(key) == "inputschema" or as_string(record.get("type")) == "function"
    if not (certain or _has_tool_schema(source, key)):
        return None
    schemas = Schemas(sender.for_tool(record))
    name = schemas.string(source.get("name")) if "name" in source.fields else name
    text = schemas.string(source.get("description")) if is_described else ""
    schema = schemas.parameters(source.get(key)) if key else {}
    is_credible = schema.get("properties") or (text and (certain or not schemas.partial))
    if not (name and is_credible):
        return None
    deferred = is_deferred(record) or is_deferred(source)
    return tool_part(record.place, name, text, schema, partial=schemas.partial or source.open, deferred=deferred)


def _has_tool_schema(source: Record, key: str) -> bool:
    """Commands, API routes and pipelines have a name, a description and parameters too."""
    given = largest_option(source.get(key)) if key.startswith("param") or key.endswith("schema") else None
    if not isinstance(given, Record):
        return False
    if key.endswith("schema"):
        if not given.callee and next(iter(given.fields), "") in _PARTS_OF_A_COMMAND:
            return False
        first = given if given.callee else largest_option(given.get(*given.fields))
        return given.callee == "object" or (not given.callee and origin(first).startswith("zod"))
    return bool(given.callee) or given.has("type", "properties", "json")


def _from_super_call(call: Record, sender: Sender) -> Part | None:
    """A class that hands its name, its description and its JSON Schema to its base."""
    given = [largest_option(argument()) for argument in call.arguments]
    texts = [value for value in given if isinstance(value, Text)]
    shapes = [value for value in given if isinstance(value, Record) and {"type", "properties"} <= value.fields.keys()]
    if not (texts[1:] and shapes):
        return _from_mapping(call, "", sender, certain=False)
    schemas = Schemas(sender)
    text, schema = schemas.string(max(texts, key=lambda text: text.size)), schemas.parameters(shapes[0])
    return tool_part(call.place, texts[0].value, text, schema, partial=schemas.partial)
