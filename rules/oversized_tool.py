import json
from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.apps.waste import describe_waste
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Finding, Tool
from promptlint.scan import Scan

SEVERITY = "warning"
OPTIONS = {"max-tokens": 1000}
SOFT_LIMIT = True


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
        return describe(
            "the description", description, "keep when to use the tool, and move examples and manuals to a skill"
        )
    name, largest = max({**parameters, **shared}.items(), key=lambda item: size(item[1]), default=("", {}))
    values = max(_find_enums(largest), key=size, default=[])
    if size(values) * 3 > schema:
        remedy = "accept a string and answer a wrong one with the nearest values"
        return describe(f'the enum of "{name}" ({len(values):,} values)', size(values), remedy)
    if size(largest) * 3 > schema and (name in shared or '"properties"' in json.dumps(largest)):
        return describe(
            f'the nested schema of "{name}"', size(largest), "flatten it, or give it a deferred tool of its own"
        )
    if size(largest) * 2 > schema:
        return describe(f'the description of "{name}"', size(largest), "shorten it")
    return describe(f"the schema of its {len(parameters):,} parameters", schema, "drop rare ones, or split the tool")


def _find_enums(schema: Any) -> Iterator[list[Any]]:
    if isinstance(schema, Mapping) and isinstance(schema.get("enum"), list):
        yield schema["enum"]
    elif isinstance(schema, Mapping | list):
        for inner in schema.values() if isinstance(schema, Mapping) else schema:
            yield from _find_enums(inner)
