"""What `show` prints: where each context's tokens go, by file and section."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from click import style

from promptlint.formats.history import explain_history, history_lines
from promptlint.formats.plain import columns, format_price, plain, plural, shorten
from promptlint.formats.text import format_total, is_empty, join_blocks, note_lines, nothing_found
from promptlint.linter.wording import Share, shares
from promptlint.model import Context, Piece, Report, Section
from promptlint.model.history import History
from promptlint.text.sections import title_of

BAR_WIDTH = 16
MAX_SHARES = 12
MAX_PARTS = 6  # sections or entries under one file or listing
SMALLEST_PART = 0.02  # of the context
MAX_DEFERRED = 3
MAX_OTHER_SKILLS = 10
MAX_APPS_IN_DETAIL = 5
MAX_LABEL = 72


class _Row(NamedTuple):
    tokens: int
    depth: int
    label: str
    remark: str = ""


def render(report: Report, *, everything: bool = False, prices: Mapping[str, Any] | None = None) -> str:
    """Render the breakdown for a terminal. `prices` holds each context's cost of 1,000 requests, by name."""
    if is_empty(report):
        return nothing_found(report, everything)
    apps = [context for context in report.contexts if context.kind == "app"]
    small_apps = [] if everything else apps[MAX_APPS_IN_DETAIL:]
    detailed = report.contexts[: len(report.contexts) - len(small_apps)]
    blocks = [list(_context_lines(context, everything, prices, report.history)) for context in detailed]
    if small_apps:
        rows = [
            (f"  {format_total(app)}", plain(app.name), style(plain(_location(app)), dim=True)) for app in small_apps
        ]
        blocks.append([style("Smaller app contexts", bold=True), *columns(rows, "><<")])
    if report.other_skills:
        title = f"{plural(len(report.other_skills), 'skill')} that no agent loads from here"
        blocks.append([style(title, bold=True), *_list_largest(report.other_skills, everything, MAX_OTHER_SKILLS)])
    method = [explain_history(report.history)] if report.history else []
    blocks.append([*note_lines(report.notes, everything), *method, f"Tokenizer: {report.tokenizer}."])
    return join_blocks(blocks)


def _context_lines(
    context: Context, everything: bool, prices: Mapping[str, Any] | None, history: History | None
) -> Iterator[str]:
    yield from _heading_lines(context)
    if prices is not None:
        price = prices[context.name]
        yield f"  1,000 requests: {format_price(*price) if price else 'unknown for this model'}"
    yield from _table(context.always, everything)

    touched = [piece for piece in context.pieces if piece.touched]
    if touched:
        extra = sum(piece.tokens for piece in touched)
        yield style(f"  After the read: {extra:,} more, {context.total_tokens + extra:,} in all", bold=True)
        yield from _table(touched, everything)

    listed = set(touched)
    if history and context.kind == "agent":
        scoped = [piece for piece in context.pieces if piece.loads_after]
        listed.update(scoped)
        yield from history_lines(context, scoped, history, everything)

    for load, title in (("conditional", "When a matching file is read"), ("on-demand", "On demand")):
        deferred = [piece for piece in context.pieces if piece.load == load and piece not in listed]
        if deferred:
            tokens = sum(piece.tokens for piece in deferred)
            yield f"  {title}: {tokens:,} tokens in {plural(len(deferred), 'piece')}"
            yield from _list_largest(deferred, everything, MAX_DEFERRED)
    if context.uncounted:
        yield f"  Not counted: {plain(', '.join(context.uncounted))}"


def _heading_lines(context: Context) -> Iterator[str]:
    budget = f"{context.total_tokens / context.budget:.0%} of its budget" if context.budget else "with a budget of 0"
    yield f"{style(plain(context.name), bold=True)}: {format_total(context)} tokens on every request, {budget}"
    facts = [fact for fact in (context.model, context.basis) if fact]
    if context.fixed_tokens:
        facts.append(f"its own prompt adds about {context.fixed_tokens:,}")
    if facts:
        yield style(f"  {plain('; '.join(facts))}", dim=True)


