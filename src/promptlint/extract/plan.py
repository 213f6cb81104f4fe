"""Works out every move on an overlay, and measures the result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from promptlint import agents, progress
from promptlint.errors import PromptlintError
from promptlint.extract.move import Move as Made
from promptlint.extract.move import Mover, MoveRequest
from promptlint.extract.moves import FileEdit, Move, Moved
from promptlint.extract.targets import Target, flagged, named
from promptlint.extract.workspace import AlreadyMoved, CannotMove, Workspace
from promptlint.model import Context
from promptlint.project import Project
from promptlint.scan import Scope

MAX_MOVES = 200  # each is tried in every listing, which then holds all the earlier ones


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
    planner = Planner(project, MoveRequest())
    planner.workspace = replace(planner.workspace, may_link=may_link)
    for move in moves:
        planner.wish = MoveRequest(True, move.name, move.description)
        try:
            planner.move_named(move.section)
        except PromptlintError as error:
            if strict:
                raise
            planner.skipped[move.section] = str(error)
    return planner.result()


def plan_advised(project: Project, min_tokens: int | None = None, *, may_link: bool = True) -> Plan:
    """Plan every move that is not in doubt, until nothing is left."""
    planner = Planner(project, MoveRequest())
    planner.workspace = replace(planner.workspace, may_link=may_link)
    planner.move_flagged(min_tokens)
    return planner.result()


class Planner:
    def __init__(self, project: Project, wish: MoveRequest) -> None:
        self.project, self.wish = project, wish
        self.workspace = Workspace(project.disk)
        self.files = project.named_files  # where PATH is a file
        self.moves: list[Made] = []
        self.skipped: dict[str, str] = {}

    def move_flagged(self, min_tokens: int | None) -> None:
        """Until nothing more can move, since a move can bring text within Codex's limit, or reveal an agent."""
        while True:
            done, self.skipped = len(self.moves), {}
            targets = flagged(self.project.scan(self._scope(self.workspace)), self.project.rules, min_tokens)
            targets = [target for target in targets if not self.files or target.path in self.files]
            if len(targets) > MAX_MOVES:
                raise PromptlintError(
                    f"{len(targets):,} sections could move, and the limit is {MAX_MOVES} a run; raise --min-tokens"
                )
            mover = self._mover(self._agents())
            for target in sorted(targets, key=mover.is_import):
                if mover.is_import(target) and len(self.moves) > done:
                    break  # it changes what loads, and lines of its importer
                try:
                    self._move(mover, target)
                except CannotMove as error:
                    self.skipped[target.address] = str(error)
            if len(self.moves) == done:
                return

    def move_named(self, address: str) -> None:
        target = named(self.workspace.tree, address)
        mover = self._mover(self._agents())
        if not mover.loads(target.path):
            everyone = self._load(self.workspace, agents.NAMES)
            readers = [c.name for c in everyone if any(piece.path == target.path for piece in c.pieces)]
            mover = self._mover([*self._agents(), *readers])
        try:
            self._move(mover, target)
        except AlreadyMoved as error:
            self.skipped[target.address] = str(error)
        except CannotMove as error:
            raise PromptlintError(f"cannot move {target.address}: {error}") from error

    def result(self) -> Plan:
        """The totals are those of the agents that `check` reports, before or after."""
        untouched = Workspace(self.workspace.disk)
        reported = [*self._reported(untouched), *self._reported(self.workspace)]
        totals = zip(self._load(untouched, reported), self._load(self.workspace, reported), strict=True)
        moves = [Moved(m.target.address, m.target.path, m.file, (), m.note, m.kept) for m in self.moves]
        return Plan(self.workspace, moves, self.skipped, list(totals))

    def _move(self, mover: Mover, target: Target) -> None:
        progress.stage(f"moving {target.address}")
        self.workspace, move = mover.move(self.workspace, target)
        self.moves.append(move)

    def _mover(self, names: Sequence[str]) -> Mover:
        return Mover(
            self._scope(self.workspace), self._load(self.workspace, names), partial(self._load, names=names), self.wish
        )

    def _agents(self) -> list[str]:
        """All that have to find what moves. Claude Code reads a lone AGENTS.md, where it is not reported."""
        return [*self._reported(self.workspace), *agents.detect(self._scope(self.workspace)), "claude"]

    def _reported(self, workspace: Workspace) -> Sequence[str]:
        return self.project.agent_names(self._scope(workspace))

    def _load(self, workspace: Workspace, names: Sequence[str]) -> Sequence[Context]:
        return self.project.load_agents(names, self._scope(workspace))

    def _scope(self, workspace: Workspace) -> Scope:
        return self.project.scope._replace(tree=workspace.tree)
