"""What `show` prints: where each context's tokens go, by file and section."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from click import style

from promptlint.formats.plain import columns, plain, plural, shortened
from promptlint.formats.text import is_empty, note_lines, nothing_found, total_of
from promptlint.linter.wording import Share, shares
from promptlint.model import Context, Piece, Report, Section

BAR_WIDTH = 16
MAX_SHARES = 12
MAX_PARTS = 6  # sections or entries under one file or listing
SMALLEST_PART = 0.02  # of the context
MAX_LATER = 3
MAX_APPS_IN_DETAIL = 5
MAX_LABEL = 72


class _Row(NamedTuple):
    tokens: int
    depth: int
    label: str
    remark: str = ""


def render(report: Report, *, everything: bool = False, prices: Mapping[str, Any] | None = None) -> str:
    """`prices` holds each context's cost of 1,000 requests, by name."""
    if is_empty(report):
        return nothing_found(report, everything)
    apps = [context for context in report.contexts if context.kind == "app"]
    brief = [] if everything else apps[MAX_APPS_IN_DETAIL:]
    detailed = report.contexts[: len(report.contexts) - len(brief)]
    blocks = [list(_context(context, everything, prices)) for context in detailed]
    if brief:
        rows = [(f"  {total_of(app)}", plain(app.name), style(plain(_place(app)), dim=True)) for app in brief]
        blocks.append([style("Smaller app contexts", bold=True), *columns(rows, "><<")])
    if report.other_skills:
        title = f"{plural(len(report.other_skills), 'skill')} that no agent loads from here"
        blocks.append([style(title, bold=True), *_later(report.other_skills, everything, 10)])
    blocks.append([*note_lines(report.notes, everything), f"Tokenizer: {report.tokenizer}."])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _context(context: Context, everything: bool, prices: Mapping[str, Any] | None) -> Iterator[str]:
    budget = f"{context.total_tokens / context.budget:.0%} of its budget" if context.budget else "with a budget of 0"
    yield f"{style(plain(context.name), bold=True)}: {total_of(context)} tokens on every request, {budget}"
    own = f"its own prompt adds about {context.fixed_tokens:,}" if context.fixed_tokens else ""
    if facts := "; ".join(filter(None, (context.model, context.basis, own))):
        yield style(f"  {plain(facts)}", dim=True)
    if prices is not None:
        price = prices[context.name]
        cost = f"${price.uncached:,.2f}, or ${price.cached:,.2f} cached" if price else "unknown for this model"
        yield f"  1,000 requests: {cost}"
    yield from _table(context.always, everything)
    if touched := [piece for piece in context.pieces if piece.touched]:
        extra = sum(piece.tokens for piece in touched)
        yield style(f"  After the read: {extra:,} more, {context.total_tokens + extra:,} in all", bold=True)
        yield from _table(touched, everything)
    for load, title in (("conditional", "When a matching file is read"), ("on-demand", "On demand")):
        if later := [piece for piece in context.pieces if piece.load == load and not piece.touched]:
            yield f"  {title}: {sum(piece.tokens for piece in later):,} tokens in {plural(len(later), 'piece')}"
            yield from _later(later, everything, MAX_LATER)
    if context.uncounted:
        yield f"  Not counted: {plain(', '.join(context.uncounted))}"


def _table(pieces: Sequence[Piece], everything: bool) -> list[str]:
    total = sum(piece.tokens for piece in pieces)
    if not total:
        return []
    found = shares(pieces)
    rest = [] if everything or len(found) <= MAX_SHARES + 1 else found[MAX_SHARES:]
    least = 0 if everything else total * SMALLEST_PART
    rows = [row for share in found[: len(found) - len(rest)] for row in _share(share, least)]
    if rest:
        rows.append(_Row(sum(share.tokens for share in rest), 0, f"{len(rest)} more files"))
    cells = [
        (
            f"  {row.tokens:,}",
            f"{row.tokens / total:.0%}",
            style(("▒" if row.depth else "█") * round(BAR_WIDTH * row.tokens / total), fg="cyan"),
            "  " * row.depth
            + shortened(row.label, MAX_LABEL)
            + (style(f"  {plain(row.remark)}", dim=True) if row.remark else ""),
        )
        for row in rows
    ]
    return columns(cells, ">><<")


def _share(share: Share, least: float) -> Iterator[_Row]:
    first = share.pieces[0]
    if first.kind in ("listing", "tool"):
        yield _Row(share.tokens, 0, share.label, f"{len(share.pieces):,} in all")
        entries = sorted(share.pieces, key=lambda piece: -piece.body_tokens)
        for piece in entries[: MAX_PARTS if least else None]:
            if piece.body_tokens >= least or first.kind == "tool":
                yield _Row(piece.body_tokens, 1, piece.name, f"{piece.path}:{piece.line}" if piece.tool else "")
        return
    remarks = [f"imported by {first.via[-1]}"] if first.via else []
    remarks += [f"sent {len(share.pieces)} times"] if share.pieces[1:] and share.pieces[1].body == first.body else []
    remarks += ["local: git ignores it"] if first.local else []
    remarks += ["part is known only at run time"] if first.partial else []
    yield _Row(share.tokens, 0, share.label, ", ".join(remarks))
    yield from _sections(first.sections, least)


def _sections(sections: Sequence[Section], least: float) -> Iterator[_Row]:
    # A title that holds the whole file says nothing that the file's row did not.
    tops = [index for index, section in enumerate(sections) if section.parent is None]
    whole = sum(sections[index].tokens for index in tops)
    parents = {section.parent for section in sections}
    titles = {index for index in tops if sections[index].tokens >= 0.95 * whole and (index in parents or not tops[1:])}
    candidates = [index for index, section in enumerate(sections) if index not in titles and section.tokens >= least]
    largest = sorted(candidates, key=lambda index: -sections[index].tokens)[: MAX_PARTS if least else None]
    depths: dict[int | None, int] = {}
    for index in sorted(largest):
        section = sections[index]
        depths[index] = depths.get(section.parent, 0) + 1
        remark = f"line {section.line}" + (", could move" if section.advice == "move" else "")
        yield _Row(section.tokens, depths[index], section.heading or "(no heading)", remark)


def _later(pieces: Sequence[Piece], everything: bool, most: int) -> list[str]:
    largest = sorted(pieces, key=lambda piece: -piece.tokens)[: None if everything else most]
    rows = [
        (
            f"    {p.tokens:,}",
            shortened(p.name if p.tool else p.path, MAX_LABEL),
            style(shortened(p.when, MAX_LABEL), dim=True) if p.when else "",
        )
        for p in largest
    ]
    return columns(rows, "><<")


def _place(context: Context) -> str:
    return f"{context.pieces[0].path}:{context.pieces[0].line}" if context.pieces else ""
