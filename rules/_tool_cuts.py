"""Finds the parts of a tool's definition that can go, with no loss to a model that chooses and calls the tool."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from promptlint.advice.largest_parts import quote_opening
from promptlint.apps.recognize.schemas.dialects import properties_of
from promptlint.model import Context, Tool

MIN_ENUM_VALUES = 50  # a model chooses better from a shorter list than it guesses
MIN_REPEATED_PARAMETERS = 3

# A line that starts a section: "## Usage", "**Usage**", "── USAGE ──" or "Usage:".
_TITLE = r"(?m)^[ \t]*+(?:(?:#+ |[─━=]{2}).{1,120}|\*\*.{1,60}\*\*:?|\w[^\n.]{0,60}[:\uff1a]) *$"
_REFERENCE_TITLE = r"(?i)\W*+(?:\w+ ){0,2}(?:examples?|syntax|reference|cheat ?sheet|示例)\b(?!.*\bwhen\b)"
_RESULT_TITLE = r"(?i)\W*+(?:returns|raises|yields)\W*$"
_PARAMETER_ENTRY = r"(?m)^[ \t]*+(?:[-*] )?[`*]{0,2}(\w+)[`*]{0,2}(?: \([^)\n]{0,80}\))?(?::| [-—]) .*"


class Cut(NamedTuple):
    tokens: int
    advice: str


def find_cuts(tool: Tool, context: Context) -> list[Cut]:
    """The largest first."""
    schemas = list(_walk(tool.parameters))
    described = [text for schema in schemas if isinstance(text := schema.get("description"), str)]
    cuts = [
        *_cut_reference([tool.description, *dict.fromkeys(described)], context),
        *_cut_result(tool.description, context),
        *_cut_parameter_list(tool, context),
        *_cut_repeated_texts(described, context),
        *_cut_enums(tool, context),
    ]
    return sorted(cuts, reverse=True)


def _cut_reference(texts: list[str], context: Context) -> Iterator[Cut]:
    """Examples and syntax help with a call, but not with the choice of the tool."""
    sections = (section for text in texts for section in _split_sections(text) if re.match(_TITLE, section))
    found = [section for section in sections if re.match(_REFERENCE_TITLE, section.lstrip().partition("\n")[0])]
    if found:
        tokens, largest = context.count("".join(found)), quote_opening(max(found, key=len).lstrip("─━= \t"))
        what = f"{len(found):,} examples or references, such as {largest}, take" if found[1:] else f"{largest} takes"
        remedy = "serve that from a resource or a help tool, or in the error for a wrong call"
        yield Cut(tokens, f"{what} {tokens:,} tokens: {remedy}")


def _cut_result(description: str, context: Context) -> Iterator[Cut]:
    found = [section for section in _split_sections(description) if re.match(_RESULT_TITLE, section.partition("\n")[0])]
    if found:
        tokens = context.count("".join(found))
        yield Cut(tokens, f"{quote_opening(found[0])} takes {tokens:,} tokens: drop it, as the model sees the result")


def _cut_parameter_list(tool: Tool, context: Context) -> Iterator[Cut]:
    described = {name for name, schema in properties_of(dict(tool.parameters)).items() if schema.get("description")}
    entries = {entry[1]: entry[0] for entry in re.finditer(_PARAMETER_ENTRY, tool.description) if entry[1] in described}
    if len(entries) >= MIN_REPEATED_PARAMETERS:
        tokens = context.count("\n".join(entries.values()))
        what = f"the description lists {len(entries):,} parameters that the schema describes too"
        yield Cut(tokens, f"{what}: drop that list ({tokens:,} tokens)")


def _cut_repeated_texts(described: list[str], context: Context) -> Iterator[Cut]:
    repeats = {text: (times - 1) * context.count(text) for text, times in Counter(described).items() if times > 1}
    if repeats:
        tokens, largest = sum(repeats.values()), quote_opening(max(repeats, key=repeats.__getitem__))
        what = f"the schema repeats descriptions, such as {largest}, for {tokens:,} tokens"
        yield Cut(tokens, f"{what}: write each once, or share the fields through `$defs`")


def _cut_enums(tool: Tool, context: Context) -> Iterator[Cut]:
    for name, parameter in properties_of(dict(tool.parameters)).items():
        for values in (schema.get("enum") for schema in _walk(parameter)):
            if isinstance(values, list) and len(values) >= MIN_ENUM_VALUES:
                tokens = context.count(json.dumps(values, ensure_ascii=False))
                what = f'the enum of "{name}" ({len(values):,} values) takes {tokens:,} tokens'
                yield Cut(tokens, f"{what}: accept a string, and answer a wrong one with the nearest values")


def _split_sections(text: str) -> list[str]:
    starts = [0, *(title.start() for title in re.finditer(_TITLE, text))]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _walk(schema: Any) -> Iterator[Mapping[str, Any]]:
    """Every mapping in a schema, itself included."""
    if isinstance(schema, Mapping):
        yield schema
    if isinstance(schema, Mapping | list):
        for inner in schema.values() if isinstance(schema, Mapping) else schema:
            yield from _walk(inner)
