"""The data from which the HTML report's script draws the view of each context."""

import json
from collections.abc import Sequence

from promptlint.formats.html.findings import concerns
from promptlint.formats.html.map import Maps, Node
from promptlint.formats.plain import plain
from promptlint.model import Context, Report

OTHER_SKILLS = "Other skills"
_LEAST_SHARE = 0.0005  # of a window; less would read as 0.0%


def write_data(report: Report, contexts: Sequence[Context]) -> str:
    """JSON that can stand inside a script element. The first view is the one that the page opens with."""
    maps = Maps(report)
    views = [_view_context(context, maps, report) for context in contexts]
    if report.other_skills:
        views.append(_view_other_skills(maps, report))
    skills = {skill.path for skill in report.other_skills}
    findings = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "general": not finding.contexts and finding.path not in skills,
            "fails": finding.counts and finding.severity == "error",
        }
        for finding in report.findings
    ]
    data = {"views": views, "nodes": [_write_node(node) for node in maps.nodes], "findings": findings}
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _write_node(node: Node) -> dict[str, object]:
    """Empty fields are left out."""
    fields = node._asdict() | {"step": node.step and node.step._asdict()}
    return {name: value for name, value in fields.items() if value}


def _view_context(context: Context, maps: Maps, report: Report) -> dict[str, object]:
    findings = enumerate(report.findings)
    return {
        "name": plain(context.name),
        "title": f"Inside {plain(context.name)}",
        "facts": plain(_list_facts(context)),
        "uncounted": [plain(name) for name in context.uncounted],
        "always": maps.add_always_loaded(context),
        "later": maps.add_deferred(context.pieces, context),
        "findings": [number for number, finding in findings if finding.contexts and concerns(finding, context)],
    }


def _view_other_skills(maps: Maps, report: Report) -> dict[str, object]:
    paths = {skill.path for skill in report.other_skills}
    return {
        "name": OTHER_SKILLS,
        "title": "Skills that no agent here loads",
        "facts": "",
        "uncounted": [],
        "always": maps.add_deferred(()),
        "later": maps.add_deferred(report.other_skills),
        "findings": [number for number, finding in enumerate(report.findings) if finding.path in paths],
    }


def _list_facts(context: Context) -> str:
    facts = []
    if context.parent:
        facts.append(f"{context.own_tokens:,} from files that {context.parent.name} does not start with")
    if context.kind == "plugin":
        facts.append("what installing it adds")
    if context.context_window and context.total_tokens >= _LEAST_SHARE * context.context_window:
        least = "at least " if context.partial else ""
        share = context.total_tokens / context.context_window
        facts.append(f"{least}{share:.1%} of a {context.context_window:,}-token window")
    if context.fixed_tokens:
        facts.append(f"the agent's own prompt adds about {context.fixed_tokens:,}")
    return " · ".join(filter(None, (*facts, context.basis)))
