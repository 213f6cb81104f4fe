"""Says what a change relaxes in the config. Both sides are judged by the new config, so no finding would show it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from promptlint import agents
from promptlint.config import DEFAULT_BUDGET, Config
from promptlint.linter.registry import Rule, RuleSet
from promptlint.linter.suppressions import suppressions_in
from promptlint.model.changes import ContextChange
from promptlint.scan import Scan
from promptlint.tree.secrets import is_secret


def loosened(old: Config, head: Scan, contexts: Sequence[ContextChange], rules: RuleSet) -> Iterator[str]:
    """Clauses that follow "this change"."""
    new = head.scope.config
    if old is new:
        return
    yield from _budgets(old, new, contexts)
    if old.max_growth is not None and new.max_growth is None:
        yield f"removes max-growth, which was {old.max_growth}"
    elif old.max_growth is not None and new.max_growth is not None and _may_allow_more(old.max_growth, new.max_growth):
        yield f"changes max-growth from {old.max_growth} to {new.max_growth}"
    for key, was, now in (("tokenizer", old.tokenizer, new.tokenizer), ("model", old.model, new.model)):
        if was != now:
            yield f"changes the {key} from {was or 'the default'} to {now or 'the default'}"
    yield from _listed("excludes {}", new.exclude.patterns, old.exclude.patterns)
    yield from _listed("turns off the plugin {}", old.plugins, new.plugins)
    if head.complete and old.agents != new.agents:
        names = (context.name for context in head.contexts)
        yield from _listed("stops checking {}", old.agents or agents.detect(head.scope), names)
    for name, rule in rules.known.items():
        yield from _rule(rule, old.rules.get(name, {}), new.rules.get(name, {}))


def _budgets(old: Config, new: Config, contexts: Sequence[ContextChange]) -> Iterator[str]:
    raised: dict[tuple[int, int], list[str]] = {}
    for context in contexts:
        budgets = old.budget_for(context.old_name or context.name), new.budget_for(context.name)
        was, now = (DEFAULT_BUDGET if budget is None else budget for budget in budgets)
        if now > was and context.after is not None:
            raised.setdefault((was, now), []).append(context.name)
    for (was, now), names in raised.items():
        yield f"raises the budget of {', '.join(names)} from {was:,} to {now:,}"


def _may_allow_more(old: int | str, new: int | str) -> bool:
    return type(old) is not type(new) or float(str(new).rstrip("%")) > float(str(old).rstrip("%"))


def _listed(clause: str, these: Iterable[str], but: Iterable[str]) -> Iterator[str]:
    if extra := sorted(set(these) - set(but)):
        yield clause.format(", ".join(extra))


def _rule(rule: Rule, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    was, now = (settings.get("severity", rule.severity) for settings in (old, new))
    if now == "off" and was != "off":
        yield f"turns off {rule.name}"
    elif (was, now) == ("error", "warning"):
        yield f"makes {rule.name} a warning"
    # A rule's table is checked only where the rule runs, so the base's may hold anything.
    excluded = [str(pattern) for pattern in old["exclude"]] if isinstance(old.get("exclude"), list) else []
    yield from _listed(f"excludes {{}} from {rule.name}", new.get("exclude", ()), excluded)
    for key, default in rule.options.items():
        was, now = old.get(key, default), new.get(key, default)
        if type(was) is type(now) is int:
            if now > was:
                yield f"raises {key} of {rule.name} from {was:,} to {now:,}"
        elif was != now:
            yield f"changes {key} of {rule.name} from {was} to {now}"


def new_suppressions(base: Scan, head: Scan, changed: Container[str]) -> Iterator[str]:
    """The ignore comments that the change adds. One that moved with its text is not new."""
    was, now = (_suppressions(scan, changed) for scan in (base, head))
    gained = Counter(rule for rule, _ in now) - Counter(rule for rule, _ in was)
    for rule, path in Counter(now) - Counter(was):
        if rule in gained and not is_secret(path):
            yield f"adds a comment that silences {rule} in {path}"


def _suppressions(scan: Scan, changed: Container[str]) -> list[tuple[str, str]]:
    pieces = (*(piece for context in scan.contexts for piece in context.pieces), *scan.other_skills)
    only_changed = scan._replace(contexts=(), other_skills=tuple(piece for piece in pieces if piece.path in changed))
    return [(found.rule, path) for path, here in suppressions_in(only_changed, set()).items() for found in here]
