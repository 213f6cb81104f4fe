"""The changes that frameworks make to a JSON Schema before they send it. Each returns a new schema."""

from collections.abc import Callable
from functools import partial
from typing import Any

Schema = dict[str, Any]
Step = Callable[[Schema], Schema]

NULL = {"type": "null"}
SAFE_INTEGER = 2**53 - 1  # zod 4 bounds every integer by it
_MAX_INLINED = 2000  # models that each hold the next one twice would double the schema at every level
_MAPPINGS = ("properties", "$defs")
_NESTED = ("anyOf", "oneOf", "allOf", "prefixItems", "items", "additionalProperties")
# Words of the length that Mastra uses.
_CONSTRAINTS = {
    **dict.fromkeys(("minLength", "minItems"), "minimum length"),
    **dict.fromkeys(("maxLength", "maxItems"), "maximum length"),
    "minimum": "greater than or equal to",
    "maximum": "lower than or equal to",
    "exclusiveMinimum": "greater than",
    "exclusiveMaximum": "lower than",
    "format": "a valid",
}


def without(schema: Schema, *keys: str) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}


def change_children(step: Step, schema: Schema) -> Schema:
    """Apply a step to the schemas directly inside a schema."""

    def change(value: Any) -> Any:
        if isinstance(value, list):
            return [change(item) for item in value]
        return step(value) if isinstance(value, dict) else value

    changed = {key: change(schema[key]) for key in _NESTED if key in schema}
    for key in _MAPPINGS:
        if isinstance(schema.get(key), dict):
            changed[key] = {name: change(inner) for name, inner in schema[key].items()}
    return schema | changed


def change_all(step: Step, schema: Schema) -> Schema:
    """Apply a step to a schema and to every schema in it."""
    return step(change_children(partial(change_all, step), schema))


def properties_of(schema: Schema) -> dict[str, Schema]:
    given = schema.get("properties")
    return {name: inner for name, inner in given.items() if isinstance(inner, dict)} if isinstance(given, dict) else {}


def required_of(schema: Schema) -> list[Any]:
    required = schema.get("required")
    return required if isinstance(required, list) else []


def change_parameters(step: Step, schema: Schema) -> Schema:
    """Apply a step to each property of the outermost object."""
    return schema | {"properties": {name: step(inner) for name, inner in properties_of(schema).items()}}


def inline_definitions(schema: Schema) -> Schema:
    """Write each definition where it is used. One that holds itself stays a definition."""
    definitions = schema.get("$defs", {})
    left, is_still_used = _MAX_INLINED, False

    def inline(inner: Schema, around: tuple[str, ...] = ()) -> Schema:
        nonlocal left, is_still_used
        name = _referred_name(inner)
        if name in definitions and (name in around or left <= 0):
            is_still_used = True
        elif name in definitions:
            left -= 1
            inner, around = definitions[name] | without(inner, "$ref"), (*around, name)
        return change_children(partial(inline, around=around), inner)

    inlined = inline(without(schema, "$defs"))
    return inlined | {"$defs": definitions} if is_still_used else inlined


def inline_parameters(schema: Schema) -> Schema:
    """Write out the definition of a parameter's own type. Those that are used further down stay definitions."""
    inlined = without(change_parameters(partial(_resolve, schema), schema), "$defs")
    used: dict[str, Schema] = {}
    waiting = [inlined]

    def note(inner: Schema) -> Schema:
        if (name := _referred_name(inner)) in schema.get("$defs", {}) and name not in used:
            used[name] = schema["$defs"][name]
            waiting.append(used[name])
        return inner

    for each in waiting:
        change_all(note, each)
    return inlined | {"$defs": used} if used else inlined


def _referred_name(schema: Schema) -> str:
    return str(schema.get("$ref", "")).removeprefix("#/$defs/")


def _resolve(root: Schema, inner: Schema) -> Schema:
    definition = root.get("$defs", {}).get(_referred_name(inner))
    return inner if definition is None else definition | without(inner, "$ref")


def drop_titles(schema: Schema) -> Schema:
    return change_all(lambda inner: without(inner, "title"), schema)


def drop_field_titles(schema: Schema) -> Schema:
    """Only models keep theirs."""
    return change_all(lambda inner: drop_parameter_titles(inner) if "properties" in inner else inner, schema)


def drop_parameter_titles(schema: Schema) -> Schema:
    """Nested models keep theirs."""
    return change_parameters(lambda inner: inner if "properties" in inner else without(inner, "title"), schema)


