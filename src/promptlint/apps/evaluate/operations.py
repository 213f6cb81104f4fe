"""The operators, string methods and file functions that prompts are built with, in any language."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from promptlint.apps import suffixes, words
from promptlint.apps.evaluate import changing, templates
from promptlint.apps.evaluate.conditions import truth
from promptlint.apps.evaluate.guards import guard_like, guard_members, guarded_option
from promptlint.apps.evaluate.values import (
    SELF,
    UNKNOWN,
    UNSET,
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
    origin,
)
from promptlint.apps.languages.base import Language
from promptlint.apps.limits import MAX_TEXT_CHARACTERS
from promptlint.apps.text import GAP, Place, Text, joined, separated, unplaced

_UNCHANGED = {"resolve", "absolute", "toString", "decode", "read", "text", "lower", "upper", "encode", "normalize"}
_UNCHANGED |= {"toLowerCase", "toUpperCase"}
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
        # An unknown key may have picked one list again.
        once = map(guarded_option, dict(zip(map(id, chosen), operands, strict=True)).values())
        return Items([item for each in once for item in (each.items if isinstance(each, Items) else [Unknown])])
    return joined(map(as_text, operands)) if any(isinstance(operand, Text) for operand in chosen) else UNKNOWN


def member(owner: Value, name: str) -> Value:
    if isinstance(owner, Choice):
        return either((member(option, name) for option in owner.options), lambda: member(owner.usual(), name))
    if isinstance(owner, Text):
        return _parent(owner) if name == "parent" else owner if name in ("value", "pathname") else Unknown(name)
    if isinstance(owner, Record) and name in owner.fields:
        return owner.get(name)
    if isinstance(owner, Record) and owner.callee and name == "shape":
        return owner
    if isinstance(owner, Class | Function) and name in ("__doc__", "__name__"):
        return owner.doc() if name == "__doc__" else unplaced(owner.place.name)
    found = default_of(_attribute(owner, name))
    return found.call((), {SELF: known(owner)}) if isinstance(found, Function) and found.is_getter else found


def _attribute(owner: Value, name: str) -> Value:
    if isinstance(owner, Class | Module):
        return owner.attribute(name)
    if isinstance(owner, Record) and isinstance(made := owner.target(), Class):
        return made.attribute_of(owner, name)
    return UNSET if owner == Unknown("env") else Unknown(name, origin(owner))  # process.env


def index(owner: Value, keys: Sequence[Lazy], name: str, place: Place) -> Value:
    """An element or, where the owner is unknown, a generic type such as `list[str]`."""
    chosen = largest_option(owner)
    if isinstance(chosen, Unknown | Class | Text):
        return Record({}, place, name, keys, target=known(chosen))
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
    if _passes_through(record):
        return as_list(record.argument(0)) if name in ("list", "tuple") else record.argument(0)
    is_constructor = language.capitalises_constructors and name.lstrip("_")[:1].isupper()
    if not name or is_constructor or words.makes_tool(name):
        return record
    receiver = record.receiver()
    if receiver is UNSET:
        return UNSET
    if isinstance(largest_option(receiver), Text):
        return either(_text_method(text, record, reader) for text in options(receiver) if isinstance(text, Text))
    if isinstance(items := guarded_option(receiver), Items):
        return _list_method(items, record)
    found = _mapping_function(record, receiver)
    found = _library_function(record, reader, language) if found is None else found
    return _follow(record, receiver) if found is None else found


def mapped(items: Value, function: Value) -> Value:
    chosen = as_list(guarded_option(items))
    if not (isinstance(chosen, Items) and isinstance(function, Function)):
        return UNKNOWN
    return Items([guard_like(item, partial(function.call, [item], {})) for item in chosen.items])


def as_list(value: Value) -> Value:
    """What going through a value gives: the keys of a mapping, or the members of an enumeration."""
    if isinstance(value, Record) and not (value.callee or value.open) and value.fields:
        return Items([guard_like(field, known(unplaced(key))) for key, field in value.fields.items()])
    if isinstance(value, Class) and any("Enum" in base for base in value.base_names):
        return Items([field.default for field in value.fields if field.default])
    return value


def as_mapping(pairs: Value, place: Place) -> Value:
    """A mapping from a list of keys with their values."""
    chosen = largest_option(pairs)
    if not isinstance(chosen, Items):
        return UNKNOWN
    given = [pair.items for pair in map(largest_option, elements(chosen)) if isinstance(pair, Items) and pair.items[1:]]
    fields = {name: value for key, value, *_ in given if (name := as_string(key()))}
    return Record(fields, place, open=len(fields) < len(chosen.items))


def unpack(pattern: str, value: Lazy) -> dict[str, Lazy]:
    """What each name of `a`, `a, b`, `[a, b]` or `{a, b: c}` is given."""

    def element(at: int) -> Value:
        items = largest_option(value())
        return items.items[at]() if isinstance(items, Items) and at < len(items.items) else UNKNOWN

    def attribute(name: str) -> Value:
        return member(value(), name)

    parts = [re.findall(r"[\w$]+", part.partition("=")[0]) for part in pattern.split(",")]
    if pattern.startswith("{"):
        return {names[-1]: partial(attribute, names[0]) for names in parts if names}
    if parts[1:] or pattern.startswith(("[", "(")):
        return {names[0]: partial(element, at) for at, names in enumerate(parts) if names}
    return {pattern: value}


def entries(value: Value) -> dict[str, Lazy] | None:
    """What a mapping or a module holds, by name. None for anything else."""
    chosen = largest_option(value)
    if isinstance(chosen, Module) and (names := chosen.names()):
        return {name: partial(chosen.attribute, name) for name in names}
    return dict(chosen.fields) if isinstance(chosen, Record) and not chosen.callee else None


def default_of(value: Value) -> Value:
    """What an attribute holds, also where it is declared with pydantic's `Field` or a dataclass's `field`."""
    if not (isinstance(value, Record) and value.callee.lower() == "field"):
        return value
    if isinstance(factory := value.get("default_factory"), Function):
        return factory.call((), {})
    return value.argument(0) if value.arguments else value.get("default")


def cleaned(text: Text) -> Text:
    return text.dedented(spare_first_line=True).stripped()


def _passes_through(record: Record) -> bool:
    if record.callee not in _PASSED_THROUGH or not record.arguments or isinstance(record.target(), Function):
        return False
    # TypeBox has a `String`, and zod a `tuple`.
    return not (record.callee in ("String", "tuple") and (record.fields or origin(record.receiver())))


def _follow(record: Record, receiver: Value) -> Value:
    function = largest_option(record.target())
    if not isinstance(function, Function):
        return record
    is_method = isinstance(receiver, Class) or (isinstance(receiver, Record) and bool(receiver.callee))
    result = function.call(record.arguments, {**record.fields, SELF: known(receiver)} if is_method else record.fields)
    return record if isinstance(largest_option(result), Unknown) else result


def _list_method(items: Items, record: Record) -> Value:
    match record.callee:
        case "map":
            return mapped(items, record.argument(0))
        case "join":
            return _join(record.argument(0), items)
        case "concat":
            return added([items, *(argument() for argument in record.arguments)])
        case "filter" if isinstance(test := record.argument(0), Function):
            return guard_members(items, lambda item: truth(test.call([item], {})) is True)
        case "filter" | "copy" | "flat":
            return items
    return UNKNOWN


def _mapping_function(record: Record, receiver: Value) -> Value:
    """A method of a mapping, or one of JavaScript's `Object`. None when the call is neither."""
    name = record.callee
    if isinstance(receiver, Record) and name == "get" and not receiver.callee:
        return either([index(receiver, record.arguments, name, record.place), record.argument(1)])
    if name == "fromEntries":
        return as_mapping(record.argument(0), record.place)
    if name not in ("keys", "values", "items", "entries"):
        return None
    mapping = largest_option(record.argument(0) if record.arguments else receiver)
    if (found := entries(mapping)) is None:
        return None
    items = []
    for text, value in found.items():
        key = known(unplaced(text))
        items.append(
            value if name == "values" else guard_like(value, key if name == "keys" else known(Items([key, value])))
        )
    return Items([*items, Unknown] if isinstance(mapping, Record) and mapping.open else items)


def _library_function(record: Record, reader: FileReader, language: Language) -> Value:
    """None when the call is none of them."""
    name = record.callee
    if name == "dedent" or name in _DEDENTS:
        text = as_text(record.argument(0))
        return text.dedented() if name == "dedent" and not language.dedent_trims else cleaned(text)
    if name in ("getenv", "get"):
        return _setting(record)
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


def _setting(call: Record) -> Value:
    """What `os.getenv` or the `get` of an unknown mapping gives. None for any other `get`."""
    if len(call.arguments) == 2:
        return either([UNKNOWN, call.argument(1)], call.arguments[1])
    return UNSET if call.callee == "getenv" or getattr(call.receiver(), "name", "") == "environ" else None


def _text_method(text: Text, record: Record, reader: FileReader) -> Value:
    name = record.callee
    if text.changing and not text.size:
        return changing.apply_method(text, record)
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
