"""The trees that the HTML report draws: context, file, section. A node's children sum to it exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from promptlint.formats.plain import plain
from promptlint.model import Context, Piece, Report, Section
from promptlint.model.changes import PieceChange

_FILES = ("instructions", "import", "rule")
_LISTINGS = {"skills": "Skill listing", "tools": "Subagent and tool listing"}
_LATER = {"skill": "Skills", "command": "Commands", "subagent": "Subagents", "tool": "Deferred tools"}


class Node(NamedTuple):
    """report.js reads these fields by position."""

    name: str
    tokens: int
    colour: str = ""  # a component, or "later"
    children: tuple[int, ...] = ()  # largest first
    place: str = ""
    note: str = ""
    change: int = 0
    movable: bool = False
    findings: tuple[int, ...] = ()  # positions in the report


class Maps:
    """All nodes in one table. Equal ones are stored once, since agents share most of their files."""

    def __init__(self, report: Report) -> None:
        self.nodes: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self._findings = report.findings
        self._open_findings: dict[str, list[int]] = defaultdict(list)
        for number, finding in enumerate(report.findings):
            if finding.status != "fixed":
                self._open_findings[finding.path].append(number)
        contexts = report.comparison.contexts if report.comparison else ()
        self._totals = {context.name: context.change for context in contexts}
        self._changes = {
            (context.name, piece.kind, piece.name, piece.path, piece.line): piece
            for context in contexts
            for piece in context.pieces
        }

    def always(self, context: Context) -> int:
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for piece, name in _named(context.always):
            title = _LISTINGS.get(piece.component, "Rule listing") if piece.kind == "listing" else ""
            groups["Tools" if piece.kind == "tool" else title, piece.component].append(
                self._piece(piece, name, context.name)
            )
        children: list[int] = []
        for (title, colour), members in groups.items():
            children += [self._group(title, colour, members)] if title else members
        return self._group(context.name, "", children, self._totals.get(context.name, 0))

    def later(self, context: str, pieces: Iterable[Piece]) -> int:
        """What loads on a condition or on demand."""
        groups: dict[str, list[int]] = defaultdict(list)
        for piece, name in _named([piece for piece in pieces if piece.load != "always"]):
            title = "With matching files" if piece.load == "conditional" else _LATER.get(piece.kind, "On request")
            groups[title].append(self._piece(piece, name, context))
        return self._group(context, "", [self._group(title, "later", members) for title, members in groups.items()])

    def _add(self, node: Node) -> int:
        node = node._replace(name=plain(node.name), place=plain(node.place), note=plain(node.note))
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def _ranked(self, numbers: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted((n for n in numbers if self.nodes[n].tokens), key=lambda n: -self.nodes[n].tokens))

    def _group(self, name: str, colour: str, members: list[int], change: int = 0) -> int:
        tokens = sum(self.nodes[number].tokens for number in members)
        return self._add(Node(name, tokens, colour, self._ranked(members), change=change))

    def _piece(self, piece: Piece, name: str, context: str) -> int:
        always = piece.load == "always"
        colour = piece.component if always else "later"
        change = self._changes.get((context, piece.kind, piece.name, piece.path, piece.line)) if always else None
        sections = () if piece.kind in ("listing", "tool") else piece.sections
        changes = _section_changes(sections, change)
        findings = self._place_findings(piece, sections, context)
        below: dict[int | None, list[int]] = defaultdict(list)
        for index, section in reversed(list(enumerate(sections))):
            movable = always and section.advice == "move"
            node = Node(  # a row of = above a banner heading is part of it, and would fill the tile
                section.heading.strip("= ") or "(no heading)",
                section.tokens,
                colour,
                self._filled(below[index], section.tokens, "(opening text)", colour),
                _place(piece.path, section.line, section.end_line),
                f"Could load on demand: {section.reason}." if movable else "",
                changes[index],
                movable,
                tuple(findings[index]),
            )
            below[section.parent].append(self._add(node))
        top, marks = below[None], findings[None]
        if len(top) == 1 and not (only := self.nodes[top[0]]).movable:  # a title over the whole file is no level
            top, marks = list(only.children), [*marks, *only.findings]
        children = self._filled(top, piece.tokens, "(wrapper)", colour)
        place = _place(piece.path, piece.line, piece.end_line)
        difference = change.change if change else 0
        return self._add(
            Node(name, piece.tokens, colour, children, place, _note(piece), difference, findings=tuple(marks))
        )

    def _filled(self, children: list[int], tokens: int, rest: str, colour: str) -> tuple[int, ...]:
        """The children, and one more for the tokens that none of them holds."""
        if not children:
            return ()
        left = tokens - sum(self.nodes[number].tokens for number in children)
        return self._ranked([*children, self._add(Node(rest, left, colour))])

    def _place_findings(self, piece: Piece, sections: Sequence[Section], context: str) -> dict[int | None, list[int]]:
        """Findings by the innermost section that holds them; under None, those about the piece as a whole."""
        placed: dict[int | None, list[int]] = defaultdict(list)
        # Line 1 stands for the whole file, though a body starts below its frontmatter and a listing is only that.
        first = {"listing": max(piece.line, 2), "tool": piece.line, "system_prompt": piece.line}.get(piece.kind, 1)
        for number in self._open_findings.get(piece.path, ()):
            found = self._findings[number]
            if first <= found.line <= piece.end_line and (not found.contexts or context in found.contexts):
                last = max(found.line, found.end_line)
                holders = [at for at, part in enumerate(sections) if part.line <= found.line and last <= part.end_line]
                placed[holders[-1] if holders and last > piece.line else None].append(number)
        return placed


def _named(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, str]]:
    """A tile is narrow, so a path is cut to the shortest ending that tells it from the others."""

    def endings(piece: Piece) -> list[str]:
        parts = piece.path.split("/") if piece.kind in _FILES else [piece.name]
        return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]

    uses = Counter(ending for piece in pieces for ending in endings(piece))
    for piece in pieces:
        *short, full = endings(piece)
        is_nested = piece.kind == "instructions" and piece.load != "always"  # then its folder says when it loads
        choices = short[1:] if is_nested else short
        yield piece, next((name for name in choices if uses[name] == 1), full)


def _section_changes(sections: Sequence[Section], piece: PieceChange | None) -> Counter[int]:
    """Each section's change with its subsections, those that are gone included."""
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


def _place(path: str, line: int, end_line: int) -> str:
    return f"{path}:{line}" + (f"–{end_line}" if end_line > line else "")


def _note(piece: Piece) -> str:
    notes = []
    if piece.when:
        notes.append(f"Loads {piece.when}.")
    if piece.via:
        notes.append(f"Imported by {' → '.join(piece.via)}.")
    if piece.local:
        notes.append("Local: git ignores this file.")
    if piece.partial:
        notes.append("Part of it is known only at run time, so this is a lower bound.")
    return " ".join(notes)
