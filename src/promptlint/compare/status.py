"""Says of each finding whether it is new, worse, unchanged or fixed."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from promptlint.compare.files import text_or_nothing
from promptlint.compare.likeness import Pairing
from promptlint.compare.splits import cost_of_splits
from promptlint.linter.registry import RuleSet
from promptlint.linter.run import worst_first
from promptlint.model import Finding
from promptlint.model.changes import Comparison
from promptlint.scan import Scan


class _Side(NamedTuple):
    finding: Finding
    path: str  # after renames
    subject: str  # likewise, since it may be a path
    text: str  # of its lines, if it spans several in a file that changed


def with_status(
    base: Scan,
    head: Scan,
    before: Sequence[Finding],
    after: Sequence[Finding],
    renames: Mapping[str, str],
    changed: Container[str],
    rules: RuleSet,
) -> tuple[Finding, ...]:
    """Worst first, and the fixed ones last."""
    assert head.comparison is not None
    traded = _files_that_traded_text(head.comparison, renames)
    totals = {rule.name for rule in rules.enabled if rule.about_totals}
    groups: dict[tuple[str, str], tuple[list[_Side], list[_Side]]] = {}
    for number, sides in enumerate((_sides(base, before, renames, changed), _sides(head, after, {}, changed))):
        for side in sides:
            anywhere = side.path in traded or side.finding.rule in totals
            groups.setdefault((side.finding.rule, "" if anywhere else side.path), ([], []))[number].append(side)
    pieces = (piece for context in head.contexts for piece in context.always if piece.path in changed)
    sections = {(piece.path, section.line, section.end_line) for piece in pieces for section in piece.sections}
    slack = _slack(base, head)
    judged: list[Finding] = []
    for (rule, _), (olds, news) in groups.items():
        if rule in totals:
            judged += _by_context([side.finding for side in olds], [side.finding for side in news], slack)
        else:
            judged += _by_place(olds, news, sections)
    unknown = {context.name for context in head.comparison.contexts if not context.compared}
    judged = [found for found in judged if found.status != "fixed" or unknown.isdisjoint(found.contexts)]
    return tuple(sorted(worst_first(judged), key=lambda found: found.status == "fixed"))


def _slack(base: Scan, head: Scan) -> dict[str, int]:
    """By context, how much a total may rise and be no worse."""
    olds = {context.name: context for context in base.contexts}
    return {new.name: cost_of_splits(olds[new.name], new) for new in head.contexts if new.name in olds}


def _by_context(olds: Sequence[Finding], news: Sequence[Finding], slack: Mapping[str, int]) -> Iterator[Finding]:
    """The path of a finding about a total is only where its contexts happen to start."""
    earlier = {name: old for old in olds for name in old.contexts}
    for new in news:
        same = [earlier[name] for name in new.contexts if name in earlier]
        yield _since(same, new, slack) if same else replace(new, status="new")
    remaining = {name for new in news for name in new.contexts}
    yield from (replace(old, status="fixed") for old in olds if remaining.isdisjoint(old.contexts))


def _by_place(olds: Sequence[_Side], news: Sequence[_Side], sections: Container[object]) -> Iterator[Finding]:
    pairing = Pairing(olds, news).by(lambda side: (side.path, side.subject))
    for old, new in pairing.by_text(lambda side: side.text).by(lambda side: side.subject or None).aligned():
        if old and new:
            # A file's count is shared out among its sections, so an edit to one can tip the figure of another.
            is_section = (new.path, new.finding.line, new.finding.end_line) in sections
            yield _since([old.finding], new.finding, {}, is_section and old.text == new.text != "")
        elif lone := old or new:
            yield replace(lone.finding, status="fixed" if old else "new")


def _sides(
    scan: Scan, findings: Iterable[Finding], renames: Mapping[str, str], changed: Container[str]
) -> Iterator[_Side]:
    @cache
    def lines(path: str) -> list[str]:
        return text_or_nothing(scan.scope.tree, path).split("\n") if path in changed else []

    for found in findings:
        spanned = lines(found.path)[found.line - 1 : found.end_line] if found.end_line > found.line else []
        path, subject = (renames.get(name, name) for name in (found.path, found.subject))
        yield _Side(found, path, subject, "\n".join(spanned).strip())


def _files_that_traded_text(comparison: Comparison, renames: Mapping[str, str]) -> set[str]:
    return {
        renames.get(path, path)
        for context in comparison.contexts
        for piece in context.pieces
        for section in piece.sections
        if section.moved
        for path in (piece.path, section.moved.path)
    }


def _since(olds: Sequence[Finding], new: Finding, slack: Mapping[str, int], same_text: bool = False) -> Finding:
    was = {name: tokens for old in olds for name, tokens in old.tokens_by_context}
    if not set(new.contexts) <= set(was) or any((old.severity, new.severity) == ("warning", "error") for old in olds):
        return replace(new, status="worse")
    changes = {name: tokens - was[name] for name, tokens in new.tokens_by_context}
    rises = [change if change > slack.get(name, 0) else 0 for name, change in changes.items()]
    rise = max(rises, default=(new.tokens or 0) - (olds[0].tokens or 0))
    if same_text or rise <= 0:
        return replace(new, status="unchanged")
    return replace(new, status="worse", message=f"{new.message}; up by {rise:,}")
