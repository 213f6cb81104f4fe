"""The tables of the Markdown report. Each comes as a short one to show and a longer one to fold."""

from collections.abc import Iterator
from typing import NamedTuple

from promptlint.formats import changes
from promptlint.formats.markdown_escape import code, prose, table_row
from promptlint.formats.text import total_of
from promptlint.model import Context, Piece, Report
from promptlint.model.changes import Comparison, ContextChange, PieceChange, SectionChange

SHOWN_CONTEXTS = 6
_UNDER = "↳ "


class Table(NamedTuple):
    header: str
    rows: list[str]
    fold: str = ""  # the summary to fold it under


def context_tables(report: Report) -> list[Table]:
    if report.comparison is None:
        header = _header("Context", ">Tokens", "Budget")
        ranked = sorted(report.contexts, key=lambda context: (not context.excess, -context.total_tokens))
        rows = [table_row(code(context.name), total_of(context), _budget(context)) for context in ranked]
        shown = SHOWN_CONTEXTS
    else:
        header = _header("Context", ">Before", ">After", ">Change", "Budget")
        now = {context.name: context for context in report.contexts}
        changed = changes.growth_first(report.comparison)
        rows = [_context_row(change, now.get(change.name)) for change in changed]
        shown = min(SHOWN_CONTEXTS, sum(bool(change.change) or not change.compared for change in changed))
        shown = len(rows) if len(rows) <= SHOWN_CONTEXTS else shown
    more = "More contexts" if shown else "Contexts"
    return [Table(header, rows[:shown]), Table(header, rows[shown:], f"{more} ({len(rows) - shown:,})")]


def change_tables(comparison: Comparison) -> list[Table]:
    def row(name: str, item: PieceChange | SectionChange, change: str, note: str) -> str:
        return table_row(name, f"{item.before:,}", f"{item.after:,}", change, note)

    def rows(causes: list[changes.Cause], limit: int | None) -> Iterator[str]:
        for piece, contexts in causes:
            name = code(changes.label(piece.kind, piece.name, piece.path))
            notes = prose(changes.piece_note(piece)), f"in {code(changes.some(contexts))}" if contexts else ""
            yield row(name, piece, f"**{changes.signed(piece.change)}**", ", ".join(filter(None, notes)))
            sections = changes.telling_sections(piece)
            for section in sections[:limit]:
                name, note = changes.section_label(section.trail), changes.section_note(section, piece.path)
                yield row(_UNDER + code(name), section, changes.signed(section.change), prose(note))
            if limit and (rest := sections[limit:]):
                change = changes.signed(sum(section.change for section in rest))
                yield table_row(f"{_UNDER}{len(rest):,} more", "", "", change, "")

    header = _header("What changed", ">Before", ">After", ">Change", "")
    causes = changes.causes(comparison)
    shown, everything = list(rows(causes[: changes.SHOWN_PIECES], changes.SHOWN_SECTIONS)), list(rows(causes, None))
    return [Table(header, shown), Table(header, everything if everything != shown else [], "Every change")]


def largest_tables(report: Report) -> list[Table]:
    """Without a base: where the tokens of the largest context are."""
    if not report.contexts:
        return []
    context = max(report.contexts, key=lambda context: context.total_tokens)

    def row(name: str, tokens: int) -> str:
        return table_row(name, f"{tokens:,}", f"{tokens / (context.total_tokens or 1):.0%}")

    def rows(pieces: list[Piece], limit: int) -> Iterator[str]:
        for piece in pieces:
            yield row(code(changes.label(piece.kind, piece.name, piece.path)), piece.tokens)
            yield from (row(_UNDER + code(heading), tokens) for tokens, heading in _chapters(piece)[:limit])

    header = _header(f"Largest in {code(context.name)}", ">Tokens", ">Share")
    ranked = sorted(context.always, key=lambda piece: -piece.tokens)
    first, shown, rest = ranked[:1], ranked[1 : changes.SHOWN_PIECES], ranked[changes.SHOWN_PIECES :]
    top = [*rows(first, changes.SHOWN_SECTIONS), *rows(shown, 0)]
    return [Table(header, top), Table(header, list(rows(rest, 0)), f"Smaller parts ({len(rest):,})")]


def _chapters(piece: Piece) -> list[tuple[int, str]]:
    """The outermost sections, or those below the title, largest first."""
    headed = [(index, section) for index, section in enumerate(piece.sections) if section.heading]
    tops = [index for index, section in headed if section.parent is None]
    parent = tops[0] if len(tops) == 1 else None
    return sorted(
        ((section.tokens, section.heading) for _, section in headed if section.parent == parent), reverse=True
    )


def _header(*titles: str) -> str:
    """A title that starts with > is that of a column of figures."""
    rule = ("--:" if title.startswith(">") else ":--" for title in titles)
    return f"{table_row(*(title.removeprefix('>') for title in titles))}\n{table_row(*rule)}"


def _context_row(change: ContextChange, context: Context | None) -> str:
    name = code(change.name) + (f" (was {code(change.old_name)})" if change.old_name else "")
    amount = f"**{changes.signed(change.change)}**" if change.change else "0"
    if not change.compared:
        amount = changes.NOT_COMPARED
    if change.change and change.before and change.after:
        amount += f" ({change.change / change.before:+,.1%})"
    if change.deferred:
        amount += f"<br>{change.deferred:,} moved to on-demand"
    before = "new" if change.before is None else f"{change.before:,}"
    if context:
        after = total_of(context)
    elif not change.compared:
        after = "unknown"
    else:
        after = "gone" if change.after is None else f"{change.after:,}"
    return table_row(name, before, after, amount, _budget(context) if context else "")


def _budget(context: Context) -> str:
    if context.budget is None:
        return ""
    return f"{context.budget:,}, **over by {context.excess:,}**" if context.excess else f"{context.budget:,}"
