"""A report for a pull request: the verdict, the totals, what caused them, then the findings, with the detail folded."""

from collections.abc import Iterable, Iterator, Sequence

from promptlint.formats.changes import base_label, growth_first, loosenings, not_compared, signed, some
from promptlint.formats.markdown_escape import code, prose
from promptlint.formats.markdown_tables import Table, change_tables, context_tables, largest_tables
from promptlint.formats.plain import plural
from promptlint.formats.text import total_of
from promptlint.model import Finding, Report

UNCHANGED = "<!-- promptlint-report: unchanged -->"  # tells `comment` that there is nothing to say
SHOWN_FINDINGS = 8
# A report has at most nine lists, and a comment on GitHub takes 65,536 characters.
LIST_BYTES = 6_200


def render(report: Report) -> str:
    comparison = report.comparison
    blocks = [f"### {_verdict(report)}"]
    if cautions := _cautions(report):
        blocks.append(_fitted(f"- ⚠️ {prose(caution)}" for caution in cautions))
    details = change_tables(comparison) if comparison else largest_tables(report)
    tables = [table for table in (*context_tables(report), *details) if table.rows]
    blocks += [_table(table) for table in tables if not table.fold]
    blocks += _findings(report.findings)
    blocks += [_table(table) for table in tables if table.fold]
    gaps = {gap.message for gap in comparison.gaps} if comparison else set()
    if notes := [note for note in report.notes if note not in gaps]:
        blocks.append(_folded(plural(len(notes), "note"), _fitted(f"- ℹ️ {prose(note)}" for note in notes)))
    base = f" Base: {code(base_label(comparison))}." if comparison else ""
    blocks.append(f"<sub>Tokens loaded on every request. Tokenizer: {code(report.tokenizer)}.{base}</sub>")
    if _nothing_changed(report):
        blocks.append(UNCHANGED)
    return "\n\n".join(blocks) + "\n"


def _cautions(report: Report) -> list[str]:
    """What a reviewer must know before reading the figures."""
    comparison = report.comparison
    return [*loosenings(comparison), *(gap.message for gap in comparison.gaps)] if comparison else []


def _verdict(report: Report) -> str:
    counted = [found for found in report.findings if found.counts]
    errors = sum(found.severity == "error" for found in counted)
    statuses = [status for status in ("new", "worse") if any(found.status == status for found in counted)]
    age = f"{' or '.join(statuses) or 'new'} " if report.comparison else ""
    counts = [plural(n, age + what) for n, what in ((errors, "error"), (len(counted) - errors, "warning")) if n]
    if errors:  # the change in tokens need not be the cause
        counts[0] += f" ({code(some(list(dict.fromkeys(f.rule for f in counted if f.severity == 'error')), 2))})"
    mark = "❌" if errors else "⚠️" if counted or _cautions(report) else "✅"
    return f"{mark} promptlint: {_headline(report)} · {', '.join(counts) or f'no {age}findings'}"


def _headline(report: Report) -> str:
    if report.comparison is None:
        if not report.contexts:
            return "nothing is loaded on every request"
        largest = max(report.contexts, key=lambda context: context.total_tokens)
        return f"{code(largest.name)} starts every request with {total_of(largest)} tokens"
    changed = [context for context in growth_first(report.comparison) if context.change]
    gaps = not_compared(report.comparison)
    caveat = f"{code(gaps)} not compared" if gaps else ""
    if not changed:
        return caveat or "no change in tokens per request"
    most, *rest = changed
    unit = "token" if abs(most.change) == 1 else "tokens"
    others = f", and {plural(len(rest), 'other context')} changed" if rest else ""
    return f"{signed(most.change)} {unit} on every request of {code(most.name)}{others}" + (caveat and f"; {caveat}")


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    counted = [found for found in findings if found.counts]
    if counted:
        yield "**Findings**"
        yield _fitted(map(_finding, counted[:SHOWN_FINDINGS]))
    if rest := counted[SHOWN_FINDINGS:]:
        yield _folded(plural(len(rest), "more finding"), _fitted(map(_finding, rest)))
    old = [[found for found in findings if found.status == status] for status in ("fixed", "unchanged")]
    titles = [plural(len(group), f"{group[0].status} finding") for group in old if group]
    if titles:
        yield _folded(", ".join(titles), _fitted(_finding(found) for group in old for found in group))


def _finding(found: Finding) -> str:
    mark = "✅" if found.status == "fixed" else "❌" if found.severity == "error" else "⚠️"
    about = ", ".join(filter(None, (code(found.rule), found.status)))
    lines = [f"- {mark} {code(f'{found.path}:{found.line}')} {prose(found.message)} ({about})"]
    advice, _, command = found.help.partition("\n")
    if found.counts and advice:
        lines.append(f"↳ {prose(advice)} {code(command)}" if command else f"↳ {prose(advice)}")
    return "<br>".join(lines)


def _nothing_changed(report: Report) -> bool:
    comparison = report.comparison
    if comparison is None or _cautions(report) or any(context.change for context in comparison.contexts):
        return False
    return all(found.status == "unchanged" for found in report.findings)


def _table(table: Table) -> str:
    body = f"{table.header}\n{_fitted(table.rows)}"
    return _folded(table.fold, body) if table.fold else body


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _fitted(lines: Iterable[str]) -> str:
    """As many whole lines as fit, and a count of the rest."""
    kept, room, left = [], LIST_BYTES, iter(lines)
    for line in left:
        room -= len(line.encode()) + 1
        if room < 0:
            kept.append(f"\n… and {1 + sum(1 for _ in left):,} more; `--format json` has them all.")
            break
        kept.append(line)
    return "\n".join(kept)
