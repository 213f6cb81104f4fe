"""Says of each finding whether it is new, worse, unchanged or fixed."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from promptlint.compare.changes import Comparison
from promptlint.compare.files import text_or_nothing
from promptlint.compare.likeness import Pairing
from promptlint.judge import worst_first
from promptlint.model import Finding
from promptlint.scan import Scan

_ABOUT_A_TOTAL = ("always-loaded-budget", "window-overflow")  # their path is only where the context starts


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
) -> tuple[Finding, ...]:
    """Worst first, and the fixed ones last."""
    assert head.comparison is not None
    traded = _files_that_traded_text(head.comparison, renames)
    groups: dict[tuple[str, str], tuple[list[_Side], list[_Side]]] = {}
    for number, sides in enumerate((_sides(base, before, renames, changed), _sides(head, after, {}, changed))):
        for side in sides:
            anywhere = side.path in traded or side.finding.rule in _ABOUT_A_TOTAL
            groups.setdefault((side.finding.rule, "" if anywhere else side.path), ([], []))[number].append(side)
    pieces = (piece for context in head.contexts for piece in context.always if piece.path in changed)
    sections = {(piece.path, section.line, section.end_line) for piece in pieces for section in piece.sections}
    current, fixed = [], []
    for olds, news in groups.values():
        pairing = Pairing(olds, news).by(lambda side: (side.path, side.subject))
        pairing.by_text(lambda side: side.text).by(_subject)
        for old, new in pairing.aligned():
            if new:
                found = new.finding
                # A file's count is shared out among its sections, so an edit to one can tip the figure of another.
                is_section = (found.path, found.line, found.end_line) in sections and found.rule not in _ABOUT_A_TOTAL
                same = bool(old and is_section and new.text and old.text == new.text)
                current.append(_since(old.finding, found, same) if old else replace(found, status="new"))
            elif old:
                fixed.append(replace(old.finding, status="fixed"))
    return (*worst_first(current), *worst_first(fixed))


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


def _subject(side: _Side) -> object:
    return side.finding.contexts if side.finding.rule in _ABOUT_A_TOTAL else side.subject or None


def _files_that_traded_text(comparison: Comparison, renames: Mapping[str, str]) -> set[str]:
    return {
        renames.get(path, path)
        for context in comparison.contexts
        for piece in context.pieces
        for section in piece.sections
        if section.moved
        for path in (piece.path, section.moved.path)
    }


def _since(old: Finding, new: Finding, same_text: bool) -> Finding:
    if (old.severity, new.severity) == ("warning", "error") or not set(new.contexts) <= set(old.contexts):
        return replace(new, status="worse")
    was = dict(old.tokens_by_context)
    rises = [tokens - was[name] for name, tokens in new.tokens_by_context] or [(new.tokens or 0) - (old.tokens or 0)]
    if same_text or max(rises) <= 0:
        return replace(new, status="unchanged")
    return replace(new, status="worse", message=f"{new.message}; up by {max(rises):,}")
