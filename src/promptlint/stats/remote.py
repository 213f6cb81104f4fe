"""Fits a request's items to what Anthropic's API counts, in a few calls."""

from collections.abc import Sequence
from typing import Any

from promptlint.errors import PromptlintError
from promptlint.stats.edits import COMPACT, COMPACT_BETA
from promptlint.stats.items import Item
from promptlint.stats.request import Request
from promptlint.tokens.additions import is_dated
from promptlint.tokens.api import ApiTokenizer
from promptlint.tokens.apportion import apportion
from promptlint.tokens.tools import read_tools

_COUNTED = ("system", "messages", "tool_choice", "thinking", "output_config", "output_format", "mcp_servers")
_HISTORY = "history"  # the group of every item that is not in a prompt or the tools
_CLIENT_TOOLS = ("bash", "browser", "computer", "memory", "text_editor")  # Anthropic's own, but run by the caller


def fit_to_api(request: Request, items: Sequence[Item], api: ApiTokenizer) -> tuple[list[Item], list[str]]:
    """Scale estimated items to the API's counts. Also returns notes on server tools, which the API refuses to count."""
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
    """Scale each group of items to its count from the API. Within a group, items keep their proportions."""
    total, group_totals = _count_groups(request, api)
    groups: dict[str, list[Item]] = {}
    for item in items:
        key = "tools" if item.where.startswith("tools") else item.where
        if key not in group_totals:
            key = _HISTORY
        groups.setdefault(key, []).append(item)

    fitted = []
    scaled_totals = apportion(total, [group_totals[key] for key in groups])
    for group, group_total in zip(groups.values(), scaled_totals, strict=True):
        shares = apportion(group_total, [item.tokens for item in group])
        fitted += [item._replace(tokens=share) for item, share in zip(group, shares, strict=True)]
    return fitted


def _count_groups(request: Request, api: ApiTokenizer) -> tuple[int, dict[str, int]]:
    """Ask the API for the total, and for each prompt and the tools. The history gets the remainder."""
    body, betas = _build_body(request)
    totals = {}
    for prompt in request.prompts:
        totals[prompt.message.where] = api.count("\n".join(block.text for block in prompt.message.blocks))
    if request.tools:
        tool_fields: dict[str, Any] = {key: body[key] for key in ("tools", "tool_choice") if key in body}
        totals["tools"] = api.count_added(tool_fields, betas)
    fixed = sum(totals.values())
    total = api.count_request(body, betas) if request.messages else fixed
    totals[_HISTORY] = max(0, total - fixed)
    return total, totals


def _build_body(request: Request) -> tuple[dict[str, Any], Sequence[str]]:
    """Return the body to send to count_tokens, and the betas that it needs."""
    body = {key: request.body[key] for key in _COUNTED if request.body.get(key)}
    if request.tools:
        body["tools"] = []
        for tool in request.tools:
            body["tools"] += _convert_tool(tool)
    betas = request.betas or ()
    # Compaction blocks need their edit. The other edits are left out, since they would lower the count.
    if any(edit.type == COMPACT for edit in request.edits):
        body["context_management"] = {"edits": [{"type": COMPACT}]}
        betas = betas or [COMPACT_BETA]  # a saved body lacks the header that was sent with it
    return body, betas


def _convert_tool(value: Any) -> list[Any]:
    if _is_server_tool(value):  # an empty placeholder keeps the tool preamble, and what `tool_choice` names
        return [{"name": value.get("name") or value["type"], "input_schema": {"type": "object"}}]
    if "input_schema" in value or is_dated(value.get("type") or "") or value.get("type") == "mcp_toolset":
        return [value]
    return [
        {"name": tool.name, "description": tool.description, "input_schema": {"type": "object", **tool.parameters}}
        for tool, deferred in read_tools(value, certain=True)
        if not deferred
    ]
