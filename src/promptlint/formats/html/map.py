"""The trees that the HTML report draws: context, file, section. A node's children sum to it exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptlint.formats.html import labels
from promptlint.formats.html.findings import FindingIndex, covers
from promptlint.formats.plain import plain
from promptlint.model import Context, Piece, Report, Section
from promptlint.model.changes import PieceChange
from promptlint.model.steps import SectionStep, step_key
from promptlint.text.sections import title_of

Placed = tuple[tuple[int | None, int], ...]


class Node(NamedTuple):
    """A tile of the map."""

    name: str
    tokens: int
    colour: str = ""  # a component, or "later"
    children: tuple[int, ...] = ()  # largest first
    role: str = ""  # "text" for a piece that has sections, and "section"
    place: str = ""
    note: str = ""
    change: int = 0
    partial: bool = False  # `tokens` is a lower bound
    step: SectionStep | None = None
    findings: tuple[int, ...] = ()  # positions in the report
    covered_by: tuple[int, ...] = ()  # findings on larger stretches of text that it is part of


class Maps:
    """All nodes in one table. Equal ones are stored once, since agents and packages share most of their files."""

    def __init__(self, report: Report) -> None:
        self.nodes: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self._unchanged: dict[tuple[Piece, str, Placed], int] = {}
        self._findings = report.findings
        self._placer = FindingIndex(report.findings)
        self._steps = report.section_steps
        contexts = report.comparison.everywhere if report.comparison else ()
        self._totals = {context.name: context.change for context in contexts}
        self._changes = {
            (context.name, piece.kind, piece.name, piece.path, piece.line): piece
            for context in contexts
            for piece in context.pieces
        }

    def add_always_loaded(self, context: Context) -> int:
        """Add the tree of what a context always loads, and return the index of its root."""
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for piece, name in labels.with_short_names(context.always):
            groups[labels.group_title(piece), piece.component].append(self._add_piece(piece, name, context))
        children: list[int] = []
        for (title, colour), members in groups.items():
            if title:
                children.append(self._add(self._group(title, colour, members)))
            else:
                children += members
        root = self._group(context.name, "", children)
        return self._add(root._replace(change=self._totals.get(context.name, 0), partial=context.partial))

    def add_deferred(self, pieces: Iterable[Piece], context: Context | None = None) -> int:
        """Add the tree of what loads on a condition or on demand, and return the index of its root."""
        groups: dict[str, list[int]] = defaultdict(list)
        for piece, name in labels.with_short_names([piece for piece in pieces if piece.load != "always"]):
            groups[labels.deferred_group_title(piece)].append(self._add_piece(piece, name, context))
        children = [self._add(self._group(title, "later", members)) for title, members in groups.items()]
        return self._add(self._group("", "", children))

    def _add(self, node: Node) -> int:
        node = node._replace(name=plain(node.name), place=plain(node.place), note=plain(node.note))
        if node.step:
            node = node._replace(
                step=node.step._replace(advice=plain(node.step.advice), command=plain(node.step.command))
            )
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def _largest_first(self, numbers: Iterable[int]) -> tuple[int, ...]:
        with_tokens = [number for number in numbers if self.nodes[number].tokens]
        return tuple(sorted(with_tokens, key=lambda number: -self.nodes[number].tokens))

    def _tokens(self, numbers: Iterable[int]) -> int:
        return sum(self.nodes[number].tokens for number in numbers)

    def _group(self, name: str, colour: str, members: list[int]) -> Node:
        partial = any(self.nodes[number].partial for number in members)
        return Node(name, self._tokens(members), colour, self._largest_first(members), partial=partial)

    def _add_piece(self, piece: Piece, name: str, context: Context | None) -> int:
        placed = self._placer.place(piece, context)
        change = context and self._changes.get((context.name, piece.kind, piece.name, piece.path, piece.line))
        if change and piece.load == "always":
            return self._add(self._build_piece(piece, name, placed, change))
        key = (piece, name, placed)
        if key not in self._unchanged:
            self._unchanged[key] = self._add(self._build_piece(piece, name, placed, None))
        return self._unchanged[key]

    def _build_piece(self, piece: Piece, name: str, placed: Placed, change: PieceChange | None) -> Node:
        """A tile for the section that is the whole file would only repeat the file's, so it gets none."""
        title = title_of(piece.sections)
        findings: dict[int | None, list[int]] = defaultdict(list)
        for index, number in placed:
            findings[None if index == title else index].append(number)
        step = self._find_step(piece, None)
        children = []
        if title is not None and len(piece.sections) == 1:
            step = step or self._find_step(piece, piece.sections[title])
        elif piece.sections:
            children = self._add_sections(piece, title, _section_changes(piece.sections, change), findings)
            wrapper = Node(labels.WRAPPER, piece.tokens - self._tokens(children), _colour(piece))
            children.append(self._add(wrapper._replace(note=labels.WRAPPER_NOTE)))
        return Node(
            name=name,
            tokens=piece.tokens,
            colour=_colour(piece),
            children=self._largest_first(children),
            role="text" if piece.sections and not piece.secret else "",
            place=labels.format_location(piece.path, piece.line, piece.end_line),
            note=labels.describe(piece),
            change=change.change if change else 0,
            partial=piece.partial,
            step=step,
            findings=tuple(dict.fromkeys(findings[None])),
        )

    def _add_sections(
        self, piece: Piece, title: int | None, changes: Counter[int], findings: dict[int | None, list[int]]
    ) -> list[int]:
        """Add a node for each section, innermost first, and return those of the outermost."""
        children: dict[int | None, list[int]] = defaultdict(list)
        in_piece = sorted({number for numbers in findings.values() for number in numbers})
        for index, section in reversed(list(enumerate(piece.sections))):
            inside = children[index]
            covered_by = tuple(number for number in in_piece if covers(self._findings[number], section))
            step = self._find_step(piece, section)
            if inside or index == title:
                place = labels.format_location(piece.path, section.line, section.line)
                opening = Node(
                    labels.OPENING, section.tokens - self._tokens(inside), _colour(piece), (), "section", place
                )
                inside.append(self._add(opening._replace(step=step if index == title else None, covered_by=covered_by)))
            if index == title:
                children[None] += inside
                continue
            node = Node(
                # A row of = above a banner heading is part of it, and would fill the tile.
                name=section.heading.strip("= ") or "(no heading)",
                tokens=section.tokens,
                colour=_colour(piece),
                children=self._largest_first(inside),
                role="section",
                place=labels.format_location(piece.path, section.line, section.end_line),
                change=changes[index],
                step=step,
                findings=tuple(dict.fromkeys(findings[index])),
                covered_by=covered_by,
            )
            children[section.parent].append(self._add(node))
        return children[None]

    def _find_step(self, piece: Piece, section: Section | None) -> SectionStep | None:
        return self._steps.get(step_key(piece, section)) if piece.load == "always" and piece.sections else None


def _colour(piece: Piece) -> str:
    return piece.component if piece.load == "always" else "later"


def _section_changes(sections: Sequence[Section], piece: PieceChange | None) -> Counter[int]:
    """Add up each section's change with its subsections, those that are gone included."""
    totals: Counter[int] = Counter()
    if piece is None:
        return totals
    by_line = {(section.trail, section.line): index for index, section in enumerate(sections)}
    by_trail = {section.trail: index for index, section in enumerate(sections)}
    for change in piece.sections:
        index = by_line.get((change.trail, change.line))
        if index is None and len(change.trail) > 1:
            index = by_trail.get(change.trail[:-1])
        while index is not None:
            totals[index] += change.change
            index = sections[index].parent
    return totals
