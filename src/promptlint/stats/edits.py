"""Anthropic's context editing: reads a request's edits, and works out what they clear.

https://platform.claude.com/docs/en/build-with-claude/context-editing
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from promptlint.stats.items import Item
from promptlint.stats.shapes import as_count, as_list, as_object, as_text, text_of

CLEAR_THINKING = "clear_thinking_20251015"
CLEAR_TOOL_USES = "clear_tool_uses_20250919"
COMPACT = "compact_20260112"
CLEARING_BETA = "context-management-2025-06-27"
COMPACT_BETA = "compact-2026-01-12"

_DEFAULT_TRIGGERS = {CLEAR_TOOL_USES: 100_000, COMPACT: 150_000}
_DEFAULT_KEPT_USES = 3


class ContextEdit(NamedTuple):
    type: str
    trigger: int | None = None
    trigger_unit: str = "input_tokens"  # or "tool_uses"
    keep: int | str | None = None  # tool uses, thinking turns or "all"; None for the default
    at_least: int = 0
    excluded: Sequence[str] = ()
    clears_inputs: bool | Sequence[str] = False  # for all tools, or for those named


class Clearing(NamedTuple):
    """What an edit does to a request."""

    edit: str
    configured: bool  # False: the request has no edits, and this is what one could save
    applies: bool  # False: it would clear this much, but its trigger or its minimum is not reached
    tokens: int
    description: str


def read_edits(management: Any) -> list[ContextEdit]:
    where = "context_management.edits"
    listed = as_list(as_object(management, "context_management").get("edits"), where)
    return [_read_edit(value, f"{where}[{at}]") for at, value in enumerate(listed)]


def list_clearings(edits: Sequence[ContextEdit], items: Sequence[Item]) -> list[Clearing]:
    """Work out what each edit clears, in order. With no edits, list what each kind of edit could clear."""
    if not edits:
        possible = list_clearings([ContextEdit(CLEAR_THINKING, keep=1), ContextEdit(CLEAR_TOOL_USES)], items)
        return [found._replace(configured=False, applies=False) for found in possible if found.tokens]
    total = sum(item.tokens for item in items)
    results = []
    for edit in edits:
        if edit.type == CLEAR_THINKING:
            clearing = _clear_thinking(edit, items)
        elif edit.type == CLEAR_TOOL_USES:
            clearing = _clear_tool_uses(edit, items, total)
        elif edit.type == COMPACT:
            clearing = _compact(edit, items, total)
        else:
            continue
        results.append(clearing)
        if clearing.applies:
            total -= clearing.tokens
    return results


def _read_edit(value: Any, where: str) -> ContextEdit:
    edit = as_object(value, where)
    kind = text_of(edit, where, "type")

    def read_number(key: str) -> int | None:
        return as_count(as_object(edit.get(key), f"{where}.{key}").get("value"), f"{where}.{key}.value")

    def read_names(key: str) -> list[str]:
        return [as_text(name, f"{where}.{key}[]") for name in as_list(edit.get(key), f"{where}.{key}")]

    trigger = read_number("trigger")
    trigger_unit = "input_tokens"
    if trigger is None:
        trigger = _DEFAULT_TRIGGERS.get(kind)
    elif edit["trigger"].get("type") == "tool_uses":
        trigger_unit = "tool_uses"
    keeps_all = edit.get("keep") in ("all", {"type": "all"})
    inputs = edit.get("clear_tool_inputs")
    return ContextEdit(
        type=kind,
        trigger=trigger,
        trigger_unit=trigger_unit,
        keep="all" if keeps_all else read_number("keep"),
        at_least=read_number("clear_at_least") or 0,
        excluded=read_names("exclude_tools"),
        clears_inputs=inputs if isinstance(inputs, bool) else read_names("clear_tool_inputs"),
    )


def _compact(edit: ContextEdit, items: Sequence[Item], total: int) -> Clearing:
    history = sum(item.tokens for item in items if item.turn)
    description = f"the history, for a summary, past {edit.trigger:,} input tokens"
    return Clearing(edit.type, True, total > (edit.trigger or 0), history, description)


def _clear_thinking(edit: ContextEdit, items: Sequence[Item]) -> Clearing:
    thinking = [item for item in items if item.kind == "thinking"]
    turns = sorted({item.turn for item in thinking})
    # With no `keep` the model's default holds, and the items already reflect that.
    kept = min(edit.keep, len(turns)) if isinstance(edit.keep, int) else len(turns)
    cleared = set(turns[: len(turns) - kept])
    tokens = sum(item.tokens for item in thinking if item.turn in cleared)
    return Clearing(edit.type, True, True, tokens, f"the thinking of {len(cleared)} of {len(turns)} turns")


def _clear_tool_uses(edit: ContextEdit, items: Sequence[Item], total: int) -> Clearing:
    uses = {item.use: item.tool for item in items if item.use is not None}
    kept = edit.keep if isinstance(edit.keep, int) else _DEFAULT_KEPT_USES
    older = sorted(uses)[: max(0, len(uses) - kept)]
    cleared = {use for use in older if uses[use] not in edit.excluded}
    # A cleared use loses its result. It loses its call too if its tool is one of these.
    inputs = set(uses.values() if edit.clears_inputs is True else edit.clears_inputs or ())
    tokens = sum(item.tokens for item in items if item.use in cleared and (item.kind != "call" or item.tool in inputs))
    amount = len(uses) if edit.trigger_unit == "tool_uses" else total
    reached = amount > (edit.trigger or 0)
    description = f"the results of {len(cleared)} of {len(uses)} tool uses"
    if edit.trigger:
        description += f", past {edit.trigger:,} {edit.trigger_unit.replace('_', ' ')}"
    if tokens < edit.at_least:
        description += f", once that frees {edit.at_least:,} tokens"
    return Clearing(edit.type, True, reached and tokens >= edit.at_least, tokens, description)
