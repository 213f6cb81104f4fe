"""The top of the HTML report: one sentence about the context that matters most, and a summary."""

from collections.abc import Sequence

from promptlint.formats.changes import base_label, growth_first, name_gaps
from promptlint.formats.html.tags import Markup, join, tag
from promptlint.formats.plain import plural
from promptlint.formats.text import count_by_severity, format_total
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Report
from promptlint.model.changes import Comparison


def rank_contexts(report: Report) -> list[Context]:
    """Sort the contexts: what changed most, then what is furthest over budget, then the largest.

    A package repeats most of its agent, so it comes first only for a change or an excess that the agent does not have.
    """
    changes = {change.name: change.change for change in report.comparison.everywhere} if report.comparison else {}

    def rank(context: Context) -> tuple[int, bool, int, int]:
        repeats_its_agent = context.parent is not None and bool(context.parent.excess or not context.excess)
        return -abs(changes.get(context.name, 0)), repeats_its_agent, -context.excess, -context.total_tokens

    return sorted([*report.contexts, *report.packages], key=rank)


def write_headline(report: Report, contexts: Sequence[Context]) -> str:
    if report.comparison:
        return _change_headline(report.comparison)
    if contexts:
        first = contexts[0]
        over = f", {format_tokens(first.excess, first.partial)} over budget" if first.excess else ""
        if first.kind == "plugin":
            return f"{first.name} adds {format_total(first)} tokens to every request{over}"
        return f"{first.name} starts every request with {format_total(first)} tokens{over}"
    if report.other_skills:
        return f"{plural(len(report.other_skills), 'skill')}, and nothing always loaded"
    return "No prompts found"


def _change_headline(comparison: Comparison) -> str:
    if comparison.gaps:
        return f"This change is not fully counted: {name_gaps(comparison)} could not be compared"
    first = next(iter(growth_first(comparison)), None)
    if first and first.lost and first.change < 0:
        return f"This change drops {plural(first.lost, 'token')} from {first.name} by mistake, which is no saving"
    if first is None or not first.change:
        return "This change leaves every total as it was"
    tokens = plural(abs(first.change), "token")
    if first.before is None:
        return f"This change adds {first.name}, which starts every request with {tokens}"
    if first.after is None:
        return f"This change removes {first.name} and its {tokens}"
    if first.change > 0:
        return f"This change adds {tokens} to every request from {first.name}"
    return f"This change saves {tokens} on every request from {first.name}"


def write_summary(report: Report, contexts: Sequence[Context]) -> Markup:
    over_budget = sum(1 for context in contexts if context.excess)
    has_gaps = report.comparison and report.comparison.gaps
    parts: list[str] = []
    if over_budget and len(contexts) > 1:
        parts.append(tag("span.over", f"{over_budget:,} of {len(contexts):,} contexts over budget"))
    elif over_budget:
        parts.append(tag("span.over", "Over budget"))
    elif contexts and not has_gaps:
        is_partial = any(context.partial for context in contexts)
        parts.append(tag("span.down", "What could be counted is within budget" if is_partial else "Within budget"))
    counts = " and ".join(count_by_severity([finding for finding in report.findings if finding.counts]))
    if counts:
        parts.append(tag("a", f"{counts}, new or worse" if report.comparison else counts, href="#findings"))
    if report.comparison:
        parts.append(f"compared with {base_label(report.comparison)}")
    return tag("p.summary", Markup(" · ".join(join(part) for part in parts)))
