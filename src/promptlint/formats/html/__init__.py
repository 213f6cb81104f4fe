"""One self-contained page. All but the map is written here, so it reads without JavaScript too."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from promptlint import __version__
from promptlint.formats.changes import base_label, growth_first, not_compared
from promptlint.formats.html.map import Maps
from promptlint.formats.html.tags import Markup, join, section, tag
from promptlint.formats.html.totals import change_table, contexts_table
from promptlint.formats.plain import plain, plural
from promptlint.formats.text import total_of
from promptlint.model import Context, Finding, Report

_SHOWN_FINDINGS = 12


def render(report: Report) -> str:
    contexts = _ranked(report)
    headline = _headline(report, contexts)
    style, script = _asset("report.css"), _asset("treemap.js") + _asset("report.js")
    allowed = f"style-src {_digest(style)}; script-src {_digest(script)}"
    notes = (*report.notes, f"Tokenizer: {report.tokenizer}. promptlint {__version__}.")
    return Template(_asset("report.html")).substitute(
        policy=f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        title=join(headline),
        style=style,
        verdict=join(tag("h1", headline), _summary(report, contexts)),
        contexts=contexts_table(contexts, report.comparison, len(report.other_skills)),
        change=change_table(report.comparison),
        findings=_findings(report.findings),
        notes=join(*(tag("p", note) for note in notes)),
        data=json.dumps(_map_data(report, contexts), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _asset(name: str) -> str:
    return files("promptlint.formats.html").joinpath("data", name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _ranked(report: Report) -> list[Context]:
    """What changed most, then what is furthest over budget, then the largest."""
    changes = {change.name: change.change for change in report.comparison.contexts} if report.comparison else {}
    return sorted(report.contexts, key=lambda c: (-abs(changes.get(c.name, 0)), -c.excess, -c.total_tokens))


def _headline(report: Report, contexts: Sequence[Context]) -> str:
    if report.comparison and report.comparison.gaps:
        return f"This change is not fully counted: {not_compared(report.comparison)} could not be compared"
    if report.comparison:
        most = next(iter(growth_first(report.comparison)), None)
        if most is None or not most.change:
            return "This change leaves every total as it was"
        if most.before is None:
            return f"This change adds {most.name}, which starts every request with {plural(most.change, 'token')}"
        if most.after is None:
            return f"This change removes {most.name} and its {plural(most.before, 'token')}"
        verb, preposition = ("adds", "to") if most.change > 0 else ("saves", "on")
        return f"This change {verb} {plural(abs(most.change), 'token')} {preposition} every request from {most.name}"
    if not contexts:
        return (
            f"{plural(len(report.other_skills), 'skill')}, and nothing always loaded"
            if report.other_skills
            else "No prompts found"
        )
    first = contexts[0]
    over = f", {first.excess:,} over budget" if first.excess else ""
    return f"{first.name} starts every request with {total_of(first)} tokens{over}"


def _summary(report: Report, contexts: Sequence[Context]) -> Markup:
    over = sum(1 for context in contexts if context.excess)
    parts: list[str] = []
    if contexts:
        breach = f"{over:,} of {len(contexts):,} contexts over budget" if len(contexts) > 1 else "Over budget"
        if over:
            parts.append(tag("span.over", breach))
        elif not (report.comparison and report.comparison.gaps):
            parts.append(tag("span.down", "Within budget"))
    tally = Counter(found.severity for found in report.findings if found.counts)
    if tally:
        figures = " and ".join(plural(tally[level], level) for level in ("error", "warning") if tally[level])
        parts.append(tag("a", f"{figures}, new or worse" if report.comparison else figures, href="#findings"))
    if report.comparison:
        parts.append(f"compared with {base_label(report.comparison)}")
    return tag("p.summary", *[text for part in parts for text in (" · ", part)][1:])


def _findings(findings: Sequence[Finding]) -> Markup:
    def listed(*statuses: str | None) -> list[Markup]:
        return [_finding(found, number) for number, found in enumerate(findings) if found.status in statuses]

    if not findings:
        return Markup()
    current = listed(None, "new", "worse")
    shown, more = current[:_SHOWN_FINDINGS], current[_SHOWN_FINDINGS:]
    blocks = [tag("ul.card.findings", *shown) if shown else tag("p.quiet", "None is new or worse.")]
    for title, items in (("more", more), ("fixed", listed("fixed")), ("unchanged", listed("unchanged"))):
        if items:
            blocks.append(tag("details", tag("summary", f"{len(items):,} {title}"), tag("ul.card.findings", *items)))
    return section("findings", "Findings", "", *blocks)


def _finding(found: Finding, number: int) -> Markup:
    advice, *commands = found.help.split("\n")
    level = "fixed" if found.status == "fixed" else str(found.severity)
    about = tag(
        "p.about.quiet",
        tag(f"b.{level}", level.capitalize()),
        tag("span.status", str(found.status)) if found.status in ("new", "worse") else "",
        tag("span", found.rule),
        tag("code", f"{found.path}:{found.line}"),
    )
    steps = [tag("p.help", advice) if advice else "", *(tag("pre", command.strip()) for command in commands)]
    return tag("li", about, tag("p", found.message), *steps, id=f"finding-{number}")


def _map_data(report: Report, contexts: Sequence[Context]) -> dict[str, object]:
    maps = Maps(report)
    entries = [
        {
            "title": f"Inside {plain(context.name)}",
            "facts": plain(_facts(context)),
            "always": maps.always(context),
            "later": maps.later(context.name, context.pieces),
        }
        for context in contexts
    ]
    if report.other_skills:
        nothing, skills = maps.later("", ()), maps.later("", report.other_skills)
        entries.append({"title": "Skills that no agent here loads", "facts": "", "always": nothing, "later": skills})
    findings = [{"rule": found.rule, "severity": found.severity} for found in report.findings]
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
