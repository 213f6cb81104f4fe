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


class Edit(NamedTuple):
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


def read_edits(management: Any) -> list[Edit]:
    where = "context_management.edits"
    listed = as_list(as_object(management, "context_management").get("edits"), where)
    return [_read_edit(value, f"{where}[{at}]") for at, value in enumerate(listed)]


def clearings(edits: Sequence[Edit], items: Sequence[Item]) -> list[Clearing]:
    """What each edit clears, in order. With no edits, what each kind could clear."""
    if not edits:
        possible = clearings([Edit(CLEAR_THINKING, keep=1), Edit(CLEAR_TOOL_USES)], items)
        return [found._replace(configured=False, applies=False) for found in possible if found.tokens]
    total = sum(item.tokens for item in items)
    results = []
    for edit in edits:
        if edit.type == CLEAR_THINKING:
            results.append(_clear_thinking(edit, items))
        elif edit.type == CLEAR_TOOL_USES:
            results.append(_clear_tool_uses(edit, items, total))
        elif edit.type == COMPACT:
            history = sum(item.tokens for item in items if item.turn)
            description = f"the history, for a summary, past {edit.trigger:,} input tokens"
            results.append(Clearing(edit.type, True, total > (edit.trigger or 0), history, description))
        else:
            continue
        total -= results[-1].tokens if results[-1].applies else 0
    return results


def _read_edit(value: Any, where: str) -> Edit:
    edit = as_object(value, where)
    kind = text_of(edit, where, "type")

    def number(key: str) -> int | None:
        return as_count(as_object(edit.get(key), f"{where}.{key}").get("value"), f"{where}.{key}.value")

    def names(key: str) -> list[str]:
        return [as_text(name, f"{where}.{key}[]") for name in as_list(edit.get(key), f"{where}.{key}")]

    trigger, inputs = number("trigger"), edit.get("clear_tool_inputs")
    return Edit(
        kind,
        _DEFAULT_TRIGGERS.get(kind) if trigger is None else trigger,
        "tool_uses" if trigger is not None and edit["trigger"].get("type") == "tool_uses" else "input_tokens",
        "all" if edit.get("keep") in ("all", {"type": "all"}) else number("keep"),
        number("clear_at_least") or 0,
        names("exclude_tools"),
        inputs if isinstance(inputs, bool) else names("clear_tool_inputs"),
    )


def _clear_thinking(edit: Edit, items: Sequence[Item]) -> Clearing:
    thinking = [item for item in items if item.kind == "thinking"]
    turns = sorted({item.turn for item in thinking})
    # With no `keep` the model's default holds, and the items already reflect that.
    kept = min(edit.keep, len(turns)) if isinstance(edit.keep, int) else len(turns)
    cleared = set(turns[: len(turns) - kept])
    tokens = sum(item.tokens for item in thinking if item.turn in cleared)
    return Clearing(edit.type, True, True, tokens, f"the thinking of {len(cleared)} of {len(turns)} turns")


def _clear_tool_uses(edit: Edit, items: Sequence[Item], total: int) -> Clearing:
    uses = {item.use: item.tool for item in items if item.use is not None}
    kept = edit.keep if isinstance(edit.keep, int) else _DEFAULT_KEPT_USES
    cleared = {use for use in sorted(uses)[: max(0, len(uses) - kept)] if uses[use] not in edit.excluded}
    inputs = set(uses.values() if edit.clears_inputs is True else edit.clears_inputs or ())
    tokens = sum(item.tokens for item in items if item.use in cleared and (item.kind != "call" or item.tool in inputs))
    reached = (len(uses) if edit.trigger_unit == "tool_uses" else total) > (edit.trigger or 0)
    description = f"the results of {len(cleared)} of {len(uses)} tool uses"
    if edit.trigger:
        description += f", past {edit.trigger:,} {edit.trigger_unit.replace('_', ' ')}"
    if tokens < edit.at_least:
        description += f", once that frees {edit.at_least:,} tokens"
    return Clearing(edit.type, True, reached and tokens >= edit.at_least, tokens, description)
