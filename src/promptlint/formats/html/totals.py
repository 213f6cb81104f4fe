"""The HTML report's two tables: each context against its budget, and what changed since the base."""

from collections.abc import Sequence

from promptlint.formats.changes import (
    NOT_COMPARED,
    caution_sentences,
    list_causes,
    name_contexts,
    piece_label,
    piece_note,
    section_label,
    section_note,
    sections_to_show,
    signed,
)
from promptlint.formats.html.tags import Markup, section, table, tag
from promptlint.formats.html.views import OTHER_SKILLS
from promptlint.formats.text import format_total
from promptlint.linter.wording import format_tokens
from promptlint.model import COMPONENTS, Context
from promptlint.model.changes import Comparison, ContextChange, PieceChange, SectionChange

_FILTER_FROM = 10  # contexts
_GROUPS = {"agent": "Agents", "app": "Apps", "plugin": "Plugins", "package": "Agents started in a package"}


def contexts_table(contexts: Sequence[Context], comparison: Comparison | None, other_skills: int) -> Markup:
    """Tabulate each context against its budget, by kind. A row's `data-view` is the index of its view."""
    if not contexts and not other_skills:
        return Markup()
    changes = {change.name: change for change in comparison.everywhere} if comparison else {}
    scale = max((max(context.total_tokens, context.budget or 0) for context in contexts), default=0) or 1
    columns = 6 if comparison else 5
    groups: dict[str, list[Markup]] = {}
    for position, context in enumerate(contexts):
        row = tag(
            "tr",
            _name_cell(context.name, context.model, is_path=context.kind == "app"),
            tag("td.gauge.wide", _gauge(context, scale)),
            tag("td.number.total", format_total(context)),
            _change_cell(context, changes.get(context.name)) if comparison else "",
            tag("td.number.wide", "" if context.budget is None else f"{context.budget:,}"),
            tag("td.number", _room(context)),
            data_view=position,
        )
        groups.setdefault(context.kind, []).append(row)
    bodies = [
        [_group_row(title, len(groups[kind]), columns), *groups[kind]] if len(groups) > 1 else groups[kind]
        for kind, title in _GROUPS.items()
        if kind in groups
    ]
    if other_skills:
        remark = tag("td.quiet", f"{other_skills:,} that no agent here loads", colspan=columns - 1)
        bodies.append([tag("tr", _name_cell(OTHER_SKILLS, ""), remark, data_view=len(contexts))])
    heads = [
        tag("th", "Context"),
        tag("th.wide", "Made of"),
        tag("th.number", "Tokens"),
        tag("th.number", "Change") if comparison else Markup(),
        tag("th.number.wide", "Budget"),
        tag("th.number", "Room"),
    ]
    used = {piece.component for context in contexts for piece in context.always}
    keys = [tag("span", tag(f"i.swatch.{key}"), title) for key, title in COMPONENTS.items() if key in used]
    search = Markup('<input id="filter" class="card" type="search" placeholder="Filter" aria-label="Filter" hidden>')
    legend = tag("p.legend.quiet", *keys, tag("span.wide", tag("i.tick"), "Budget"))
    filtering = (search, tag("p.quiet", id="matches", role="status")) if len(contexts) >= _FILTER_FROM else ()
    return section("contexts", "Always loaded", legend, *filtering, table(heads, *bodies))


def _group_row(title: str, count: int, columns: int) -> Markup:
    return tag("tr.group", tag("th.quiet", f"{title} ({count:,})", colspan=columns, scope="rowgroup"))


def _name_cell(name: str, aside: str, *, is_path: bool = False) -> Markup:
    """Write a context's name, with the folder of an app's file in grey."""
    cut = name.partition(":")[0].removesuffix("/").rfind("/") + 1 if is_path else 0
    folder = tag("span.quiet", name[:cut], Markup("<wbr>")) if cut else ""
    link = tag("a", folder, name[cut:], href="#map")
    return tag("th", link, " ", tag("span.quiet", aside), scope="row")


def _gauge(context: Context, scale: int) -> Markup:
    """Draw a bar of the context's components, with a tick at its budget. `scale` tokens fill the width."""

    def percent(tokens: int) -> str:
        return f"{100 * tokens / scale:.2f}%"

    shapes = [tag("rect", y=8, height=2, width=percent(context.budget or 0))]
    start = 0
    for key, name, tokens in context.components:
        if tokens:
            title = tag("title", f"{name}: {tokens:,}")
            shapes.append(tag(f"rect.{key}", title, x=percent(start), y=4, width=percent(tokens), height=10))
            start += tokens
    if context.budget is not None:
        shapes.append(tag("line", x1=percent(context.budget), x2=percent(context.budget), y1=0, y2=18))
    return tag("svg", *shapes, aria_hidden="true")


def _room(context: Context) -> Markup:
    if context.budget is None:
        return tag("span.quiet", "no budget")
    if context.excess:
        return tag("span.over", f"{format_tokens(context.excess, context.partial)} over")
    most = "at most " if context.partial else ""
    return tag("span.quiet", f"{most}{context.budget - context.total_tokens:,} left")


def _change_cell(context: Context, change: ContextChange | None) -> Markup:
    if change is None and context.base_tokens:  # a package where only shared files can have changed
        return tag("td.number", _signed(context.total_tokens - context.base_tokens))
    if change and not change.compared:
        return tag("td.number", NOT_COMPARED)
    if change is None or change.before is None:
        return tag("td.number", "new")
    return tag("td.number", _signed(change.change))


def change_table(comparison: Comparison | None) -> Markup:
    """Tabulate each piece that changed, and below it the sections that did."""
    if comparison is None:
        return Markup()
    rows = []
    for cause in list_causes(comparison):
        piece = cause.piece
        name = piece_label(piece.kind, piece.name, piece.path)
        rows.append(_change_row("tr", name, piece_note(piece), piece, name_contexts(cause)))
        for section_change in sections_to_show(piece):
            note = section_note(section_change, piece.path)
            rows.append(_change_row("tr.inner", section_label(section_change.trail), note, section_change, ""))
    cautions = caution_sentences(comparison)
    if not rows and not cautions:
        return Markup()
    figures = (tag("th.number.wide", "Before"), tag("th.number.wide", "After"), tag("th.number", "Change"))
    heads = [tag("th", "File and section"), tag("th.wide", "Contexts"), *figures]
    loosened = (tag("p.card.loosened", sentence) for sentence in cautions)
    return section("change", "What changed", "", *loosened, table(heads, rows) if rows else "")


def _change_row(row: str, name: str, note: str, item: PieceChange | SectionChange, contexts: str) -> Markup:
    return tag(
        row,
        tag("th", name, " ", tag("span.quiet", note), scope="row"),
        tag("td.quiet.wide", contexts),
        tag("td.number.quiet.wide", f"{item.before:,}"),
        tag("td.number.quiet.wide", f"{item.after:,}"),
        tag("td.number", _signed(item.change)),
    )


def _signed(change: int) -> Markup:
    if change > 0:
        element = "span.up"
    elif change < 0:
        element = "span.down"
    else:
        element = "span.quiet"
    return tag(element, signed(change).replace("-", "−"))
