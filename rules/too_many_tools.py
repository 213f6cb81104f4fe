import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from promptlint.apps.waste import describe_waste
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Finding, Piece
from promptlint.scan import Scan

SEVERITY = "warning"
EXPLAINS_TOTALS = True
OPTIONS = {"max-tokens": 10_000, "max-tools": 50}

_FOR_APPS = "set defer_loading on those that few requests need, so that the model finds them by tool search"
# Without a model it is most often an MCP server, which cannot defer its own tools.
_FOR_ANY = "have the client set defer_loading, or offer the tools in sets that users turn on"
_MAX_SETS = 3  # that are named
_SMALLEST_SET = 3  # tools


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    reported: dict[str, Finding] = {}  # by the name of each tool that is written in source code
    for context in sorted(scan.contexts, key=_is_snapshot):
        tools = [piece for piece in context.always if piece.tool]
        tokens = sum(tool.tokens for tool in tools)
        if tokens > options["max-tokens"]:
            limit = f"{options['max-tokens']:,} tokens"
        elif len(tools) > options["max-tools"]:
            limit = f"{options['max-tools']:,} tools"
        else:
            continue
        cost = format_tokens(tokens, any(tool.partial for tool in tools))
        largest = sorted(tools, key=lambda tool: -tool.body_tokens)[:3]
        first = next((tool for tool in tools if not scan.scope.config.exclude.matches(tool.path)), tools[0])
        finding = Finding(
            first.path,
            first.line,
            f"{len(tools):,} {'tools cost' if tools[1:] else 'tool costs'} {cost} tokens on every request,"
            f" over the limit of {limit}",
            f"{_FOR_APPS if context.model else _FOR_ANY}{_suggest_sets(tools)};"
            f" largest: {', '.join(f'{tool.name} {tool.body_tokens:,}' for tool in largest)}"
            + describe_waste(tools, context),
            tokens=tokens,
            contexts=(context.name,),
            subject=context.name,
        )
        sources = [reported[tool.name] for tool in tools if tool.name in reported]
        if not _is_snapshot(context):
            reported |= {tool.name: finding for tool in tools}
        elif len(sources) * 2 > len(tools):  # a snapshot has the same cause as its source, and merges with it
            finding = replace(finding, path=sources[0].path, line=sources[0].line, subject=sources[0].subject)
        yield finding


def _suggest_sets(tools: list[Piece]) -> str:
    """Name the costliest groups of tools that share a file or, failing that, a folder."""
    for place_of in (str, posixpath.dirname):
        groups: dict[str, list[Piece]] = {}
        for tool in tools:
            groups.setdefault(place_of(tool.path), []).append(tool)
        sets = [(sum(tool.body_tokens for tool in group), len(group), place) for place, group in groups.items()]
        sets = sorted((each for each in sets if each[1] >= _SMALLEST_SET and each[2]), reverse=True)
        if len(sets) > 1:
            named = (f"the {count} in {place} ({tokens:,} tokens)" for tokens, count, place in sets[:_MAX_SETS])
            return f", such as {', '.join(named)}"
    return ""


def _is_snapshot(context: Context) -> bool:
    return context.kind == "app" and all(piece.path.endswith((".json", ".snap")) for piece in context.pieces)
