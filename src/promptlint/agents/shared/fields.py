"""What an agent demands of the values in its settings and in frontmatter. A key with no value is null."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from promptlint.model.issues import SkillFault, SkillProblem


class FieldType(NamedTuple):
    wanted: str  # completes "it must be ..."
    accepts: Callable[[Any], bool]


def is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_number(value: Any) -> bool:
    """The agents' YAML parsers also read `.5` and `1e-1` as numbers, which ours leaves as text."""
    return type(value) in (int, float) or re.fullmatch(r"\.\d+|\d+(?:\.\d*)?[eE][-+]?\d+", str(value)) is not None


def one_of(*values: str) -> FieldType:
    return FieldType(f"{', '.join(values[:-1])} or {values[-1]}", lambda value: value in values)


TEXT = FieldType("text", lambda value: isinstance(value, str))
FLAG = FieldType("an unquoted true or false", lambda value: isinstance(value, bool))
NUMBER = FieldType("a number", _is_number)
COUNT = FieldType("a whole number above 0", lambda value: type(value) in (int, float) and value > 0 and value % 1 == 0)
MAPPING = FieldType("a mapping of key: value lines", lambda value: isinstance(value, dict))
LIST_OF_TEXT = FieldType("a list of names, such as [a, b]", is_list_of_text)
TEXT_OR_LIST = FieldType("text or a list of text", lambda value: isinstance(value, str) or is_list_of_text(value))


def find_wrong_keys(data: Mapping[str, Any], fields: Mapping[str, FieldType]) -> list[str]:
    return [key for key, field in fields.items() if key in data and not field.accepts(data[key])]


def check_fields(data: Mapping[str, Any], fields: Mapping[str, FieldType]) -> SkillFault | None:
    """The fault of the first field that is there and has a wrong value."""
    for key in find_wrong_keys(data, fields):
        if fields[key] is TEXT and data[key] is not None:
            return SkillFault(SkillProblem.NOT_TEXT, key)
        return SkillFault(SkillProblem.WRONG_VALUE, key, (fields[key].wanted,))
    return None
