"""Says what each part of a file costs: a short label for its line, and the details for a hover."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptlint.formats.markdown_escape import code, prose
from promptlint.formats.plain import shorten
from promptlint.linter.wording import format_tokens
from promptlint.model import Context, Piece, Report

MAX_TOTALS_IN_LABEL = 3
MAX_ROWS_IN_HOVER = 12
MAX_NAME = 40

_PIECE_LABELS = {"system_prompt": "prompt: ", "tool": "tool: ", "listing": "listing: "}
_LOAD_LABELS = {"always": "", "conditional": ", conditional", "on-demand": ", on demand"}
_ADVICE = {"move": "Move it", "keep": "Keep it", "review": "Review it"}


class Hint(NamedTuple):
    line: int
    label: str  # plain text
    details: str  # Markdown


class _Target(NamedTuple):
    """A heading, an import, a prompt, a tool or an entry of a listing."""

    line: int
    label: str  # what goes before the figure
    name: str


class _Cost(NamedTuple):
    """What one context pays for a part."""

    context: str  # empty for a skill that no context loads
    tokens: int
    piece: Piece
    advice: str = ""


def find_hints(report: Report, path: str) -> list[Hint]:
    """The hints for one file, one to a line."""
    costs: dict[_Target, list[_Cost]] = {}
    packages = [package for package in report.packages if any(piece.path == path for piece in package.own)]
    loaded = [(context.name, context.pieces) for context in report.contexts]
    loaded += [(package.name, package.own) for package in packages]
    for name, pieces in [*loaded, ("", report.other_skills)]:
        for part, cost in _find_costs(name, pieces, path):
            costs.setdefault(part, []).append(cost)
    hints = [_describe_part(part, part_costs) for part, part_costs in costs.items()]
    readers = [context for context in report.contexts if any(piece.path == path for piece in context.pieces)]
    if readers or packages:
        hints.append(_describe_totals([*packages, *readers], path))
    return _join_by_line(hints)


def _join_by_line(hints: Sequence[Hint]) -> list[Hint]:
    """An editor would run two labels on one line together."""
    by_line: dict[int, list[Hint]] = {}
    for hint in hints:
        by_line.setdefault(hint.line, []).append(hint)
    return [
        Hint(line, " | ".join(hint.label for hint in group), "\n\n---\n\n".join(hint.details for hint in group))
        for line, group in sorted(by_line.items())
    ]


def _find_costs(context: str, pieces: Sequence[Piece], path: str) -> Iterator[tuple[_Target, _Cost]]:
    for piece in pieces:
        if piece.via[-1:] == (path,):
            yield _Target(piece.imported_at, "", piece.path), _Cost(context, _count_with_imports(piece, pieces), piece)
        if piece.path != path:
            continue
        if piece.kind in _PIECE_LABELS:
            yield _Target(piece.line, _PIECE_LABELS[piece.kind], piece.name), _Cost(context, piece.tokens, piece)
        for section in piece.sections:
            if section.level:
                advice = f"{_ADVICE[section.advice]}: {section.reason}."
                yield _Target(section.line, "", section.heading), _Cost(context, section.tokens, piece, advice)


def _count_with_imports(piece: Piece, pieces: Sequence[Piece]) -> int:
    route = (*piece.via, piece.path)
    return piece.tokens + sum(other.tokens for other in pieces if other.via[: len(route)] == route)


def _describe_part(part: _Target, costs: Sequence[_Cost]) -> Hint:
    """The label gives the highest cost on every request, as a finding does."""
    worst = max(costs, key=lambda cost: (cost.piece.load == "always", cost.tokens))
    label = f"{part.label}{_format_cost(worst)}{_LOAD_LABELS[worst.piece.load]}"
    paragraphs = [code(part.name), _list_costs(costs)]
    if worst.advice:
        paragraphs.append(prose(worst.advice))
    return Hint(part.line, label, "\n\n".join(paragraphs))


def _describe_totals(contexts: Sequence[Context], path: str) -> Hint:
    contexts = sorted(contexts, key=lambda context: not context.excess)
    labels = [f"{shorten(context.name, MAX_NAME)} {_format_total(context)}" for context in contexts]
    paragraphs = [
        "Always loaded, against the budget:",
        _format_list([f"{code(context.name)}: {_format_total(context)}" for context in contexts]),
    ]
    of_file = [
        _Cost(context.name, piece.tokens, piece)
        for context in contexts
        for piece in context.pieces
        if piece.path == path and piece.kind not in _PIECE_LABELS
    ]
    if of_file:
        paragraphs += ["This file:", _list_costs(of_file)]
    return Hint(1, " · ".join(_keep_first(labels, MAX_TOTALS_IN_LABEL)), "\n\n".join(paragraphs))


def _format_total(context: Context) -> str:
    total = format_tokens(context.total_tokens, context.partial)
    if context.budget is not None:
        total += f" / {context.budget:,}"
    return f"{total}, over by {context.excess:,}" if context.excess else total


def _format_cost(cost: _Cost) -> str:
    return f"{format_tokens(cost.tokens, cost.piece.partial)} {'token' if cost.tokens == 1 else 'tokens'}"


def _list_costs(costs: Sequence[_Cost]) -> str:
    """Contexts that pay the same share a row."""
    payers: dict[str, list[str]] = {}
    for cost in costs:
        when = "on every request" if cost.piece.load == "always" else cost.piece.when or "on demand"
        payers.setdefault(prose(f"{_format_cost(cost)} {when}"), []).append(cost.context)
    rows = []
    for price, contexts in payers.items():
        names = _keep_first([code(name) for name in dict.fromkeys(contexts) if name], MAX_ROWS_IN_HOVER)
        rows.append(f"{', '.join(names)}: {price}" if names else price)
    return _format_list(rows)


def _format_list(rows: list[str]) -> str:
    return "\n".join(f"- {row}" for row in _keep_first(rows, MAX_ROWS_IN_HOVER))


def _keep_first(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
