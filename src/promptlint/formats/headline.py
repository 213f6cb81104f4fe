"""The first line of the Markdown report, which may be all that a reviewer reads."""

from collections.abc import Iterator

from promptlint.formats.changes import list_deferred_causes, list_new_uncounted, name_gaps, signed
from promptlint.formats.markdown_escape import code
from promptlint.formats.plain import plural
from promptlint.formats.text import format_total
from promptlint.model import Report
from promptlint.model.changes import Comparison


def write_headline(report: Report) -> str:
    comparison = report.comparison
    if comparison is None:
        return "; ".join([_describe_largest(report), *_describe_excess(report)])
    clauses = [*_describe_rise_and_fall(comparison), *_describe_scoped_rise(comparison), *_describe_doubts(comparison)]
    return "; ".join([*(clauses or ["no change in tokens per request"]), *_describe_excess(report)])


def _describe_largest(report: Report) -> str:
    if not report.contexts:
        return "nothing is loaded on every request"
    largest = max(report.contexts, key=lambda context: context.total_tokens)
    if largest.kind == "plugin":
        return f"{code(largest.name)} adds {format_total(largest)} tokens to every request"
    return f"{code(largest.name)} starts every request with {format_total(largest)} tokens"


def _describe_rise_and_fall(comparison: Comparison) -> Iterator[str]:
    """Give the largest rise and the largest fall. Text that stopped loading by accident is no fall."""
    changed = [context for context in comparison.everywhere if context.intended_change]
    changed.sort(key=lambda context: -abs(context.intended_change))
    rise = [context for context in changed if context.intended_change > 0][:1]
    with_loss = {context.name for context in comparison.contexts if context.lost}  # their packages share it
    fall = [context for context in changed if context.intended_change < 0 and context.agent not in with_loss][:1]
    if not rise and not fall:
        return
    first, *second = rise + fall
    clause = f"{_signed_tokens(first.intended_change)} on every request of {code(first.name)}"
    clause += "".join(f", {signed(context.intended_change)} of {code(context.name)}" for context in second)
    if others := len(changed) - len(rise + fall):
        clause += f", and {plural(others, 'other context')} changed"
    yield clause


def _describe_scoped_rise(comparison: Comparison) -> Iterator[str]:
    """Name the scoped file with the most new text, unless some context rose by more."""
    scoped = [cause.piece for cause in list_deferred_causes(comparison) if cause.piece.load == "conditional"]
    largest = max(scoped, key=lambda piece: piece.change - piece.moved_in, default=None)
    rises = [context.change for context in comparison.everywhere]
    if largest and largest.change - largest.moved_in > max([0, largest.moved_in, *rises]):
        yield f"{_signed_tokens(largest.change)} once {code(largest.path)} loads"


def _describe_doubts(comparison: Comparison) -> Iterator[str]:
    """Say what keeps the figures from being the whole truth."""
    worst = max(comparison.everywhere, key=lambda context: context.lost, default=None)
    if worst and worst.lost:
        yield f"{plural(worst.lost, 'token')} left {code(worst.name)} by mistake, which is no saving"
    if uncounted := list_new_uncounted(comparison):
        more = f" and {len(uncounted) - 1:,} more" if len(uncounted) > 1 else ""
        yield f"not counted: {code(uncounted[0])}{more}"
    if comparison.gaps:
        yield f"{code(name_gaps(comparison))} not compared"


def _describe_excess(report: Report) -> Iterator[str]:
    """Name the context that is furthest over budget. A package's excess may only repeat its agent's."""
    over = [context for context in report.contexts if context.excess]
    over += [package for package in report.packages if package.excess and package.parent and not package.parent.excess]
    if over:
        worst = max(over, key=lambda context: context.excess)
        others = f" (and {len(over) - 1:,} more)" if len(over) > 1 else ""
        yield f"{code(worst.name)} is {worst.excess:,} over budget{others}"


def _signed_tokens(change: int) -> str:
    return f"{signed(change)} {'token' if abs(change) == 1 else 'tokens'}"
