"""Plans the move of one section or file."""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from promptlint import agents
from promptlint.advice.files import is_divisible, is_main, is_prose
from promptlint.advice.generated import generated_blocks, overlapping
from promptlint.advice.pointer import opens_with_pointer, pointer
from promptlint.advice.selection import KINDS, Reading
from promptlint.extract import section, skill
from promptlint.extract.cut import Cut, cut_lines
from promptlint.extract.homes import Home, homes, real_folder, would_be_ignored
from promptlint.extract.imports import mentions, unimported
from promptlint.extract.links import relative
from promptlint.extract.listing import is_disturbed, listing_tokens
from promptlint.extract.naming import Label, described, label_of, names
from promptlint.extract.targets import Target
from promptlint.extract.workspace import AlreadyMoved, CannotMove, Workspace
from promptlint.model import Context
from promptlint.scan import Scan
from promptlint.tree import chain, inside, join

MIN_SAVING = 100  # tokens; less is not worth the risk that the agent does not follow the pointer


class Wish(NamedTuple):
    """What the user asked for."""

    is_explicit: bool = False  # they named the section
    name: str | None = None
    description: str | None = None


class Move(NamedTuple):
    target: Target
    file: str  # that holds the text now
    note: str  # why it is not a skill, or not only one
    kept: int  # blocks that stay under the heading as well


