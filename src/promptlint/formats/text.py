"""What `check` prints: totals against budgets, then findings, worst first."""

from collections import Counter
from collections.abc import Iterator, Sequence

from click import style

from promptlint.formats.plain import columns, plain, plural, shortened
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Finding, Report

MAX_APPS = 5
MAX_FINDINGS = 12
MAX_NOTES = 4
MAX_NAME = 60
_NOTHING_FOUND = (
    "No prompts found: looked for CLAUDE.md, AGENTS.md and other agents' instructions, rules and skills, "
    "and for system prompts and tools in Python, TypeScript, JavaScript and data files.\n"
)


def render(report: Report, *, everything: bool = False) -> str:
    if is_empty(report):
        return nothing_found(report, everything)
    relevant = [found for found in report.findings if found.counts or (everything and found.status == "unchanged")]
    shown = relevant if everything else _most_useful(relevant)
    blocks = [list(_totals(report, everything))]
    if report.comparison:
        from promptlint.formats.changes import change_lines

        blocks.append(change_lines(report))
    blocks.append([line for finding in shown for line in finding_lines(finding)])
    if left_out := Counter(f.rule for f in relevant) - Counter(f.rule for f in shown):
        kinds = ", ".join(f"{count} {rule}" for rule, count in left_out.most_common())
        blocks.append([f"And {left_out.total():,} more, which --all lists: {kinds}"])
    said = {finding.message for finding in shown}
    notes = [note for note in (*uncounted(report.contexts), *report.notes) if note not in said]
    blocks.append([*note_lines(notes, everything), _summary(report)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def is_empty(report: Report) -> bool:
    return not (report.contexts or report.findings or report.other_skills or report.comparison)


def nothing_found(report: Report, everything: bool) -> str:
    return _NOTHING_FOUND + "".join(f"{line}\n" for line in note_lines(report.notes, everything))


def finding_lines(finding: Finding) -> Iterator[str]:
    colour = "red" if finding.severity == "error" else "yellow"
    label = style(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True)
    status = f" ({finding.status})" if finding.status else ""
    yield f"{style(f'{plain(finding.path)}:{finding.line}', bold=True)}: {label} {plain(finding.message)}{status}"
    for number, line in enumerate(finding.help.split("\n") if finding.help else ()):
        yield f"        {plain(line)}" if number else f"  {style('help:', fg='cyan')} {plain(line)}"


def total_of(context: Context) -> str:
    return format_tokens(context.total_tokens, context.partial)


def note_lines(notes: Sequence[str], everything: bool) -> list[str]:
    if not everything and len(notes) > MAX_NOTES + 1:
        notes = [*notes[:MAX_NOTES], f"and {len(notes) - MAX_NOTES:,} more notes, which --all lists"]
    return [style(f"note: {plain(note)}", dim=True) for note in notes]


def uncounted(contexts: Sequence[Context]) -> list[str]:
    """An app says so itself, with "at least"."""
    agents = [context for context in contexts if context.kind == "agent"]
    things = list(dict.fromkeys(thing for agent in agents for thing in agent.uncounted))
    more = f", and {len(things) - 3} more that `promptlint show` lists" if len(things) > 3 else ""
    return [f"not counted: {', '.join(things[:3])}{more}"] if things else []


def _most_useful(findings: Sequence[Finding]) -> list[Finding]:
    """The worst few, making room for the worst of each rule."""
    firsts = {finding.rule: index for index, finding in reversed(list(enumerate(findings)))}
    others = [index for index in range(len(findings)) if index != firsts[findings[index].rule]]
    return [findings[index] for index in sorted([*firsts.values(), *others[: max(0, MAX_FINDINGS - len(firsts))]])]


def _totals(report: Report, everything: bool) -> Iterator[str]:
    apps = [context for context in report.contexts if context.kind == "app"]
    unlisted = [] if everything else [app for app in apps[MAX_APPS:] if not app.excess and not _change(app)]
    hidden = set(unlisted)
    against_base = report.comparison is not None
    head = ["Always loaded", *(["before", "tokens", "change"] if against_base else ["tokens"]), "budget", ""]
    rows = [[style(cell, bold=True) if cell else "" for cell in head]]
    changes = report.comparison.contexts if report.comparison else ()
    unknown = {change.name for change in changes if not change.compared}
    listed = [context for context in report.contexts if context not in hidden]
    rows += [_row(context, against_base, compared=context.name not in unknown) for context in listed]
    if report.contexts:
        yield from columns(rows, "<" + ">" * (len(head) - 2) + "<")
    if unlisted:
        yield f"  and {plural(len(unlisted), 'smaller app context')}, which `promptlint show` lists"
    if report.other_skills and not report.contexts:
        yield f"Nothing is always loaded: {plural(len(report.other_skills), 'skill')} load only once installed."


def _row(context: Context, against_base: bool, *, compared: bool) -> list[str]:
    figures = [total_of(context)]
    if against_base:
        change = f"{_change(context):+,}" if _change(context) else "0"
        figures = [f"{context.base_tokens or 0:,}", *figures, change if compared else "not compared"]
    remarks = [style(f"over by {context.excess:,}", fg="red")] if context.excess else []
    if local := sum(piece.tokens for piece in context.always if piece.local):
        remarks.append(f"{local:,} in files that git ignores")
    if context.from_documentation:
        remarks.append(style("from its documentation", dim=True))
    return [f"  {shortened(context.name, MAX_NAME)}", *figures, f"{context.budget:,}", ", ".join(remarks)]


def _change(context: Context) -> int:
    return 0 if context.base_tokens is None else context.total_tokens - context.base_tokens


def _summary(report: Report) -> str:
    statuses = Counter(finding.status for finding in report.findings)
    counted = [finding for finding in report.findings if finding.counts]
    severities = Counter(finding.severity for finding in counted)
    verdict = ", ".join(plural(severities[level], level) for level in ("error", "warning") if severities[level])
    if report.comparison:
        verdict = f"{verdict} new or worse" if verdict else "No new findings"
        verdict += "".join(f", {statuses[status]:,} {status}" for status in ("unchanged", "fixed") if statuses[status])
        if report.comparison.gaps:
            from promptlint.formats.changes import not_compared

            verdict += f"; not compared: {plain(not_compared(report.comparison))}"
    fixable = sum(bool(finding.edits) for finding in counted)
    fixing = f" --fix repairs {fixable:,}." if fixable else ""
    return f"{style(verdict or 'No findings', bold=True)}.{fixing} Tokenizer: {report.tokenizer}."
