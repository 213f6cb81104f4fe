"""Chooses the budgets that `init` writes, by their keys in the config."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptlint.config import DEFAULT_BUDGET, Config
from promptlint.model import Context

# Other contexts keep the default budget, if they fit it. So the config stays short, and a small prompt can change.
NAMED_OF_EACH_KIND = 10
SMALL_APP = 2000
LEAST_MAX_GROWTH = 500  # a short section. A share of a small context would not leave room for a sentence


class Budget(NamedTuple):
    tokens: int  # today's total; of a glob, the largest
    limit: int


def choose_budgets(contexts: Sequence[Context]) -> dict[str, Budget]:
    """Give a budget to each agent, to the largest of each other kind, and to any that the default would not fit."""
    ranked = sorted(contexts, key=lambda context: (-context.total_tokens, context.name))
    budgets = {_make_key(context): _fit([context]) for context in ranked if context.kind == "agent"}
    for kind in ("package", "plugin", "app"):
        least = SMALL_APP if kind == "app" else 0
        group = [context for context in ranked if context.kind == kind and context.total_tokens > least]
        budgets |= {_make_key(context): _fit([context]) for context in group[:NAMED_OF_EACH_KIND]}
        for context in group[NAMED_OF_EACH_KIND:]:
            budget = _fit([context])
            if budget.limit > DEFAULT_BUDGET:  # a large file that packages share would otherwise name them all
                budgets.setdefault(f"{context.parent.name} in *" if context.parent else _make_key(context), budget)
    return budgets


def choose_max_growth(contexts: Sequence[Context]) -> int:
    """About as much as the largest agent's budget leaves free."""
    largest = max((context.total_tokens for context in contexts if context.kind == "agent"), default=0)
    return max(LEAST_MAX_GROWTH, _round_up(largest // 20))


def tighten_budgets(contexts: Sequence[Context], config: Config) -> dict[str, Budget]:
    """The budgets that can fall, then the new ones. No limit that the config sets ever rises."""
    by_key: dict[str | None, list[Context]] = {}
    for context in contexts:
        by_key.setdefault(config.budget_key(context.name), []).append(context)
    budgets = {}
    for key, limit in config.budgets.items():
        group = by_key.get(key, [])
        # A total that lacks text in this clone would give a budget that a full clone cannot meet.
        if group and not any(context.incomplete for context in group) and _fit(group).limit < limit:
            budgets[key] = _fit(group)
    for key, budget in choose_budgets([context for context in contexts if not context.incomplete]).items():
        if config.budget_key(key) is None and (config.budget is None or budget.limit < config.budget):
            budgets[key] = budget
    return budgets


def _make_key(context: Context) -> str:
    """A key is a glob, so `?` can stand for what TOML cannot hold."""
    return "".join(character if character.isprintable() else "?" for character in context.name)


def _fit(contexts: Iterable[Context]) -> Budget:
    """Add 5% to the largest total, or 100 tokens if that is more, and round up: 1,250 becomes 1,400."""
    tokens = max(context.total_tokens for context in contexts)
    return Budget(tokens, _round_up(tokens + max(tokens // 20, 100)))


def _round_up(tokens: int) -> int:
    return math.ceil(tokens / 100) * 100
