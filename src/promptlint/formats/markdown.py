"""A report for a pull request: the verdict, the totals, what caused them, then the findings, with the detail folded."""

from collections.abc import Iterable, Iterator, Sequence

from promptlint.formats.changes import base_label, caution_sentences
from promptlint.formats.headline import write_headline
from promptlint.formats.markdown_escape import code, prose
from promptlint.formats.markdown_tables import Table, change_tables, context_tables, deferred_tables, largest_tables
from promptlint.formats.plain import plural
from promptlint.model import Finding, Report
from promptlint.text.name_lists import list_names

UNCHANGED = "<!-- promptlint-report: unchanged -->"  # tells `comment` that there is nothing to say
SHOWN_FINDINGS = 8
# A report has at most ten lists, and a comment on GitHub takes 65,536 characters.
LIST_BYTES = 5_600


def render(report: Report) -> str:
    blocks = [f"### {_verdict(report)}"]
    cautions = _cautions(report)
    if cautions:
        blocks.append(_join_within_limit(f"- ⚠️ {prose(caution)}" for caution in cautions))

    tables = context_tables(report)
    if report.comparison:
        tables += change_tables(report.comparison) + deferred_tables(report.comparison)
    else:
        tables += largest_tables(report)
    blocks += [_render_table(table) for table in tables if table.rows and not table.fold]
    blocks += _finding_blocks(report.findings)
    blocks += [_render_table(table) for table in tables if table.rows and table.fold]

    blocks += _footer_blocks(report)
    return "\n\n".join(blocks) + "\n"


def _footer_blocks(report: Report) -> Iterator[str]:
    footer = f"Tokens loaded on every request. Tokenizer: {code(report.tokenizer)}."
    shown_above = set()
    if report.comparison:
        footer += f" Base: {code(base_label(report.comparison))}."
        shown_above = {gap.message for gap in report.comparison.gaps}
    notes = [note for note in report.notes if note not in shown_above]
    if notes:
        yield _fold(plural(len(notes), "note"), _join_within_limit(f"- ℹ️ {prose(note)}" for note in notes))
    yield f"<sub>{footer}</sub>"
    if _is_unchanged(report):
        yield UNCHANGED


def _cautions(report: Report) -> list[str]:
    """List what a reviewer must know before reading the figures."""
    if report.comparison is None:
        return []
    return caution_sentences(report.comparison) + [gap.message for gap in report.comparison.gaps]


def _verdict(report: Report) -> str:
    counted = [finding for finding in report.findings if finding.counts]
    if any(finding.severity == "error" for finding in counted):
        icon = "❌"
    elif counted or _cautions(report):
        icon = "⚠️"
    else:
        icon = "✅"
    headline = write_headline(report)
    return f"{icon} promptlint: {headline} · {_count_findings(counted, against_base=report.comparison is not None)}"


def _count_findings(findings: Sequence[Finding], *, against_base: bool) -> str:
    """Count findings in words, as in "1 new error (`broken-import`), 2 new warnings"."""
    prefix = ""
    if against_base:
        present = {finding.status for finding in findings}
        statuses = [status for status in ("new", "worse") if status in present]
        prefix = " or ".join(statuses or ["new"]) + " "
    errors = [finding for finding in findings if finding.severity == "error"]
    counts = []
    if errors:  # name their rules, since the change in tokens need not be the cause
        rules = list(dict.fromkeys(error.rule for error in errors))
        counts.append(f"{plural(len(errors), prefix + 'error')} ({code(list_names(rules, 2))})")
    if len(findings) > len(errors):
        counts.append(plural(len(findings) - len(errors), prefix + "warning"))
    return ", ".join(counts) or f"no {prefix}findings"


def _finding_blocks(findings: Sequence[Finding]) -> Iterator[str]:
    counted = [finding for finding in findings if finding.counts]
    if counted:
        yield "**Findings**"
        yield _finding_list(counted[:SHOWN_FINDINGS])
    rest = counted[SHOWN_FINDINGS:]
    if rest:
        yield _fold(plural(len(rest), "more finding"), _finding_list(rest))

    titles = []
    old = []
    for status in ("fixed", "unchanged"):
        group = [finding for finding in findings if finding.status == status]
        if group:
            titles.append(plural(len(group), f"{status} finding"))
            old += group
    if old:
        yield _fold(", ".join(titles), _finding_list(old))


def _finding_list(findings: Sequence[Finding]) -> str:
    return _join_within_limit(_finding_item(finding) for finding in findings)


def _finding_item(finding: Finding) -> str:
    if finding.status == "fixed":
        icon = "✅"
    elif finding.severity == "error":
        icon = "❌"
    else:
        icon = "⚠️"
    about = code(finding.rule)
    if finding.status:
        about += f", {finding.status}"
    item = f"- {icon} {code(f'{finding.path}:{finding.line}')} {prose(finding.message)} ({about})"
    if finding.counts and finding.advice:
        item += f"<br>↳ {prose(finding.advice)}"
        if finding.command_lines:
            item += " " + ", then ".join(map(code, finding.command_lines))
    return item


def _is_unchanged(report: Report) -> bool:
    comparison = report.comparison
    if comparison is None or _cautions(report) or any(context.change for context in comparison.everywhere):
        return False
    if any(piece.load == "conditional" for context in comparison.contexts for piece in context.deferred_pieces):
        return False
    return all(finding.status == "unchanged" for finding in report.findings)


def _render_table(table: Table) -> str:
    body = f"{table.header}\n{_join_within_limit(table.rows)}"
    return _fold(table.fold, body) if table.fold else body


def _fold(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _join_within_limit(lines: Iterable[str]) -> str:
    """Join as many whole lines as fit in LIST_BYTES, and say how many are left out."""
    kept = []
    room = LIST_BYTES
    remaining = iter(lines)
    for line in remaining:
        room -= len(line.encode()) + 1
        if room < 0:
            left_out = 1 + len(list(remaining))
            kept.append(f"\n… and {left_out:,} more; `--format json` has them all.")
            break
        kept.append(line)
    return "\n".join(kept)
