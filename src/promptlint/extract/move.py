"""Plans the move of one section or file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.document import KINDS, Reading
from promptlint.advice.editable import edit_refusal, name_refusal
from promptlint.advice.files import is_divisible, is_prose
from promptlint.advice.pointer import opens_with_pointer
from promptlint.extract import section
from promptlint.extract.cut import Cut, cut_lines
from promptlint.extract.imports import check_no_secret, mentions, unimported
from promptlint.extract.label import Label, Passage, label_sections, overruled
from promptlint.extract.placing import Load, SectionToMove, place
from promptlint.extract.targets import Target
from promptlint.extract.workspace import AlreadyMoved, CannotMove, Workspace
from promptlint.model import Context
from promptlint.scan import Scope
from promptlint.tree import Tree, folders_down_to, inside
from promptlint.tree.secrets import is_secret

MIN_SAVING = 100  # tokens; less is not worth the risk that the agent does not follow the pointer


class MoveRequest(NamedTuple):
    """What the user asked for."""

    is_explicit: bool = False  # they named the section
    name: str | None = None
    description: str | None = None


class Move(NamedTuple):
    target: Target
    file: str  # that holds the text now
    note: str  # why it is not a skill
    kept: int  # blocks that stay under the heading as well


class Mover:
    """Moves targets that were chosen from one scan."""

    def __init__(self, scope: Scope, contexts: Sequence[Context], load: Load, wish: MoveRequest) -> None:
        """`contexts` are all the agents that have to find the text. `load` loads those same agents again."""
        self.scope, self.load, self.wish = scope, load, wish
        self.readings = [Reading(agent, piece) for agent in contexts for piece in agent.pieces if piece.kind in KINDS]

    def loads(self, path: str) -> bool:
        return bool(self._readings(path))

    def is_import(self, target: Target) -> bool:
        kinds = {reading.piece.kind for reading in self._readings(target.path)}
        return target.is_whole and kinds == {"import"}

    def move(self, workspace: Workspace, target: Target) -> tuple[Workspace, Move]:
        if not self.loads(target.path):
            pointed_to = f"`{target.path}`"
            if any(pointed_to in reading.piece.body for reading in self.readings):
                raise AlreadyMoved
            raise CannotMove(f"no agent that starts in {self.scope.start or 'the root folder'} loads {target.path}")
        return self._unimport(workspace, target) if self.is_import(target) else self._take_out(workspace, target)

    def _unimport(self, workspace: Workspace, target: Target) -> tuple[Workspace, Move]:
        pieces = [reading.piece for reading in self.readings]
        nested = {piece.path: piece for piece in pieces if target.path in piece.via and piece.path != target.path}
        for path in (target.path, *nested):
            _check_can_point_to(workspace.tree, path)
        for piece in () if self.wish.is_explicit else nested.values():
            if any(part.advice != "move" for part in piece.sections if part.parent is None):
                raise CannotMove(f"it imports {piece.path}, which may have to stay")
        text = workspace.tree.text(target.path) if is_prose(target.path) else ""
        label = self._label(target, text)
        importers = dict.fromkeys(piece.path for piece in pieces if piece.path not in (target.path, *nested))
        moved = unimported(workspace, [target.path, *nested], importers, label)
        before, after = self.load(workspace), self.load(moved)
        if any(piece.path == target.path for context in after for piece in context.always):
            raise CannotMove("it is imported in a way that extract cannot replace")
        self._check_saving(max(old.total_tokens - new.total_tokens for old, new in zip(before, after, strict=True)))
        return moved, Move(target, target.path, "a pointer replaces its import", 0)

    def _take_out(self, workspace: Workspace, target: Target) -> tuple[Workspace, Move]:
        cut, readings = self._cut(workspace, target), self._readings(target.path)
        check_no_secret(workspace.tree, target.path, cut.heading + cut.body)
        lines = target.lines_in(self.scope.tree.text(target.path))
        costs = {reading.context: reading.tokens(*lines) for reading in readings}
        # Where two agents each have their own copy of the text, one skill serves both.
        twins = [reading for reading in self.readings if cut.body.strip() in reading.piece.body]
        readers = {reading.context.name for reading in readings + twins}
        holder = (*readings[0].piece.via, target.path)[0]
        project = next(folder for folder in reversed(folders_down_to(self.scope.start)) if inside(holder, folder))
        cargo = SectionToMove(target.path, cut, max(costs.values()), self._label(target, cut.body), project, readers)
        placed = place(workspace, cargo, self.load)
        kept = section.what_stays(workspace.tree, target.path, cut)
        left = section.remainder(cut, cargo.label.pointer(placed.entry), kept)
        self._check_imports(workspace, target.path, cut, left)
        stub = cut.heading + left
        self._check_saving(max(cost - agent.count(stub) - placed.growth[agent.name] for agent, cost in costs.items()))
        moved = section.without_section(placed.workspace, target.path, cut, left, placed.destination)
        return moved, Move(target, placed.destination, placed.note, len(kept))

    def _cut(self, workspace: Workspace, target: Target) -> Cut:
        if not is_divisible(target.path):
            raise CannotMove(f"{target.path} is not an instruction file in Markdown, so extract does not edit it")
        text = workspace.editable(target.path)
        line, end_line = target.lines_in(text)
        if refusal := edit_refusal(workspace.tree, target.path, line, end_line):
            raise CannotMove(refusal)
        cut = cut_lines(text, line, end_line, has_heading=bool(target.heading))
        if opens_with_pointer(cut.body):
            raise AlreadyMoved
        if not cut.body.strip():
            raise CannotMove("it has no text")
        if not self.wish.is_explicit and re.search(r"promptlint:\s*ignore\[[^\]]*oversized-section", cut.body):
            raise CannotMove("a comment in it says that a part of it should stay")
        return cut

    def _label(self, target: Target, body: str) -> Label:
        label = label_sections([Passage(target.heading, target.above, body)], self.scope.tree.text(target.path))
        return overruled(label, self.wish.name, self.wish.description)

    def _readings(self, path: str) -> list[Reading]:
        return [reading for reading in self.readings if reading.piece.path == path]

    def _check_imports(self, workspace: Workspace, source: str, cut: Cut, left: str) -> None:
        imported = {reading.piece.path for reading in self.readings if reading.piece.via[-1:] == (source,)}
        old = {mention.path for mention in mentions(workspace.tree, source, cut.body)}
        new = {mention.path for mention in mentions(workspace.tree, source, cut.before + left + cut.after)}
        for path in sorted(imported & old - new):
            raise CannotMove(f"it imports {path} from inside a code block")

    def _check_saving(self, saving: int) -> None:
        if saving < MIN_SAVING and not self.wish.is_explicit:
            raise CannotMove(f"it would save only {max(saving, 0)} tokens")


def _check_can_point_to(tree: Tree, path: str) -> None:
    if is_secret(path):
        raise CannotMove(f"it loads {path}, a file of secrets; remove that import first")
    if refusal := name_refusal(path):
        raise CannotMove(refusal)
    check_no_secret(tree, path, tree.excerpt(path)[0])
