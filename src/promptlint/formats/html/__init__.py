"""One self-contained page. All but the map is written here, so it reads without JavaScript too."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from promptlint.formats.changes import base_label, growth_first, name_gaps
from promptlint.formats.html.map import Maps
from promptlint.formats.html.tags import Markup, join, section, tag
from promptlint.formats.html.totals import change_table, contexts_table
from promptlint.formats.plain import plain, plural
from promptlint.formats.text import count_by_severity, format_total, worst_packages
from promptlint.model import Context, Finding, Report
from promptlint.model.changes import Comparison
from promptlint.version import __version__

_SHOWN_FINDINGS = 12


def render(report: Report) -> str:
    contexts = _rank_contexts(report)
    headline = _headline(report, contexts)
    style = _read_asset("report.css")
    script = _read_asset("treemap.js") + _read_asset("report.js")
    allowed = f"style-src {_policy_hash(style)}; script-src {_policy_hash(script)}"
    notes = (*report.notes, f"Tokenizer: {report.tokenizer}. promptlint {__version__}.")
    return Template(_read_asset("report.html")).substitute(
        policy=f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        title=join(headline),
        style=style,
        verdict=join(tag("h1", headline), _summary(report, contexts)),
        contexts=contexts_table(contexts, report.comparison, len(report.other_skills)),
        change=change_table(report.comparison),
        findings=_findings_section(report.findings),
        notes=join(*(tag("p", note) for note in notes)),
        data=json.dumps(_map_data(report, contexts), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _read_asset(name: str) -> str:
    return files("promptlint.formats.html").joinpath("data", name).read_text("utf-8")


def _policy_hash(source: str) -> str:
    """Hash an inline style or script, so that the page's Content Security Policy allows it."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _rank_contexts(report: Report) -> list[Context]:
    """Sort the contexts: what changed most, then what is furthest over budget, then the largest."""
    changes = {change.name: change.change for change in report.comparison.everywhere} if report.comparison else {}
    return sorted(
        [*report.contexts, *worst_packages(report)],
        key=lambda context: (-abs(changes.get(context.name, 0)), -context.excess, -context.total_tokens),
    )


def _headline(report: Report, contexts: Sequence[Context]) -> str:
    if report.comparison:
        return _change_headline(report.comparison)
    if contexts:
        first = contexts[0]
        over = f", {first.excess:,} over budget" if first.excess else ""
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


def _summary(report: Report, contexts: Sequence[Context]) -> Markup:
    over_budget = sum(1 for context in contexts if context.excess)
    has_gaps = report.comparison and report.comparison.gaps
    parts: list[str] = []
    if over_budget and len(contexts) > 1:
        parts.append(tag("span.over", f"{over_budget:,} of {len(contexts):,} contexts over budget"))
    elif over_budget:
        parts.append(tag("span.over", "Over budget"))
    elif contexts and not has_gaps:
        parts.append(tag("span.down", "Within budget"))
    counts = " and ".join(count_by_severity([finding for finding in report.findings if finding.counts]))
    if counts:
        parts.append(tag("a", f"{counts}, new or worse" if report.comparison else counts, href="#findings"))
    if report.comparison:
        parts.append(f"compared with {base_label(report.comparison)}")
    return tag("p.summary", Markup(" · ".join(join(part) for part in parts)))


def _findings_section(findings: Sequence[Finding]) -> Markup:
    def items_with(*statuses: str | None) -> list[Markup]:
        return [_finding_item(finding, index) for index, finding in enumerate(findings) if finding.status in statuses]

    if not findings:
        return Markup()
    current = items_with(None, "new", "worse")
    if current:
        blocks = [tag("ul.card.findings", *current[:_SHOWN_FINDINGS])]
    else:
        blocks = [tag("p.quiet", "None is new or worse.")]
    folded = {"more": current[_SHOWN_FINDINGS:], "fixed": items_with("fixed"), "unchanged": items_with("unchanged")}
    for title, items in folded.items():
        if items:
            blocks.append(tag("details", tag("summary", f"{len(items):,} {title}"), tag("ul.card.findings", *items)))
    return section("findings", "Findings", "", *blocks)


def _finding_item(finding: Finding, index: int) -> Markup:
    level = "fixed" if finding.status == "fixed" else str(finding.severity)
    about = tag(
        "p.about.quiet",
        tag(f"b.{level}", level.capitalize()),
        tag("span.status", str(finding.status)) if finding.status in ("new", "worse") else "",
        tag("span", finding.rule),
        tag("code", f"{finding.path}:{finding.line}"),
    )
    children = [about, tag("p", finding.message)]
    if finding.advice:
        children.append(tag("p.help", finding.advice))
    children += [tag("pre", line.strip()) for line in finding.command_lines]
    return tag("li", *children, id=f"finding-{index}")


def _map_data(report: Report, contexts: Sequence[Context]) -> dict[str, object]:
    """Build the data from which report.js draws the maps."""
    maps = Maps(report)
    entries = [
        {
            "title": f"Inside {plain(context.name)}",
            "facts": plain(_facts(context)),
            "always": maps.add_always_loaded(context),
            "later": maps.add_deferred(context.name, context.pieces),
        }
        for context in contexts
    ]
    if report.other_skills:
        nothing = maps.add_deferred("", ())
        skills = maps.add_deferred("", report.other_skills)
        entries.append({"title": "Skills that no agent here loads", "facts": "", "always": nothing, "later": skills})
    findings = [{"rule": finding.rule, "severity": finding.severity} for finding in report.findings]
    return {"maps": entries, "nodes": maps.nodes, "findings": findings}


def _facts(context: Context) -> str:
    facts = []
    if context.context_window:
        facts.append(
            f"{context.total_tokens / context.context_window:.1%} of a {context.context_window:,}-token window"
        )
    if context.fixed_tokens:
        facts.append(f"the agent's own prompt adds about {context.fixed_tokens:,}")
    if context.uncounted:
        facts.append(f"not counted: {', '.join(context.uncounted)}")
    return " · ".join(filter(None, (*facts, context.basis)))