def drop_defaults(schema: Schema) -> Schema:
    return change_all(lambda inner: without(inner, "default"), schema)


def drop_parameter_defaults(schema: Schema) -> Schema:
    return change_parameters(lambda inner: without(inner, "default"), schema)


def drop_invalid_null_defaults(schema: Schema) -> Schema:
    """As of `name: str = None`."""

    def drop(inner: Schema) -> Schema:
        return without(inner, "default") if "type" in inner and inner.get("default", "") is None else inner

    return change_parameters(drop, schema)


def drop_heading(schema: Schema) -> Schema:
    return without(schema, "title", "description")


def drop_description(schema: Schema) -> Schema:
    return without(schema, "description")


def drop_null_options(schema: Schema) -> Schema:
    """Write an optional parameter as its type alone."""

    def drop(inner: Schema) -> Schema:
        options = inner.get("anyOf", ())
        return options[0] | without(inner, "anyOf") if options[1:] == [NULL] else inner

    return change_parameters(drop, schema)


def mark_nullable(schema: Schema) -> Schema:
    """Say `nullable` of each parameter that may be left out."""
    required = required_of(schema)
    marked = {name: inner | {"nullable": True} for name, inner in properties_of(schema).items() if name not in required}
    return schema | {"properties": properties_of(schema) | marked}


def describe_parameters(schema: Schema) -> Schema:
    """Give each parameter that has no description its own name for one."""
    described = {name: {"description": f"Parameter {name}"} | inner for name, inner in properties_of(schema).items()}
    return schema | {"properties": described}


def drop_if_empty(schema: Schema) -> Schema:
    return schema if properties_of(schema) else {}


def close_root(schema: Schema) -> Schema:
    return {"additionalProperties": False} | schema


def close_objects(schema: Schema) -> Schema:
    return change_all(lambda inner: close_root(inner) if "properties" in inner else inner, schema)


def make_strict(schema: Schema) -> Schema:
    """OpenAI's strict mode: closed objects, with every property required, and no default of null."""

    def tighten(inner: Schema) -> Schema:
        if inner.get("default", "") is None:
            inner = without(inner, "default")
        return inner | {"required": list(properties_of(inner))} if "properties" in inner else inner

    strict = change_all(tighten, close_objects(schema))
    # A reference may have nothing beside it.
    return change_all(lambda inner: _resolve(strict, inner) if len(inner) > 1 else inner, strict)


def simplify_for_gemini(schema: Schema) -> Schema:
    """Gemini's own dialect: `nullable` for an option of null, no `additionalProperties`, no `$schema`."""

    def simplify(inner: Schema) -> Schema:
        options = inner.get("anyOf", ())
        if options[1:] == [NULL]:
            inner = options[0] | without(inner, "anyOf") | {"nullable": True}
        return without(inner, "$schema", "additionalProperties")

    return change_all(simplify, schema)


def drop_constraints(schema: Schema) -> Schema:
    return change_all(lambda inner: without(inner, "pattern", *_CONSTRAINTS), schema)


def make_optional_nullable(schema: Schema) -> Schema:
    """Require every property, and let those that were optional be null."""

    def widen(inner: Schema) -> Schema:
        required, properties = required_of(inner), properties_of(inner)
        for name, own in properties.items():
            if name not in required and "anyOf" not in own and not isinstance(own.get("type"), list):
                beside = {key: own[key] for key in ("description", "default") if key in own}
                properties[name] = beside | {"anyOf": [own, NULL]}
        return inner | {"properties": properties, "required": list(properties)} if properties else inner

    return change_all(widen, schema)


def describe_constraints(schema: Schema) -> Schema:
    """Move bounds and formats into the description."""

    def describe(inner: Schema) -> Schema:
        given = {key: inner[key] for key in _CONSTRAINTS if inner.get(key) not in (None, SAFE_INTEGER, -SAFE_INTEGER)}
        plain = without(inner, *_CONSTRAINTS, *(["pattern"] if "format" in given else []))
        if not given:
            return plain
        sentence = ", ".join(f"{_CONSTRAINTS[key]} {value}" for key, value in given.items())
        return plain | {"description": f"{inner.get('description', '')}\nconstraints: {sentence}".lstrip()}

    return change_all(describe, schema)


def name_draft_7(schema: Schema) -> Schema:
    return {"$schema": "http://json-schema.org/draft-07/schema#"} | schema


def name_draft_2020(schema: Schema) -> Schema:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
