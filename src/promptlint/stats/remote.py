"""Fits a request's items to what Anthropic's API counts, in a few calls."""

from collections.abc import Sequence
from typing import Any

from promptlint.errors import PromptlintError
from promptlint.stats.edits import COMPACT, COMPACT_BETA
from promptlint.stats.framing import is_dated
from promptlint.stats.items import Item
from promptlint.stats.request import Request
from promptlint.tokens.api import ApiTokenizer
from promptlint.tokens.apportion import apportion
from promptlint.tokens.tools import read_tools

_COUNTED = ("system", "messages", "tool_choice", "thinking", "output_config", "output_format", "mcp_servers")
_CLIENT_TOOLS = ("bash", "browser", "computer", "memory", "text_editor")  # Anthropic's own, but run by the caller


def fit_to_api(request: Request, items: Sequence[Item], api: ApiTokenizer) -> tuple[list[Item], list[str]]:
    """The items, and notes on those that keep their estimate: the API refuses to count server tools."""
    if request.api not in ("messages", "converse", None):
        raise PromptlintError("the api tokenizer counts only Anthropic Messages requests: use --tokenizer exact")
    server_tools = {f"tools[{at}]": tool["type"] for at, tool in enumerate(request.tools) if _is_server_tool(tool)}
    estimated = {item.where: item for item in items if item.where in server_tools}
    notes = [
        f"{'estimated' if where in estimated else 'not counted'}: the server tool `{kind}`, which count_tokens refuses"
        for where, kind in server_tools.items()
    ]
    fitted = _fit(request, [item for item in items if item.where not in server_tools], api)
    return [*fitted, *estimated.values()], notes


def _is_server_tool(tool: Any) -> bool:
    kind = tool.get("type") or ""
    return is_dated(kind) and not kind.startswith(_CLIENT_TOOLS)


def _fit(request: Request, items: Sequence[Item], api: ApiTokenizer) -> list[Item]:
    """The total, the tools and each prompt come from the API. The items within them keep their proportions."""
    tools = {"tools": [found for value in request.tools for found in _for_anthropic(value)]} if request.tools else {}
    body = {key: request.body[key] for key in _COUNTED if request.body.get(key)} | tools
    betas = request.betas or ()
    if any(edit.type == COMPACT for edit in request.edits):  # its blocks need it; the other edits would lower the count
        body["context_management"] = {"edits": [{"type": COMPACT}]}
        betas = betas or [COMPACT_BETA]  # a saved body lacks the header that was sent with it

    totals = {
        prompt.message.where: api.count("\n".join(block.text for block in prompt.message.blocks))
        for prompt in request.prompts
    }
    if tools:
        choice = {"tool_choice": body["tool_choice"]} if "tool_choice" in body else {}
        totals["tools"] = api.count_added(tools | choice, betas)
    whole = api.count_request(body, betas) if request.messages else sum(totals.values())
    totals[""] = max(0, whole - sum(totals.values()))

    groups: dict[str, list[Item]] = {}
    for item in items:
        key = "tools" if item.where.startswith("tools") else item.where
        groups.setdefault(key if key in totals else "", []).append(item)
    fitted = []
    for group, total in zip(groups.values(), apportion(whole, [totals[key] for key in groups]), strict=True):
        shares = apportion(total, [item.tokens for item in group])
        fitted += [item._replace(tokens=share) for item, share in zip(group, shares, strict=True)]
    return fitted


def _for_anthropic(value: Any) -> list[Any]:
    if _is_server_tool(value):  # an empty stand-in keeps the tool preamble, and what `tool_choice` names
        return [{"name": value.get("name") or value["type"], "input_schema": {"type": "object"}}]
    if "input_schema" in value or is_dated(value.get("type") or "") or value.get("type") == "mcp_toolset":
        return [value]
    return [
        {"name": tool.name, "description": tool.description, "input_schema": {"type": "object", **tool.parameters}}
        for tool, deferred in read_tools(value, certain=True)
        if not deferred
    ]
