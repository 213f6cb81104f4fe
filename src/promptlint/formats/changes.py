"""The files, sections and tools that changed against a base: as rows for any format, and as lines for a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from click import style

from promptlint.formats.plain import columns, plain
from promptlint.model import Kind
from promptlint.model.changes import Comparison, ContextChange, MovedText, PieceChange, SectionChange

SHOWN_PIECES = 6
SHOWN_SECTIONS = 4
NOT_COMPARED = "not compared"
_LOADS = {"always": "always", "conditional": "on a condition", "on-demand": "on demand"}


class Cause(NamedTuple):
    """A changed piece, with the figures of the context where it changed most."""

    piece: PieceChange
    contexts: list[str]  # empty when there is only one context, or the path already names them


def list_causes(comparison: Comparison) -> list[Cause]:
    """List the changed pieces, largest change first. One that grew in one context and shrank in another comes twice."""
    changes = [(piece, context.name) for context in comparison.contexts for piece in context.pieces]
    changes.sort(key=lambda change: -abs(change[0].change))
    causes: dict[tuple[object, ...], Cause] = {}
    for piece, name in changes:
        key = piece_label(piece.kind, piece.name, piece.path), piece.load_before, piece.load_after, piece.change < 0
        cause = causes.setdefault(key, Cause(piece, []))
        if name not in cause.contexts:  # an agent can send one file twice
            cause.contexts.append(name)
    for cause in causes.values():
        if len(comparison.contexts) == 1 or all(name.startswith(cause.piece.path) for name in cause.contexts):
            cause.contexts.clear()
    return list(causes.values())


def growth_first(comparison: Comparison) -> list[ContextChange]:
    """Sort the contexts: those that grew, those that were not compared, then the rest. Larger changes come first."""
    return sorted(
        comparison.contexts, key=lambda context: (context.change <= 0, context.compared, -abs(context.change))
    )


def base_label(comparison: Comparison) -> str:
    return f"{comparison.revision} ({comparison.commit[:7] or 'no commit yet'})"


def loosening_sentences(comparison: Comparison) -> list[str]:
    return [f"This change {clause}." for clause in comparison.loosened]


def name_gaps(comparison: Comparison) -> str:
    """Name the files that were not compared, or return "" if all were."""
    paths = list(dict.fromkeys(gap.path or "the repository" for gap in comparison.gaps))
    return join_names(paths, 2)


def signed(change: int) -> str:
    return f"{change:+,}" if change else "0"


def piece_label(kind: Kind, name: str, path: str) -> str:
    """Name a piece, as in "CLAUDE.md" or "bot.py: tool search"."""
    if name == path:
        return path
    if kind == "listing" and name in path:
        return f"{path}: listing"
    if kind == "listing":
        return f"{path}: listing of {name}"
    if kind == "tool":
        return f"{path}: tool {name}"
    if kind == "system_prompt":
        return f"{path}: prompt {name}"
    return path


def section_label(trail: Sequence[str]) -> str:
    """Name a section by its last two headings, leaving out the outermost, as in "Testing > Fixtures"."""
    below_outermost = trail[1:]
    return " > ".join(below_outermost[-2:] or trail) or "(no heading)"


def piece_note(piece: PieceChange) -> str:
    """Say what happened to a piece apart from its size, as in "now loads on demand"."""
    if piece.load_before is None or piece.load_after is None:
        return "new" if piece.load_after else "no longer loaded"
    notes = [f"was {piece.old_path}"] if piece.old_path else []
    if piece.load_before != piece.load_after:
        notes.append(f"now loads {_LOADS[piece.load_after]}")
    return ", ".join(notes)


def section_note(section: SectionChange, path: str) -> str:
    """Say what happened to a section of the file at `path`, as in "new" or "moved from AGENTS.md"."""
    if section.moved:
        return _describe_move(section.moved, section.change, path)
    if not section.line:
        return "deleted"
    if not section.before:
        return "new"
    return ""


def _describe_move(move: MovedText, change: int, path: str) -> str:
    # What stays behind a move is a pointer or a heading, so a tenth does not make it partial.
    verb = "moved" if move.tokens >= 0.9 * abs(change) else f"{move.tokens:,} moved"
    if move.load is None and move.path == path:
        return "still there, but no longer loaded"
    if move.load is None:
        return f"{verb} to {move.path}, no longer loaded"
    if move.load == "always" and move.path == path:
        return f"{verb} within the file"
    if change > 0:
        return f"{verb} from {move.path}"
    if move.load == "always":
        return f"{verb} to {move.path}, still always loaded"
    return f"{verb} to {move.path}, loads {_LOADS[move.load]}"


def sections_to_show(piece: PieceChange) -> tuple[SectionChange, ...]:
    """Return the changed sections, unless they would only repeat what the piece's own row says."""
    if piece.load_before and piece.load_after and piece.load_before != piece.load_after:
        return ()
    if len(piece.sections) == 1 and not piece.sections[0].trail and not piece.sections[0].moved:
        return ()
    return piece.sections


def change_lines(comparison: Comparison) -> list[str]:
    """Render the table of changes for a terminal, and below it what the change relaxes in the config."""
    lines = []
    rows = [[plain(cell) for cell in row] for row in _rows(comparison)]
    if rows:
        titles = [plain(f"Since {base_label(comparison)}"), "before", "after", "change"]
        header = [style(title, bold=True) for title in titles] + [""]
        lines = columns([header, *rows], "<>>><")
    return lines + [style(plain(sentence), fg="yellow") for sentence in loosening_sentences(comparison)]


def _rows(comparison: Comparison) -> Iterator[tuple[str, str, str, str, str]]:
    def row(name: str, item: PieceChange | SectionChange, note: str) -> tuple[str, str, str, str, str]:
        return name, f"{item.before:,}", f"{item.after:,}", signed(item.change), note

    causes = list_causes(comparison)
    for piece, contexts in causes[:SHOWN_PIECES]:
        note = piece_note(piece)
        if contexts:
            note += f" ({join_names(contexts)})"
        yield row(f"  {piece_label(piece.kind, piece.name, piece.path)}", piece, note.strip())
        sections = sections_to_show(piece)
        for section in sections[:SHOWN_SECTIONS]:
            yield row(f"    {section_label(section.trail)}", section, section_note(section, piece.path))
        rest = sections[SHOWN_SECTIONS:]
        if rest:
            yield f"    and {len(rest):,} more", "", "", signed(sum(section.change for section in rest)), ""
    if len(causes) > SHOWN_PIECES:
        yield f"  and {len(causes) - SHOWN_PIECES:,} more", "", "", "", "--format markdown or json lists them"


def join_names(names: Sequence[str], shown: int = 3) -> str:
    """Join the first few names, as in "claude, codex, gemini and 2 more"."""
    joined = ", ".join(names[:shown])
    if len(names) > shown:
        joined += f" and {len(names) - shown:,} more"
    return joined
