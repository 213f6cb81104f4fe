"""Works out moves on an overlay, and measures the result. Nothing is written."""

import posixpath
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from promptlint import agents
from promptlint.errors import PromptlintError
from promptlint.extract.address import named
from promptlint.extract.bundle import Bundle
from promptlint.extract.choose.advised import Advisor
from promptlint.extract.choose.select import Refusals, Selection
from promptlint.extract.destinations.base import Placement
from promptlint.extract.earlier_moves import find_new_home
from promptlint.extract.moves import FileEdit, Move, Moved
from promptlint.extract.place import Placer
from promptlint.extract.readers import Readers, scope_of
from promptlint.extract.rewrite.edit import make_edits
from promptlint.extract.rewrite.stub import Stub
from promptlint.extract.section import SectionToMove
from promptlint.extract.verify import count_skills_that_fit, find_misplaced, find_risen
from promptlint.extract.workspace import AlreadyMoved, CannotMove, Workspace
from promptlint.model import Context
from promptlint.project import Project

MOST_KEPT = 0.5  # the share of a moved section that can stay in place without a warning


class Plan(NamedTuple):
    workspace: Workspace
    moves: list[Moved]
    skipped: dict[str, str]  # address -> why
    totals: list[tuple[Context, Context]]  # each agent before and after

    @property
    def edits(self) -> list[FileEdit]:
        old = {path: content.decode() for path, content in self.workspace.originals.items()}
        return [FileEdit(path, old.get(path), text) for path, text in self.workspace.files.items()]

    @property
    def links(self) -> Mapping[str, str]:
        return self.workspace.links


def plan_moves(project: Project, moves: Sequence[Move], *, strict: bool = True, may_link: bool = True) -> Plan:
    """Plan the chosen moves. One that cannot be made is an error or, if not `strict`, goes into `skipped`."""
    return _plan(project, lambda planner: planner.make_chosen(moves, strict=strict), may_link=may_link)


def plan_advised(project: Project, min_tokens: int | None = None, *, may_link: bool = True) -> Plan:
    """Plan every move that is not in doubt, until nothing is left."""
    return _plan(project, lambda planner: planner.make_advised(min_tokens), may_link=may_link)


def _plan(project: Project, make_moves: Callable[[_Planner], None], *, may_link: bool) -> Plan:
    """Where an agent's total would rise, start again, and keep the new skills out of that agent's listing."""
    start = Readers(project, Workspace(project.disk, project.tree, may_link=may_link))
    spared: set[str] = set()
    while True:
        planner = _Planner(start, spared)
        make_moves(planner)
        risen = find_risen(start, planner.workspace) if planner.moves else set()
        if risen <= spared:
            return planner.result()
        spared |= risen


class _Planner:
    def __init__(self, start: Readers, spared: Set[str]) -> None:
        self.project, self.start, self.spared = start.project, start, spared
        self.workspace = start.workspace
        self.moves: list[Moved] = []
        self.refusals: Refusals = {}

    def make_advised(self, min_tokens: int | None) -> None:
        """In rounds, since a move can bring text within Codex's limit, or change the advice on what is left."""
        readers = self.start
        while True:
            advisor, done, self.refusals = Advisor(readers, min_tokens), len(self.moves), {}
            # First the duplicates, so that the copy which stays is judged by itself.
            self._make(Selection(readers, advisor.may_move, is_explicit=False).add_all(advisor.duplicates()))
            if len(self.moves) == done:
                self._make(Selection(readers, advisor.may_move, is_explicit=False).add_all(advisor.moves()))
            if len(self.moves) == done:
                for address, doubt in advisor.doubts().items():
                    self.refusals[address] = CannotMove(f"{doubt}; --section moves it anyway")
                return
            readers = Readers(self.project, self.workspace)

    def make_chosen(self, moves: Sequence[Move], *, strict: bool) -> None:
        paths = set()
        groups: dict[str | int, list[Move]] = {}
        for index, move in enumerate(moves):
            try:
                paths.add(named(self.start.tree, move.section).path)
            except PromptlintError:
                if not (home := find_new_home(self.start, move.section)):
                    raise
                self.refusals[move.section] = AlreadyMoved(f"it has moved already, to {home}")
            else:
                groups.setdefault(move.name or index, []).append(move)
        readers = self._with_other_readers(paths)
        self._make(Selection(readers, Advisor(readers).may_move, is_explicit=True).add_all(list(groups.values())))
        for address, error in self.refusals.items():
            if strict and not isinstance(error, AlreadyMoved):
                raise PromptlintError(f"cannot move {address}: {error}") from error

    def result(self) -> Plan:
        """The totals are those of the agents that `check` reports, before or after."""
        project, scopes = self.project, (self.start.scope, scope_of(self.project, self.workspace))
        reported = [name for scope in scopes for name in project.agent_names(scope)]
        before, after = (project.load_agents(reported, scope) for scope in scopes)
        skipped = {address: str(error) for address, error in self.refusals.items()}
        return Plan(self.workspace, self.moves, skipped, list(zip(before, after, strict=True)))

    def _with_other_readers(self, paths: Set[str]) -> Readers:
        """A file that no agent in use loads may be meant for one that has no other files here."""
        unread = {path for path in paths if not self.start.of(path)}
        everyone = self.project.load_agents(agents.NAMES, self.start.scope) if unread else []
        others = [context.name for context in everyone if any(piece.path in unread for piece in context.pieces)]
        return Readers(self.project, self.workspace, others) if others else self.start

    def _make(self, selection: Selection) -> None:
        readers, placer = selection.readers, Placer(selection.readers, self.spared)
        bundles = sorted(selection.bundles, key=lambda bundle: -bundle.tokens)
        while placements := placer.place_all(bundles):
            skills = [placement for placement in placements.values() if placement.is_skill]
            if (room := count_skills_that_fit(readers, skills)) < len(skills):
                placer.skill_room = room
                continue
            placements = {bundle: placements[bundle] for bundle in selection.bundles if bundle in placements}
            workspace, stubs = make_edits(self.workspace, placements)
            misplaced = dict(find_misplaced(readers.load(workspace), placements))
            for bundle, why in misplaced.items():
                placer.ruled_out[bundle, posixpath.dirname(placements[bundle].file)] = why
            if not misplaced:
                self.workspace = workspace
                for bundle, placement in placements.items():
                    self._record(bundle, placement, stubs)
                break
        self.refusals |= selection.refusals
        for bundle, error in placer.refusals.items():
            self.refusals |= {selection.moves[section].section: error for section in bundle.sections}

    def _record(self, bundle: Bundle, placement: Placement, stubs: Mapping[SectionToMove, Stub]) -> None:
        paths = bundle.scope.globs if placement.loaded_by else ()
        for section in bundle.leaving:
            stub = stubs.get(section)
            note = "" if section in placement.twins_to_cut else placement.note
            moved = Moved(
                section=section.target.address,
                source=section.path,
                file=placement.file if stub or not placement.edit else section.path,
                paths=paths,
                notes=tuple(filter(None, [note, _warn_of_long_remains(section, stub)])),
                kept=stub.kept if stub else 0,
                has_pointer=bool(placement.pointer),
                is_duplicate=bool(bundle.original),
            )
            self.moves.append(moved)


def _warn_of_long_remains(section: SectionToMove, stub: Stub | None) -> str:
    share = len(section.kept_text) / len(section.cut.section) if stub and stub.kept else 0
    return f"warning: {min(share, 1):.0%} of its text stays, for the firm rules in it" if share > MOST_KEPT else ""
