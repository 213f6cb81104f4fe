"""Reads typed values from JSON of unknown shape. `where` is a value's path, which errors name. null reads as empty."""

from collections.abc import Mapping, Sequence
from typing import Any

from promptlint.errors import PromptlintError

Json = Mapping[str, Any]

_NAMES = {
    str: "a string",
    dict: "an object",
    list: "a list",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}


def mismatch(where: str, expected: str, value: Any) -> PromptlintError:
    return PromptlintError(f"{where} must be {expected}, not {_NAMES.get(type(value), type(value).__name__)}")


def as_object(value: Any, where: str) -> Json:
    """An object; null is an empty one."""
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    raise mismatch(where, "an object", value)


def as_list(value: Any, where: str) -> Sequence[Any]:
    if isinstance(value, list):
        return value
    if value is None:
        return ()
    raise mismatch(where, "a list", value)


def as_list_or_object(value: Any, where: str) -> Sequence[Any]:
    """Read a list. A single object counts as a list of one, as it does for Gemini."""
    return [value] if isinstance(value, dict) else as_list(value, where)


def as_text(value: Any, where: str) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    raise mismatch(where, "a string", value)


def as_count(value: Any, where: str) -> int | None:
    if value is None:
        return None
    if type(value) in (int, float) and 0 <= value < 2**53 and value == int(value):
        return int(value)
    raise PromptlintError(f"{where} must be a whole number that is not negative")


def get_first(value: Json, *keys: str) -> Any:
    """The value of whichever key is set: providers differ in their names, and Gemini takes two spellings of each."""
    for key in keys:
        if value.get(key) is not None:
            return value[key]
    return None


def text_of(value: Json, where: str, *keys: str) -> str:
    """The string under whichever key is set, or an empty one."""
    for key in keys:
        found = value.get(key)
        if found is not None:
            return found if type(found) is str else as_text(found, f"{where}.{key}")
    return ""
