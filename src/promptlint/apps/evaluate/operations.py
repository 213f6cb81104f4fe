"""The operators, string methods and file functions that prompts are built with, in any language."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from promptlint.apps import suffixes, words
from promptlint.apps.evaluate import templates
from promptlint.apps.evaluate.values import (
    UNKNOWN,
    Choice,
    Class,
    Function,
    Items,
    Lazy,
    Module,
    Record,
    Unknown,
    Value,
    as_string,
    as_text,
    either,
    elements,
    known,
    largest_option,
    options,
)
from promptlint.apps.languages.base import Language
from promptlint.apps.limits import MAX_TEXT_CHARACTERS
from promptlint.apps.text import GAP, Place, Text, joined, separated, unplaced

_UNCHANGED = {"resolve", "absolute", "toString", "decode", "read", "text", "lower", "upper", "encode", "normalize"}
_PASSED_THROUGH = {
    "str",
    "String",
    "abspath",
    "realpath",
    "fileURLToPath",
    "list",
    "tuple",
    "freeze",
    "raw",
    "Template",
}
_DEDENTS = {"cleandoc", "stripIndent", "stripIndents", "outdent", "codeBlock"}
_READS = {"open", "readFileSync", "readFile", "readTextFile", "readTextFileSync", "read_text", "file"}
_PARSES = {"load", "loads", "safe_load", "parse"}


class FileReader(Protocol):
    """Reads the files that code opens."""

    def read(self, reader: str, path: Text) -> Value: ...
    def document(self, path: str) -> Value: ...


def binary(operator: str, operands: Sequence[Value], place: Place) -> Value:
    first = largest_option(operands[0])
    if operator == "+":
        return added(operands)
    if operator == "*" and isinstance(first, Text) and isinstance(times := largest_option(operands[1]), int):
        return _repeated(first, times)
    if operator == "/":
        return _path(operands)
    if operator == "|":
        return Record({}, place, "Union", [known(operand) for operand in operands])
    if operator == "%" and isinstance(first, Text):
        return templates.percent_formatted(first, operands[1])
    return UNKNOWN


def added(operands: Sequence[Value]) -> Value:
    chosen = [largest_option(operand) for operand in operands]
    if any(isinstance(operand, Items) for operand in chosen):
        once = {id(each): each for each in chosen}.values()  # an unknown key may have picked one list again
        return Items([item for each in once for item in (each.items if isinstance(each, Items) else [Unknown])])
    return joined(map(as_text, operands)) if any(isinstance(operand, Text) for operand in chosen) else UNKNOWN


def member(owner: Value, name: str) -> Value:
    found: Value = Unknown(name)
    if isinstance(owner, Choice):
        return either(member(option, name) for option in owner.options)
    if isinstance(owner, Text):
        return _parent(owner) if name == "parent" else owner if name in ("value", "pathname") else found
    if isinstance(owner, Record) and name in owner.fields:
        return owner.get(name)
    if isinstance(owner, Record) and owner.callee and name == "shape":
        return owner
    if isinstance(owner, Class | Function) and name in ("__doc__", "__name__"):
        return owner.doc() if name == "__doc__" else unplaced(owner.place.name)
    if isinstance(definition := owner.target() if isinstance(owner, Record) else owner, Class | Module):
        found = default_of(definition.attribute(name))
    return found.call((), {}) if isinstance(found, Function) and found.is_getter else found


def index(owner: Value, keys: Sequence[Lazy], name: str, place: Place) -> Value:
    """An element or, where the owner is unknown, a generic type such as `list[str]`."""
    chosen = largest_option(owner)
    if isinstance(chosen, Unknown | Class):
        return Record({}, place, name, keys)
    key = largest_option(keys[0]()) if keys else UNKNOWN
    if isinstance(chosen, Items) and isinstance(key, int) and -len(chosen.items) <= key < len(chosen.items):
        return chosen.items[key]()
    if isinstance(chosen, Record) and isinstance(key, Unknown):
        return either(field() for field in chosen.fields.values())
    return member(chosen, as_string(key))


def call(record: Record, reader: FileReader, language: Language) -> Value:
    """What a call returns. One that we cannot follow, such as a constructor, stands for itself."""
    name = record.callee
    if name in ("Path", "PurePath", "URL") and record.arguments:
        given = [argument() for argument in record.arguments]
        return _path([_parent(as_text(given[1])), given[0]] if name == "URL" and given[1:] else given)
    if name in _PASSED_THROUGH and record.arguments and not (name == "String" and record.fields):  # TypeBox has one
        return record.argument(0)
    is_constructor = language.capitalises_constructors and name.lstrip("_")[:1].isupper()
    if not name or is_constructor or words.makes_tool(name):
        return record
    receiver = record.receiver()
    if isinstance(largest_option(receiver), Text):
        return either(_text_method(text, record, reader) for text in options(receiver) if isinstance(text, Text))
    if isinstance(items := largest_option(receiver), Items):
        if name == "map":
            return mapped(items, record.argument(0))
        return _join(record.argument(0), items) if name == "join" else items if name == "filter" else UNKNOWN
    if isinstance(receiver, Record) and name == "get" and not receiver.callee:
        return either([index(receiver, record.arguments, name, record.place), record.argument(1)])
    if (found := _library_function(record, reader, language)) is not None:
        return found
    if isinstance(function := largest_option(record.target()), Function):
        result = function.call(record.arguments, record.fields)
        return record if isinstance(largest_option(result), Unknown) else result
    return record


def mapped(items: Value, function: Value) -> Value:
    chosen = largest_option(items)
    if not (isinstance(chosen, Items) and isinstance(function, Function)):
        return UNKNOWN
    return Items([partial(function.call, [item], {}) for item in chosen.items])


def default_of(value: Value) -> Value:
    """What an attribute holds, also where it is declared with pydantic's `Field` or a dataclass's `field`."""
    if isinstance(value, Record) and value.callee.lower() == "field":
        return value.argument(0) if value.arguments else value.get("default")
    return value


def cleaned(text: Text) -> Text:
    return text.dedented(spare_first_line=True).stripped()


def _library_function(record: Record, reader: FileReader, language: Language) -> Value:
    """None when the call is none of them."""
    name = record.callee
    if name == "dedent" or name in _DEDENTS:
        text = as_text(record.argument(0))
        return text.dedented() if name == "dedent" and not language.dedent_trims else cleaned(text)
    if name in ("getenv", "get") and len(record.arguments) == 2:
        return either([UNKNOWN, record.argument(1)])
    if name == "cast":
        return record.argument(1)
    joins_paths = name == "join" and len(record.arguments) > 1  # with one argument, it joins a list
    if joins_paths or (name in ("joinpath", "resolve") and record.arguments):
        return _path([argument() for argument in record.arguments])
    if name == "dirname":
        return _parent(as_text(record.argument(0)))
    is_loader = re.match(r"_?(?:load|read|get_?[tT]emplate|render)", name) is not None
    if name in _READS or is_loader or name in _PARSES:
        text = as_text(record.argument(0))
        whole = next((run.place.path for run in text.runs[:1] if run.place.offset < 0), "")
        if name in _PARSES and whole.endswith(suffixes.DATA_SUFFIXES):
            return reader.document(whole)
        if name in _READS or (
            text.value.endswith(suffixes.TEXT_SUFFIXES) and not isinstance(record.target(), Function)
        ):
            return reader.read(record.place.path, text)
    return None


def _text_method(text: Text, record: Record, reader: FileReader) -> Value:
    name = record.callee
    if name in ("strip", "lstrip", "rstrip", "trim", "trimStart", "trimEnd"):
        left, right = name not in ("rstrip", "trimEnd"), name not in ("lstrip", "trimStart")
        return text.stripped(as_string(record.argument(0)) or None, left=left, right=right)
    if name in ("format", "format_map"):
        return templates.formatted(text, record)
    if name == "sprintf":
        return templates.printf_formatted(text, record)
    if name in ("render", "substitute", "safe_substitute"):
        return templates.rendered(text, record)
    if name in ("replace", "replaceAll"):
        old, new = as_string(record.argument(0)), as_text(record.argument(1))
        return text.substitute(re.escape(old), lambda _: new) if old else joined([text, GAP])
    if name == "concat":
        return added([text, *(argument() for argument in record.arguments)])
    if name == "join":
        return _join(text, record.argument(0))
    return _path_method(text, record, reader)


def _path_method(text: Text, record: Record, reader: FileReader) -> Value:
    name = record.callee
    if name in ("joinpath", "with_name"):
        return _path([text if name == "joinpath" else _parent(text), *(argument() for argument in record.arguments)])
    if name in ("read_text", "open"):
        return reader.read(record.place.path, text)
    return text if name in _UNCHANGED else UNKNOWN


def _repeated(text: Text, times: int) -> Text:
    """Past the limit, only as much is built as it takes to be refused."""
    if not text.size:
        return text
    return Text([text.runs[0]._replace(value=text.value * min(times, MAX_TEXT_CHARACTERS // text.size + 1))])


def _join(separator: Value, items: Value) -> Text:
    if not isinstance(largest_option(items), Items):
        return GAP
    return separated(map(as_text, elements(items)), as_text(separator))


def _path(parts: Sequence[Value]) -> Value:
    """A path whose start is unknown is partial, and holds the parts that follow."""
    texts = [as_text(part) for part in parts]
    start = max((at for at, text in enumerate(texts) if text.partial), default=0)
    return separated(texts[start:], unplaced("/")) if texts[-1].size else UNKNOWN


def _parent(path: Text) -> Text:
    return path.slice(0, len(posixpath.dirname(path.value)))
