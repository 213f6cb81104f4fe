"""The trees that the HTML report draws: context, file, section. A node's children sum to it exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from promptlint.formats.plain import plain
from promptlint.model import Context, Finding, Piece, Report, Section
from promptlint.model.changes import PieceChange

_FILES = ("instructions", "import", "rule")
_LISTINGS = {"skills": "Skill listing", "tools": "Subagent and tool listing"}
_DEFERRED = {"skill": "Skills", "command": "Commands", "subagent": "Subagents", "tool": "Deferred tools"}


class Node(NamedTuple):
    """A tile of the map. report.js reads these fields by position."""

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
        for piece, name in _with_short_names(context.always):
            groups[_group_title(piece), piece.component].append(self._add_piece(piece, name, context.name))
        children: list[int] = []
        for (title, colour), members in groups.items():
            if title:
                children.append(self._add_group(title, colour, members))
            else:
                children += members
        return self._add_group(context.name, "", children, self._totals.get(context.name, 0))

    def add_deferred(self, context: str, pieces: Iterable[Piece]) -> int:
        """Add the tree of what loads on a condition or on demand, and return the index of its root."""
        groups: dict[str, list[int]] = defaultdict(list)
        for piece, name in _with_short_names([piece for piece in pieces if piece.load != "always"]):
            title = "With matching files" if piece.load == "conditional" else _DEFERRED.get(piece.kind, "On request")
            groups[title].append(self._add_piece(piece, name, context))
        children = [self._add_group(title, "later", members) for title, members in groups.items()]
        return self._add_group(context, "", children)

    def _add(self, node: Node) -> int:
        node = node._replace(name=plain(node.name), place=plain(node.place), note=plain(node.note))
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def _largest_first(self, numbers: Iterable[int]) -> tuple[int, ...]:
        with_tokens = [number for number in numbers if self.nodes[number].tokens]
        return tuple(sorted(with_tokens, key=lambda number: -self.nodes[number].tokens))

    def _add_group(self, name: str, colour: str, members: list[int], change: int = 0) -> int:
        tokens = sum(self.nodes[number].tokens for number in members)
        return self._add(Node(name, tokens, colour, self._largest_first(members), change=change))

    def _add_piece(self, piece: Piece, name: str, context: str) -> int:
        colour = "later"
        change = None
        if piece.load == "always":
            colour = piece.component
            change = self._changes.get((context, piece.kind, piece.name, piece.path, piece.line))
        findings = self._place_findings(piece, context)
        children = self._add_sections(piece, colour, _section_changes(piece.sections, change), findings)
        own_findings = findings[None]
        if len(children) == 1 and not self.nodes[children[0]].movable:
            # A tile for a section that is the whole file would only repeat the file's.
            only = self.nodes[children[0]]
            children = list(only.children)
            own_findings += only.findings
        node = Node(
            name=name,
            tokens=piece.tokens,
            colour=colour,
            children=self._add_remainder(children, piece.tokens, "(wrapper)", colour),
            place=_format_location(piece.path, piece.line, piece.end_line),
            note=_note(piece),
            change=change.change if change else 0,
            findings=tuple(own_findings),
        )
        return self._add(node)

    def _add_sections(
        self, piece: Piece, colour: str, changes: Counter[int], findings: dict[int | None, list[int]]
    ) -> list[int]:
        """Add a node for each section, innermost first, and return those of the outermost."""
        children: dict[int | None, list[int]] = defaultdict(list)
        for index, section in reversed(list(enumerate(piece.sections))):
            movable = piece.load == "always" and section.advice == "move"
            node = Node(
                # A row of = above a banner heading is part of it, and would fill the tile.
                name=section.heading.strip("= ") or "(no heading)",
                tokens=section.tokens,
                colour=colour,
                children=self._add_remainder(children[index], section.tokens, "(opening text)", colour),
                place=_format_location(piece.path, section.line, section.end_line),
                note=f"Could load on demand: {section.reason}." if movable else "",
                change=changes[index],
                movable=movable,
                findings=tuple(findings[index]),
            )
            children[section.parent].append(self._add(node))
        return children[None]

    def _add_remainder(self, children: list[int], tokens: int, name: str, colour: str) -> tuple[int, ...]:
        """Return the children, with one more for the tokens that none of them holds."""
        if not children:
            return ()
        left = tokens - sum(self.nodes[number].tokens for number in children)
        return self._largest_first([*children, self._add(Node(name, left, colour))])

    def _place_findings(self, piece: Piece, context: str) -> dict[int | None, list[int]]:
        """Group findings by the innermost section that holds them. Those about the whole piece are under None."""
        placed: dict[int | None, list[int]] = defaultdict(list)
        first_line = _first_line_with_findings(piece)
        for number in self._open_findings.get(piece.path, ()):
            finding = self._findings[number]
            is_in_context = not finding.contexts or context in finding.contexts
            if is_in_context and first_line <= finding.line <= piece.end_line:
                placed[_innermost_section(piece, finding)].append(number)
        return placed


def _group_title(piece: Piece) -> str:
    """Name the tile that holds an always-loaded piece, or return "" if it stands alone."""
    if piece.kind == "tool":
        return "Tools"
    if piece.kind == "listing":
        return _LISTINGS.get(piece.component, "Rule listing")
    return ""


def _first_line_with_findings(piece: Piece) -> int:
    """A finding on line 1 is about the whole file, so it belongs to the body, and not to the listing."""
    if piece.kind == "listing":
        return max(piece.line, 2)
    if piece.kind in ("tool", "system_prompt"):
        return piece.line
    return 1


def _innermost_section(piece: Piece, finding: Finding) -> int | None:
    last_line = max(finding.line, finding.end_line)
    if last_line <= piece.line:
        return None
    innermost = None
    for index, section in enumerate(piece.sections):
        if section.line <= finding.line and last_line <= section.end_line:
            innermost = index
    return innermost


def _with_short_names(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, str]]:
    """Yield each piece with the shortest ending of its path that tells it from the others, since a tile is narrow."""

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


def _format_location(path: str, line: int, end_line: int) -> str:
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
