"""Says of each finding whether it is new, worse, unchanged or fixed."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from promptlint.compare.files import read_or_empty
from promptlint.compare.matching import Pairing
from promptlint.compare.splits import cost_of_splits
from promptlint.linter.registry import RuleSet
from promptlint.linter.run import worst_first
from promptlint.model import Finding
from promptlint.model.changes import Comparison
from promptlint.scan import Scan


class _Match(NamedTuple):
    """A finding, with what it is matched by."""

    finding: Finding
    path: str  # after renames
    subject: str  # likewise, since it may be a path
    text: str  # of its lines, if it spans several in a file that changed


def assign_statuses(
    base: Scan,
    head: Scan,
    before: Sequence[Finding],
    after: Sequence[Finding],
    renames: Mapping[str, str],
    changed: Container[str],
    rules: RuleSet,
) -> tuple[Finding, ...]:
    """Return the findings of the work tree with their status, worst first, and then those that were fixed."""
    assert head.comparison is not None
    files_with_moves = _files_with_moved_text(head.comparison, renames)
    rules_about_totals = {rule.name for rule in rules.enabled if rule.about_totals}

    def group_of(match: _Match) -> tuple[str, str]:
        """Findings are matched within a rule and a file, unless they can have changed files."""
        rule = match.finding.rule
        if rule in rules_about_totals or match.path in files_with_moves:
            return rule, ""
        return rule, match.path

    groups: dict[tuple[str, str], tuple[list[_Match], list[_Match]]] = defaultdict(lambda: ([], []))
    for match in _prepare_matches(base, before, renames, changed):
        olds, _ = groups[group_of(match)]
        olds.append(match)
    for match in _prepare_matches(head, after, {}, changed):
        _, news = groups[group_of(match)]
        news.append(match)

    sections = _section_ranges(head, changed)
    allowed_growth = _allowed_growth(base, head)
    findings: list[Finding] = []
    for (rule, _path), (olds, news) in groups.items():
        if rule in rules_about_totals:
            findings += _match_by_context([old.finding for old in olds], [new.finding for new in news], allowed_growth)
        else:
            findings += _match_by_location(olds, news, sections)
    return _put_fixed_last(findings, head.comparison)


def _put_fixed_last(findings: Iterable[Finding], comparison: Comparison) -> tuple[Finding, ...]:
    """Sort the findings. One that vanished from a context that was not compared is not known to be fixed: drop it."""
    not_compared = {context.name for context in comparison.everywhere if not context.compared}
    ranked = worst_first(findings)
    current = [finding for finding in ranked if finding.status != "fixed"]
    fixed = [finding for finding in ranked if finding.status == "fixed" and not_compared.isdisjoint(finding.contexts)]
    return tuple(current + fixed)


def _section_ranges(head: Scan, changed: Container[str]) -> set[tuple[str, int, int]]:
    """Collect (path, line, end line) of each always-loaded section in the changed files."""
    ranges: set[tuple[str, int, int]] = set()
    for context in head.contexts:
        for piece in context.always:
            if piece.path in changed:
                ranges.update((piece.path, section.line, section.end_line) for section in piece.sections)
    return ranges


def _allowed_growth(base: Scan, head: Scan) -> dict[str, int]:
    """Work out how much the total of each context may rise without being worse."""
    olds = {context.name: context for context in (*base.contexts, *base.packages)}
    news = (*head.contexts, *(package for package in head.packages if package.excess))
    return {new.name: cost_of_splits(olds[new.name], new) for new in news if new.name in olds}


def _match_by_context(
    olds: Sequence[Finding], news: Sequence[Finding], allowed_growth: Mapping[str, int]
) -> Iterator[Finding]:
    """Match findings about totals. Their path is only where their contexts happen to start, so it plays no part."""
    old_by_context = {name: old for old in olds for name in old.contexts}
    for new in news:
        earlier = [old_by_context[name] for name in new.contexts if name in old_by_context]
        if earlier:
            yield _mark_worse_or_unchanged(earlier, new, allowed_growth)
        else:
            yield replace(new, status="new")
    still_affected = {name for new in news for name in new.contexts}
    for old in olds:
        if still_affected.isdisjoint(old.contexts):
            yield replace(old, status="fixed")


def _match_by_location(
    olds: Sequence[_Match], news: Sequence[_Match], sections: Container[tuple[str, int, int]]
) -> Iterator[Finding]:
    pairing = Pairing(olds, news)
    pairing.by(lambda match: (match.path, match.subject))
    pairing.by_text(lambda match: match.text)
    pairing.by(lambda match: match.subject or None)
    for old, new in pairing.aligned():
        if old and new:
            # A file's count is shared out among its sections, so an edit to one can tip the figure of another.
            is_section = (new.path, new.finding.line, new.finding.end_line) in sections
            same_text = is_section and new.text != "" and old.text == new.text
            yield _mark_worse_or_unchanged([old.finding], new.finding, {}, same_text=same_text)
        elif old:
            yield replace(old.finding, status="fixed")
        elif new:
            yield replace(new.finding, status="new")


def _prepare_matches(
    scan: Scan, findings: Iterable[Finding], renames: Mapping[str, str], changed: Container[str]
) -> Iterator[_Match]:
    @cache
    def read_lines(path: str) -> list[str]:
        return read_or_empty(scan.scope.tree, path).split("\n")

    for finding in findings:
        text = ""
        if finding.end_line > finding.line and finding.path in changed:
            text = "\n".join(read_lines(finding.path)[finding.line - 1 : finding.end_line]).strip()
        path = renames.get(finding.path, finding.path)
        subject = renames.get(finding.subject, finding.subject)
        yield _Match(finding, path, subject, text)


def _files_with_moved_text(comparison: Comparison, renames: Mapping[str, str]) -> set[str]:
    paths = set()
    for context in comparison.everywhere:
        for piece in context.pieces:
            for section in piece.sections:
                if section.moved:
                    paths |= {piece.path, section.moved.path}
    return {renames.get(path, path) for path in paths}


def _mark_worse_or_unchanged(
    olds: Sequence[Finding], new: Finding, allowed_growth: Mapping[str, int], *, same_text: bool = False
) -> Finding:
    """A finding is worse if it reaches another context, turns from a warning into an error, or has more tokens."""
    old_tokens = {name: tokens for old in olds for name, tokens in old.tokens_by_context}
    has_spread = any(name not in old_tokens for name in new.contexts)
    became_error = new.severity == "error" and any(old.severity == "warning" for old in olds)
    if has_spread or became_error:
        return replace(new, status="worse")

    if new.tokens_by_context:
        growth = {name: tokens - old_tokens[name] for name, tokens in new.tokens_by_context}
        rise = max((tokens for name, tokens in growth.items() if tokens > allowed_growth.get(name, 0)), default=0)
    else:
        rise = (new.tokens or 0) - (olds[0].tokens or 0)
    if same_text or rise <= 0:
        return replace(new, status="unchanged")
    return replace(new, status="worse", message=f"{new.message}; up by {rise:,}")
