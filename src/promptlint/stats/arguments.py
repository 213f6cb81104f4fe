"""Turns what people pass to the providers' SDKs into the JSON that the SDKs would send."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any

from promptlint.errors import PromptlintError


def convert_argument(value: Any, name: str) -> Any:
    try:
        return _to_json_value(value)
    except RecursionError:
        raise PromptlintError(f"{name} is nested too deeply, or holds itself") from None


def _to_json_value(value: Any) -> Any:
    if isinstance(value, (str, int, float)) or value is None:
        return value
    if isinstance(value, (dict, Mapping)):  # the first is much the faster to test
        return {key: _to_json_value(inner) for key, inner in value.items()}
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if callable(value):
        return value
    if hasattr(value, "model_dump"):
        return _to_json_value(value.model_dump(exclude_none=True))
    if isinstance(value, Iterable):
        return [_to_json_value(inner) for inner in value]
    return _to_json_value(vars(value)) if hasattr(value, "__dict__") else value
