"""Recognises text that is sure to differ each time that a prompt is built: the time to the second, or a random id."""

import re

from tree_sitter import Node

from promptlint.apps.evaluate.values import Record, Value, as_string, origin
from promptlint.apps.languages import forms
from promptlint.apps.languages.source import Source, encloses
from promptlint.apps.text import GAP, Text, shows_seconds
from promptlint.model import ChangingText

# A call's last name, with the libraries that it must come from.
_LIBRARY_CALLS = {
    "now": ("datetime", "django.utils.timezone"),
    "utcnow": ("datetime",),
    "time": ("time",),
    "time_ns": ("time",),
    "ctime": ("time",),
    "uuid1": ("uuid",),
    "uuid4": ("uuid",),
    "token_hex": ("secrets",),
    "token_urlsafe": ("secrets",),
    "randomUUID": ("crypto", "node:crypto"),
    "nanoid": ("nanoid",),
    "v4": ("uuid",),
    "Now": ("time",),
}
_BUILT_IN_CALLS = ("new Date()", "Date.now()", "Math.random()", "crypto.randomUUID()")  # JavaScript's need no import
_KEEP_THE_SECONDS = (
    "String",
    "UTC",
    "astimezone",
    "getTime",
    "isoformat",
    "timestamp",
    "toISOString",
    "toLocaleString",
    "toString",
    "toUTCString",
)
_LOOP = re.compile(r"^\s*(?:async )?(?:for|while)\b", re.MULTILINE)


def mark_changing_call(source: Source, node: Node, call: Record, result: Value) -> Value:
    """Return what a call gives. If it reads a clock or makes an id, that is a gap which says so."""
    if isinstance(result, Text) and result.changing and _runs_once(source, node):
        return Text(result.runs, missing=result.missing)
    if not _is_changing(node, call) or _runs_once(source, node):
        return result
    written = "new Date()" if call.callee == "Date" else f"{call.callee}()"
    return Text(partial=True, changing=ChangingText(source.path, call.place.line, written, offset=0))


def apply_method(changing: Text, method: Record) -> Text:
    """Return what a method makes of a clock or an id. A date, or a part that is cut out, may stay the same."""
    if method.callee in ("strftime", "Format"):
        keeps_changing = shows_seconds(as_string(method.argument(0)))
    else:
        keeps_changing = method.callee in _KEEP_THE_SECONDS and not method.arguments[1:] and not method.fields
    return changing if keeps_changing else GAP


def _is_changing(node: Node, call: Record) -> bool:
    if call.callee in ("Date", "now", "random", "randomUUID") and forms.source(node) in _BUILT_IN_CALLS:
        return True
    libraries = _LIBRARY_CALLS.get(call.callee, ())
    return any(origin(call).startswith(f"{library}.") for library in libraries)


def _runs_once(source: Source, node: Node) -> bool:
    """Whether many requests may share one result: it is worked out at start-up, or before a loop."""
    function = next((up for up in reversed(source.ancestors(node)) if source.is_function(up)), None)
    if function is None or not encloses(source.language.body(function), node):
        return True
    if source.is_holder(function) and source.name(function) in ("main", *source.language.constructor_names):
        return True
    return bool(_LOOP.search(source.data[node.end_byte : function.end_byte].decode(errors="replace")))
