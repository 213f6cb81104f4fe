import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.advice.largest_parts import quote_opening
from promptlint.apps.waste import describe_waste
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Finding, Tool
from promptlint.scan import Scan

SEVERITY = "warning"
OPTIONS = {"max-tokens": 1000}
SOFT_LIMIT = True

_MAX_NAMED = 3


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    limit = options["max-tokens"]
    # A snapshot repeats the tools of the source that it was made from: report the source.
    tools = [(piece, context) for context in scan.contexts for piece in context.always if piece.tool]
    first_paths: dict[tuple[str, str], str] = {}
    for piece, context in sorted(tools, key=lambda pair: pair[0].path.endswith((".json", ".snap"))):
        if (
            piece.tool
            and not piece.unseen_tokens  # a framework's or a provider's own tool cannot be shortened
            and piece.body_tokens > limit
            and first_paths.setdefault(piece.tool[:2], piece.path) == piece.path
        ):
            cost = format_tokens(piece.body_tokens, piece.partial)
            yield Finding(
                piece.path,
                piece.line,
                f'tool "{piece.name}" costs {cost} tokens on every request, over the limit of {limit:,}',
                _explain_size(piece.tool, context) + describe_waste([piece], context),
                end_line=piece.end_line,
                tokens=piece.body_tokens,
                contexts=(context.name,),
                subject=piece.name,
            )


def _explain_size(tool: Tool, context: Context) -> str:
    """The largest part of the tool, with its share and what to do about it."""

    def size(value: Any) -> int:
        return context.count(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

    properties = tool.parameters.get("properties")
    parameters = properties if isinstance(properties, Mapping) else {}
    shared = {key: tool.parameters[key] for key in ("$defs", "definitions") if key in tool.parameters}
    description, schema = size(tool.description), size(tool.parameters)
    total = max(description + schema, 1)

    def describe(what: str, tokens: int, remedy: str) -> str:
        return f"{what} is {min(tokens / total, 1):.0%} of it: {remedy}"

    if description >= schema:
        remedy = "keep when to use the tool, and serve the rest from a help tool, a resource or a skill"
        return describe("the description", description, remedy + _locate_manual(tool.description, context))
    name, largest = max({**parameters, **shared}.items(), key=lambda item: size(item[1]), default=("", {}))
    values = max(_find_enums(largest), key=size, default=[])
    if size(values) * 3 > schema:
        remedy = "accept a string and answer a wrong one with the nearest values"
        return describe(f'the enum of "{name}" ({len(values):,} values)', size(values), remedy)
    if size(largest) * 3 > schema and (name in shared or '"properties"' in json.dumps(largest)):
        if name in shared and isinstance(largest, Mapping) and largest:
            name, largest = max(largest.items(), key=lambda item: size(item[1]))
        remedy = "drop its rare fields, or give it a tool of its own that can be deferred"
        return describe(f'the nested schema of "{name}"', size(largest), remedy)
    if size(largest) * 2 > schema:
        return describe(f'the description of "{name}"', size(largest), "shorten it")
    costliest = sorted(parameters, key=lambda name: -size(parameters[name]))[:_MAX_NAMED]
    remedy = f"drop rare ones, or split the tool; largest: {', '.join(costliest)}"
    return describe(f"the schema of its {len(parameters):,} parameters", schema, remedy)


def _locate_manual(description: str, context: Context) -> str:
    """Name the largest paragraph after the first, which says what the tool is for."""
    paragraphs = re.split(r"\n[ \t]*\n", description.strip())[1:]
    if not paragraphs:
        return ""
    largest = max(paragraphs, key=len)
    return f", starting with {quote_opening(largest)} ({context.count(largest):,} tokens)"


def _find_enums(schema: Any) -> Iterator[list[Any]]:
    if isinstance(schema, Mapping) and isinstance(schema.get("enum"), list):
        yield schema["enum"]
    elif isinstance(schema, Mapping | list):
        for inner in schema.values() if isinstance(schema, Mapping) else schema:
            yield from _find_enums(inner)