def _table(pieces: Sequence[Piece], everything: bool) -> list[str]:
    """Draw a bar for each file or listing, and below it for its largest sections or entries."""
    total = sum(piece.tokens for piece in pieces)
    if not total:
        return []
    shown = shares(pieces)
    rest: list[Share] = []
    if not everything and len(shown) > MAX_SHARES + 1:
        shown, rest = shown[:MAX_SHARES], shown[MAX_SHARES:]
    min_tokens = 0 if everything else total * SMALLEST_PART
    max_parts = None if everything else MAX_PARTS
    rows: list[_Row] = []
    for share in shown:
        if share.pieces[0].kind in ("listing", "tool"):
            rows += _listing_rows(share, min_tokens, max_parts)
        else:
            rows.append(_Row(share.tokens, 0, share.label, _file_remarks(share)))
            rows += _section_rows(share.pieces[0].sections, min_tokens, max_parts)
    if rest:
        rows.append(_Row(sum(share.tokens for share in rest), 0, f"{len(rest)} more files"))
    return columns([_cells(row, total) for row in rows], ">><<")


def _cells(row: _Row, total: int) -> tuple[str, str, str, str]:
    block = "▒" if row.depth else "█"
    bar = style(block * round(BAR_WIDTH * row.tokens / total), fg="cyan")
    label = "  " * row.depth + shorten(row.label, MAX_LABEL)
    if row.remark:
        label += style(f"  {plain(row.remark)}", dim=True)
    return f"  {row.tokens:,}", f"{row.tokens / total:.0%}", bar, label


def _listing_rows(share: Share, min_tokens: float, max_parts: int | None) -> Iterator[_Row]:
    """Yield a row for a listing or for all the tools, and one for each of its largest entries."""
    yield _Row(share.tokens, 0, share.label, f"{len(share.pieces):,} in all")
    entries = sorted(share.pieces, key=lambda piece: -piece.body_tokens)
    for piece in entries[:max_parts]:
        if piece.body_tokens >= min_tokens or piece.kind == "tool":
            yield _Row(piece.body_tokens, 1, piece.name, f"{piece.path}:{piece.line}" if piece.tool else "")


def _file_remarks(share: Share) -> str:
    first = share.pieces[0]
    remarks = []
    if first.via:
        remarks.append(f"imported by {first.via[-1]}")
    if len(share.pieces) > 1 and share.pieces[1].body == first.body:
        remarks.append(f"sent {len(share.pieces)} times")
    if first.local:
        remarks.append("local: git ignores it")
    if first.partial:
        remarks.append("part is known only at run time")
    return ", ".join(remarks)


def _section_rows(sections: Sequence[Section], min_tokens: float, max_parts: int | None) -> Iterator[_Row]:
    """Yield the largest sections, in the order of the file."""
    title = title_of(sections)  # its row would only repeat that of the file
    candidates = [index for index, section in enumerate(sections) if index != title and section.tokens >= min_tokens]
    largest = sorted(candidates, key=lambda index: -sections[index].tokens)[:max_parts]
    depths: dict[int | None, int] = {}
    for index in sorted(largest):
        section = sections[index]
        depths[index] = depths.get(section.parent, 0) + 1
        remark = f"line {section.line}"
        if section.advice == "move":
            remark += ", could move"
        yield _Row(section.tokens, depths[index], section.heading or "(no heading)", remark)


def _list_largest(pieces: Sequence[Piece], everything: bool, limit: int) -> list[str]:
    """List pieces that do not always load, each with what makes it load."""
    largest = sorted(pieces, key=lambda piece: -piece.tokens)
    if not everything:
        largest = largest[:limit]
    rows = []
    for piece in largest:
        name = piece.name if piece.tool else piece.path
        when = style(shorten(piece.when, MAX_LABEL), dim=True) if piece.when else ""
        rows.append((f"    {piece.tokens:,}", shorten(name, MAX_LABEL), when))
    return columns(rows, "><<")


def _location(context: Context) -> str:
    if not context.pieces:
        return ""
    return f"{context.pieces[0].path}:{context.pieces[0].line}"
