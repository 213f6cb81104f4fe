"""Recognises a tool that is written as a class, with its name and description in attributes or methods."""

import re

from promptlint.apps import words
from promptlint.apps.evaluate.operations import member
from promptlint.apps.evaluate.values import Class, Function, Unknown, Value, as_string, largest_option
from promptlint.apps.found import Part, tool_part
from promptlint.apps.recognize.schemas import Schemas

_RUN_METHODS = ("_run", "_arun", "forward", "run", "execute", "__call__", "_call", "call", "invoke", "apply")


def from_class(made: Class, *, certain: bool) -> Part | None:
    schemas = Schemas()
    if not any(re.search(r"Tools?(?:Base|Mixin)?$", name) for name in (*made.base_names, made.place.name)):
        if not certain:
            return None
        schema = schemas.parameters(made)
        return tool_part(made.place, made.place.name, schema.pop("description", ""), schema, partial=schemas.partial)
    description = _setting(made, "description")
    run = next((method for method in map(made.attribute, _RUN_METHODS) if isinstance(method, Function)), None)
    if description is None and run and made.place.holds(run.place) and _is_concrete(made):
        description = run.doc()
    if not words.is_prose(as_string(description), 2):
        return None
    shape = next(filter(None, (_setting(made, field) for field in words.SCHEMA_FIELDS)), None)
    if not (shape or run):
        return None  # the tools of editors and plots have descriptions too
    schema = schemas.parameters(shape) if shape else schemas.signature(run.parameters if run else ())
    name, text = as_string(_setting(made, "name")) or made.place.name, schemas.string(description)
    return tool_part(made.place, name, text, schema, partial=schemas.partial)


def _is_concrete(made: Class) -> bool:
    """Whether a class is one tool, unlike a base class or a wrapper, which is told its description when it is made."""
    constructor = made.attribute("__init__")
    is_wrapper = isinstance(constructor, Function) and made.place.holds(constructor.place)
    is_derived = any("Tool" in name for name in made.base_names) and not {"ABC", "Generic"} & set(made.base_names)
    return (
        is_derived
        and not is_wrapper
        and re.fullmatch(r"(?!Base|Abstract|MCP|Mcp|Remote|Proxy)\w+Tool", made.place.name) is not None
    )


def _setting(made: Class, name: str) -> Value:
    """What an attribute holds or its getter returns; None if there is neither."""
    for spelling in (f"get_{name}", f"get{name.title()}", name):
        value = largest_option(member(made, spelling))
        value = value.call((), {}) if isinstance(value, Function) else value
        if not isinstance(value, Unknown):
            return value
    return None
