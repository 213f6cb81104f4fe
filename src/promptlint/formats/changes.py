"""The files, sections and tools that changed against a base: as rows for any format, and as lines for a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from click import style

from promptlint.formats.plain import columns, plain
from promptlint.model import Kind, Report
from promptlint.model.changes import Comparison, ContextChange, PieceChange, SectionChange

SHOWN_PIECES = 6
SHOWN_SECTIONS = 4
NOT_COMPARED = "not compared"
_LOADS = {"always": "always", "conditional": "on a condition", "on-demand": "on demand"}


class Cause(NamedTuple):
    """A changed piece, with the figures of the context where it changed most."""

    piece: PieceChange
    contexts: list[str]  # none when it goes without saying


def causes(comparison: Comparison) -> list[Cause]:
    """Largest first. A piece that grew in one context and shrank in another comes twice."""
    found: dict[tuple[object, ...], Cause] = {}
    changes = [(piece, context.name) for context in comparison.contexts for piece in context.pieces]
    for piece, name in sorted(changes, key=lambda change: -abs(change[0].change)):
        key = label(piece.kind, piece.name, piece.path), piece.load_before, piece.load_after, piece.change < 0
        cause = found.setdefault(key, Cause(piece, []))
        if name not in cause.contexts:  # an agent can send one file twice
            cause.contexts.append(name)
    alone = len(comparison.contexts) == 1
    return [
        Cause(piece, [] if alone or all(name.startswith(piece.path) for name in names) else names)
        for piece, names in found.values()
    ]


def growth_first(comparison: Comparison) -> list[ContextChange]:
    """The contexts, largest change first. Growth is the news, even beside a larger saving."""
    return sorted(
        comparison.contexts, key=lambda context: (context.change <= 0, context.compared, -abs(context.change))
    )


def base_label(comparison: Comparison) -> str:
    return f"{comparison.revision} ({comparison.commit[:7] or 'no commit yet'})"


def loosenings(comparison: Comparison) -> list[str]:
    return [f"This change {clause}." for clause in comparison.loosened]


def not_compared(comparison: Comparison) -> str:
    """For a verdict: the files that were not compared. Empty if all were."""
    paths = list(dict.fromkeys(gap.path or "the repository" for gap in comparison.gaps))
    return some(paths, 2)


def signed(change: int) -> str:
    return f"{change:+,}" if change else "0"


def label(kind: Kind, name: str, path: str) -> str:
    listing = "listing" if name in path else f"listing of {name}"
    what = {"listing": listing, "tool": f"tool {name}", "system_prompt": f"prompt {name}"}.get(kind)
    return f"{path}: {what}" if what and name != path else path


def section_label(trail: Sequence[str]) -> str:
    """The heading, after that of its parent unless that is the outermost."""
    return " > ".join(trail[1:][-2:] or trail) or "(no heading)"


def piece_note(piece: PieceChange) -> str:
    if piece.load_before is None or piece.load_after is None:
        return "new" if piece.load_after else "no longer loaded"
    notes = [f"was {piece.old_path}"] if piece.old_path else []
    if piece.load_before != piece.load_after:
        notes.append(f"now loads {_LOADS[piece.load_after]}")
    return ", ".join(notes)


def section_note(section: SectionChange, path: str) -> str:
    move = section.moved
    if move is None:
        if not section.line:
            return "deleted"
        return "" if section.before else "new"
    # What stays behind a move is a pointer or a heading, so a tenth does not make it partial.
    verb = "moved" if move.tokens >= 0.9 * abs(section.change) else f"{move.tokens:,} moved"
    if move.load is None:
        return "still there, but no longer loaded" if move.path == path else f"{verb} to {move.path}, no longer loaded"
    if move.path == path and move.load == "always":
        return f"{verb} within the file"
    if section.change > 0:
        return f"{verb} from {move.path}"
    return f"{verb} to {move.path}, " + (
        "still always loaded" if move.load == "always" else f"loads {_LOADS[move.load]}"
    )


def telling_sections(piece: PieceChange) -> tuple[SectionChange, ...]:
    """The sections, unless they would only repeat what the piece's own row says."""
    if piece.load_before and piece.load_after and piece.load_before != piece.load_after:
        return ()
    lone = len(piece.sections) == 1 and not piece.sections[0].trail and not piece.sections[0].moved
    return () if lone else piece.sections


def change_lines(report: Report) -> list[str]:
    """What to print below the totals. Nothing without a base."""
    comparison = report.comparison
    if comparison is None:
        return []
    lines = []
    if rows := list(_rows(comparison)):
        rows.insert(0, (f"Since {base_label(comparison)}", "before", "after", "change", ""))
        cells = [[plain(cell) for cell in row] for row in rows]
        lines = columns([[style(cell, bold=True) if cell else "" for cell in cells[0]], *cells[1:]], "<>>><")
    return lines + [style(plain(sentence), fg="yellow") for sentence in loosenings(comparison)]


def _rows(comparison: Comparison) -> Iterator[tuple[str, str, str, str, str]]:
    def row(name: str, item: PieceChange | SectionChange, note: str) -> tuple[str, str, str, str, str]:
        return name, f"{item.before:,}", f"{item.after:,}", signed(item.change), note

    found = causes(comparison)
    for piece, contexts in found[:SHOWN_PIECES]:
        names = f"({some(contexts)})" if contexts else ""
        yield row(f"  {label(piece.kind, piece.name, piece.path)}", piece, f"{piece_note(piece)} {names}".strip())
        sections = telling_sections(piece)
        for section in sections[:SHOWN_SECTIONS]:
            yield row(f"    {section_label(section.trail)}", section, section_note(section, piece.path))
        if rest := sections[SHOWN_SECTIONS:]:
            yield f"    and {len(rest):,} more", "", "", signed(sum(section.change for section in rest)), ""
    if len(found) > SHOWN_PIECES:
        yield f"  and {len(found) - SHOWN_PIECES:,} more", "", "", "", "--format markdown or json lists them"


def some(names: Sequence[str], shown: int = 3) -> str:
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
