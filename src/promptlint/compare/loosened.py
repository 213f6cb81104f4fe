"""Says what a change relaxes in the config. Both sides are judged by the new config, so no finding would show it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from promptlint import agents
from promptlint.config import DEFAULT_BUDGET, Config
from promptlint.linter.registry import Rule, RuleSet
from promptlint.linter.suppressions import all_pieces, find_suppressions
from promptlint.model import Context
from promptlint.model.changes import ContextChange
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names
from promptlint.tree.secrets import is_secret


def describe_loosening(old: Config, head: Scan, contexts: Sequence[ContextChange], rules: RuleSet) -> Iterator[str]:
    """Yield a clause to follow "This change" for each relaxed setting, such as "turns off forced-read"."""
    new = head.scope.config
    if old is new:
        return
    yield from _describe_budgets(old, new, contexts)
    yield from _describe_package_budgets(old, new, head.packages)
    yield from _describe_max_growth(old.max_growth, new.max_growth)
    for key, was, now in (("tokenizer", old.tokenizer, new.tokenizer), ("model", old.model, new.model)):
        if was != now:
            yield f"changes the {key} from {was or 'the default'} to {now or 'the default'}"
    yield from _describe_extra("excludes {}", new.exclude.patterns, old.exclude.patterns)
    yield from _describe_extra("turns off the plugin {}", old.plugins, new.plugins)
    if head.complete and old.agents != new.agents:
        checked = [context.name for context in head.contexts]
        yield from _describe_extra("stops checking {}", old.agents or agents.detect(head.scope), checked)
    for name, rule in rules.known.items():
        yield from _describe_rule(rule, old.rules.get(name, {}), new.rules.get(name, {}))


def _describe_budgets(old: Config, new: Config, contexts: Sequence[ContextChange]) -> Iterator[str]:
    raised: dict[tuple[int, int], list[str]] = {}
    for context in contexts:
        was = _budget_or_default(old, context.old_name or context.name)
        now = _budget_or_default(new, context.name)
        if now > was and context.after is not None:
            raised.setdefault((was, now), []).append(context.name)
    for (was, now), names in raised.items():
        yield f"raises the budget of {', '.join(names)} from {was:,} to {now:,}"


def _describe_package_budgets(old: Config, new: Config, packages: Sequence[Context]) -> Iterator[str]:
    """Only a budget that names a package can fail a run, so dropping one is a loosening too."""
    loosened: dict[tuple[int, int | None], list[str]] = {}
    for package in packages:
        was, now = old.named_budget(package.name), new.named_budget(package.name)
        if was is not None and (now is None or now > was):
            loosened.setdefault((was, now), []).append(package.name)
    for (was, now), names in loosened.items():
        which = list_names(names, 1)
        if now is None:
            yield f"removes the budget of {which}, which was {was:,}"
        else:
            yield f"raises the budget of {which} from {was:,} to {now:,}"


def _budget_or_default(config: Config, name: str) -> int:
    budget = config.budget_for(name)
    return DEFAULT_BUDGET if budget is None else budget


def _describe_max_growth(old: int | str | None, new: int | str | None) -> Iterator[str]:
    if old is None:
        return
    if new is None:
        yield f"removes max-growth, which was {old}"
    elif _may_allow_more_growth(old, new):
        yield f"changes max-growth from {old} to {new}"


def _may_allow_more_growth(old: int | str, new: int | str) -> bool:
    """Each is a number of tokens or a share such as "5%". One of each cannot be compared, so it may allow more."""
    if type(old) is not type(new):
        return True
    return float(str(new).rstrip("%")) > float(str(old).rstrip("%"))


def _describe_extra(template: str, names: Iterable[str], others: Iterable[str]) -> Iterator[str]:
    """Fill the template with the names that are not among the others, if there are any."""
    extra = sorted(set(names) - set(others))
    if extra:
        yield template.format(", ".join(extra))


def _describe_rule(rule: Rule, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    was = old.get("severity", rule.severity)
    now = new.get("severity", rule.severity)
    if now == "off" and was != "off":
        yield f"turns off {rule.name}"
    elif (was, now) == ("error", "warning"):
        yield f"makes {rule.name} a warning"
    # A rule's table is checked only where the rule runs, so the base's may hold anything.
    excluded = [str(pattern) for pattern in old["exclude"]] if isinstance(old.get("exclude"), list) else []
    yield from _describe_extra(f"excludes {{}} from {rule.name}", new.get("exclude", ()), excluded)
    for key, default in rule.options.items():
        was, now = old.get(key, default), new.get(key, default)
        if type(was) is type(now) is int:
            if now > was:
                yield f"raises {key} of {rule.name} from {was:,} to {now:,}"
        elif was != now:
            yield f"changes {key} of {rule.name} from {was} to {now}"


def describe_new_suppressions(base: Scan, head: Scan, changed: Container[str]) -> Iterator[str]:
    """Yield a clause for each ignore comment that the change adds. One that moved with its text is not new."""
    before = _list_suppressions(base, changed)
    after = _list_suppressions(head, changed)
    silenced_more_often = Counter(rule for rule, _ in after) - Counter(rule for rule, _ in before)
    for rule, path in Counter(after) - Counter(before):
        if rule in silenced_more_often and not is_secret(path):
            yield f"adds a comment that silences {rule} in {path}"


def _list_suppressions(scan: Scan, changed: Container[str]) -> list[tuple[str, str]]:
    """List (rule, path) for each ignore comment in the changed files."""
    pieces = [piece for piece in all_pieces(scan) if piece.path in changed]
    by_path = find_suppressions(scan.scope.tree, pieces)
    return [(comment.rule, path) for path, comments in by_path.items() for comment in comments]