class Mover:
    """Moves targets that were chosen from one scan."""

    def __init__(self, scan: Scan, load: Callable[[Workspace], Sequence[Context]], wish: Wish) -> None:
        """The scan's contexts are every agent that has to find the text. `load` loads those same agents again."""
        self.scan, self.load, self.wish = scan, load, wish
        self.readings = [Reading(c, piece) for c in scan.contexts for piece in c.pieces if piece.kind in KINDS]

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
            raise CannotMove(
                f"no agent that starts in {self.scan.scope.start or 'the root folder'} loads {target.path}"
            )
        return self._unimport(workspace, target) if self.is_import(target) else self._take_out(workspace, target)

    def _unimport(self, workspace: Workspace, target: Target) -> tuple[Workspace, Move]:
        pieces = [reading.piece for reading in self.readings]
        nested = {piece.path: piece for piece in pieces if target.path in piece.via and piece.path != target.path}
        for piece in () if self.wish.is_explicit else nested.values():
            if any(part.advice != "move" for part in piece.sections if part.parent is None):
                raise CannotMove(f"it imports {piece.path}, which may have to stay")
        text = workspace.tree.text(target.path) if is_prose(target.path) else ""
        label = self._label(target, text)
        importers = dict.fromkeys(piece.path for piece in pieces if piece.path not in (target.path, *nested))
        moved = unimported(workspace, [target.path, *nested], importers, label.occasion)
        before, after = self.load(workspace), self.load(moved)
        if any(piece.path == target.path for context in after for piece in context.always):
            raise CannotMove("it is imported in a way that extract cannot replace")
        self._check_saving(max(old.total_tokens - new.total_tokens for old, new in zip(before, after, strict=True)))
        return moved, Move(target, target.path, "a pointer replaces its import", 0)

    def _take_out(self, workspace: Workspace, target: Target) -> tuple[Workspace, Move]:
        cut = self._cut(workspace, target)
        label = self._label(target, cut.body)
        kept = section.what_stays(workspace.tree, target.path, cut)
        readings = self._readings(target.path)
        first, last = target.lines_in(self.scan.scope.tree.text(target.path))
        costs = {reading.context.name: reading.tokens(first, last) for reading in readings}
        # Where two agents have each their own copy of the text, one skill serves both.
        readers = {*costs, *(other.context.name for other in self.readings if cut.body.strip() in other.piece.body)}
        holder = (*readings[0].piece.via, target.path)[0]
        project = next(folder for folder in reversed(chain(self.scan.scope.start)) if inside(holder, folder))
        listed, note = self.load(workspace.additions()), ""
        is_local = workspace.tree.is_ignored(target.path)
        for home in homes(workspace.tree, project, readers):
            name, files = self._files(workspace, target.path, cut, label, home, max(costs.values()))
            if any(would_be_ignored(workspace.disk, path) != is_local for path in files):
                note = note or f"git ignores {home.folder}"
                continue
            links = _link(workspace.adding(files, {}), home, name)
            if links is None:
                continue
            trial = workspace.adding(
                {path: text for path, text in files.items() if not workspace.tree.is_file(path)}, links
            )
            relisted = self.load(trial.additions())
            if home.is_skill and is_disturbed(listed, relisted):
                note = "the skill listing is full"
                continue
            destination, entry = next(iter(files)), next(reversed(files))
            left = section.remainder(cut, pointer(label.occasion, entry), kept)
            self._check_imports(workspace, target.path, cut, left)
            self._check_saving(
                max(
                    costs[old.name] - old.count(cut.heading + left) - listing_tokens(new) + listing_tokens(old)
                    for old, new in zip(listed, relisted, strict=True)
                    if old.name in costs
                )
            )
            note = "" if home.is_skill else f"a plain file, since {note or 'no skills folder can be made'}"
            moved = section.without_section(trial, target.path, cut, left, destination)
            return moved, Move(target, destination, note, len(kept))
        if is_local:
            raise CannotMove(f"git ignores {target.path}, but would not ignore the new file")
        raise CannotMove("every folder that it could go to is ignored by git or cannot be made")

    def _cut(self, workspace: Workspace, target: Target) -> Cut:
        if not is_divisible(target.path):
            raise CannotMove(f"{target.path} is not an instruction file in Markdown, so extract does not edit it")
        text = workspace.editable(target.path)
        line, end_line = target.lines_in(text)
        for block in overlapping(generated_blocks(text), line, end_line):
            raise CannotMove(f"{block.reason}, so change it at its source")
        cut = cut_lines(text, line, end_line, has_heading=bool(target.heading))
        if opens_with_pointer(cut.body):
            raise AlreadyMoved
        if not cut.body.strip():
            raise CannotMove("it has no text")
        if not self.wish.is_explicit and re.search(r"promptlint:\s*ignore\[[^\]]*oversized-section", cut.body):
            raise CannotMove("a comment in it says that a part of it should stay")
        return cut

    def _files(
        self, workspace: Workspace, source: str, cut: Cut, label: Label, home: Home, tokens: int
    ) -> tuple[str, dict[str, str]]:
        """A free name, and the files to write under it: first the one with the text, last the one to point to."""
        tree = workspace.tree
        taken = _skill_names(workspace, self.load(workspace.additions()), self.scan) if home.is_skill else set()
        for name in [self.wish.name] if self.wish.name else names(label):
            place = join(home.folder, name if home.is_skill else f"{name}.md")
            files = {place: ""}
            if home.is_skill:
                head = skill.frontmatter(name, self.wish.description or label.description).replace("\n", cut.newline)
                if skill.fits_a_skill(cut.heading + cut.body, tokens):
                    files = {f"{place}/SKILL.md": head}
                else:
                    body = skill.body_beside_reference(posixpath.dirname(source)).replace("\n", cut.newline)
                    files = {f"{place}/{skill.REFERENCE}": "", f"{place}/SKILL.md": head + body}
            destination = next(iter(files))
            files[destination] += section.moved_text(tree, source, cut, destination)
            is_there = all(tree.real(path) == path and tree.read(path) == text.encode() for path, text in files.items())
            is_free = posixpath.basename(place) not in tree.children(home.folder) and name not in taken
            if is_there or (
                is_free and name not in tree.children(home.link_from or home.folder) and not is_main(place)
            ):
                return name, files
        raise CannotMove(f"the name {self.wish.name!r} is taken")

    def _label(self, target: Target, body: str) -> Label:
        return described(label_of(target.heading, target.above, body), self.wish.description or "")

    def _readings(self, path: str) -> list[Reading]:
        return [reading for reading in self.readings if reading.piece.path == path]

    def _check_imports(self, workspace: Workspace, source: str, cut: Cut, left: str) -> None:
        imported = {reading.piece.path for reading in self.readings if reading.piece.via[-1:] == (source,)}
        old, new = (
            {m.path for m in mentions(workspace.tree, source, text)}
            for text in (cut.body, cut.before + left + cut.after)
        )
        for path in sorted(imported & old - new):
            raise CannotMove(f"it imports {path} from inside a code block")

    def _check_saving(self, saving: int) -> None:
        if saving < MIN_SAVING and not self.wish.is_explicit:
            raise CannotMove(f"it would save only {max(saving, 0)} tokens")


def _skill_names(workspace: Workspace, contexts: Sequence[Context], scan: Scan) -> set[str]:
    pieces = [*scan.other_skills, *(piece for context in contexts for piece in context.pieces)]
    folders = {posixpath.basename(posixpath.dirname(path)) for path in workspace.tree.named("SKILL.md")}
    return (
        {piece.name for piece in pieces if piece.kind in ("skill", "command", "listing")}
        | folders
        | agents.BUILT_IN_SKILLS
    )


def _link(workspace: Workspace, home: Home, name: str) -> dict[str, str] | None:
    """The link that Claude needs to find a skill, if it needs one; None if that cannot be made."""
    tree, place = workspace.tree, join(home.folder, name)
    if not home.link_from or tree.real(join(home.link_from, name)) == place:
        return {}
    folder = real_folder(tree, home.link_from)
    if folder is None or name in tree.children(folder):
        return None
    return {join(folder, name): relative(place, folder)}
