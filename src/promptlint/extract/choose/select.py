"""Turns moves into bundles of sections that may leave their files, each with its twins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from promptlint.advice.files import is_skill
from promptlint.advice.globs.scoped import FileScope, scope_in_file
from promptlint.extract.address import Target, named
from promptlint.extract.bundle import Bundle
from promptlint.extract.choose.copies import Copies
from promptlint.extract.choose.usage import list_choices
from promptlint.extract.globs import check_globs, from_root
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.extract.section import SectionToMove, lines_of, open_section
from promptlint.extract.workspace import AlreadyMoved, CannotMove

Refusals = dict[str, CannotMove]  # by the address, as it was given


class Selection:
    """All addresses refer to one state of the files. No stretch of text is taken twice."""

    def __init__(self, readers: Readers, may_move: Callable[[Target], bool], *, is_explicit: bool) -> None:
        """`may_move` says whether the config and the comments let a twin move unasked."""
        self.readers, self.may_move, self.is_explicit = readers, may_move, is_explicit
        self.copies = Copies(readers)
        self.bundles: list[Bundle] = []
        self.refusals: Refusals = {}
        self.moves: dict[SectionToMove, Move] = {}
        self._taken: dict[str, list[Target]] = defaultdict(list)

    def add_all(self, groups: Sequence[Sequence[Move]]) -> Selection:
        """The moves of a group share one file."""
        targets = {move.section: named(self.readers.tree, move.section) for group in groups for move in group}
        for group in groups:
            sections = list(self._open_all(group, targets))
            if not sections:
                continue
            try:
                bundle = self._bundle(group, sections)
            except CannotMove as error:
                self.refusals |= {self.moves[section].section: error for section in sections}
                continue
            self.bundles.append(bundle)
            if len(sections) == 1 and bundle.move == Move(bundle.move.section):
                bundle.original = self._find_original(bundle.first, targets.values())
            if not bundle.original and not bundle.first.is_import:
                self._add_twins(bundle)
        return self

    def _open_all(self, group: Sequence[Move], targets: dict[str, Target]) -> Iterable[SectionToMove]:
        for move in group:
            try:
                section = self._open(targets[move.section])
                first = targets[group[0].section].path
                if len(group) > 1 and (section.is_import or not self._can_share_a_file(section.path, first)):
                    raise CannotMove(f"it cannot go to one file with text from {first}; give it another name")
            except CannotMove as error:
                self.refusals[move.section] = error
            else:
                self.moves[section] = move
                self._taken[section.path].append(section.target)
                yield section

    def _can_share_a_file(self, one: str, other: str) -> bool:
        """Above all, text that git ignores must not join text that it does not."""
        readers = self.readers
        kinds = {(is_skill(path), readers.tree.is_ignored(path), readers.project_folder(path)) for path in (one, other)}
        return len(kinds) == 1

    def _open(self, target: Target) -> SectionToMove:
        for other in self._taken[target.path]:
            if other.line <= target.line and target.end_line <= other.end_line:
                raise AlreadyMoved("it moves along with another section")
            if other.overlaps(target):
                raise CannotMove(f"it holds {other.address}, which is to move by itself")
        return open_section(self.readers, target, is_explicit=self.is_explicit)

    def _bundle(self, group: Sequence[Move], sections: list[SectionToMove]) -> Bundle:
        if len({move.to for move in group}) > 1:
            raise CannotMove(f"the name {group[0].name!r} is given to both a skill and a rule")
        paths = tuple(dict.fromkeys(glob for move in group for glob in move.paths))
        description = next((move.description for move in group if move.description), "")
        move = group[0]._replace(paths=paths, description=description)
        project = self.readers.project_folder(sections[0].path)
        scope = self._scope(move, sections, project) if move.to == "rule" else FileScope()
        sections = sorted(sections, key=lambda section: (section.path, section.cut.start))
        return Bundle(move, project, self.is_explicit, scope, sections)

    def _scope(self, move: Move, sections: list[SectionToMove], project: str) -> FileScope:
        """Globs that differ from those which the text suggests were chosen by someone, and so are trusted."""
        tree, disk = self.readers.project.tree, self.readers.project.disk
        suggested: list[str] = []
        inferred: list[tuple[str, ...]] = []
        for section in sections:
            scope = scope_in_file(section.path, section.cut.text, section.target.place, tree)
            checked = list_choices(scope, section.cut.section, disk, is_whole=section.target.is_whole)
            suggested += checked[0] if checked else scope.globs
            choices = (*checked, *scope.choices)
            inferred += [choice for choice in choices if not (scope.is_stated and choice == scope.globs)]
        globs = from_root(move.paths or suggested, project, tree)
        if not globs:
            raise CannotMove("nothing in it says which files it is about; name them with --paths")
        check_globs(globs, tree)
        is_inferred = any(set(globs) == set(from_root(choice, project, tree)) for choice in inferred)
        return FileScope(globs, is_stated=self.is_explicit and not is_inferred and (bool(move.paths) or not inferred))

    def _find_original(self, section: SectionToMove, chosen: Iterable[Target]) -> Target | None:
        original = None if section.is_import else self.copies.original_of(section.target)
        if original is None or any(map(original.overlaps, [*chosen, *self._taken[original.path]])):
            return None
        return original

    def _add_twins(self, bundle: Bundle) -> None:
        for section in bundle.sections:
            for target, own_lines in self.copies.twins_of(section.target):
                with suppress(CannotMove):
                    twin = replace(self._open(target), own_lines=own_lines)
                    if self._can_follow(twin, section):
                        bundle.twins[twin] = section
                        self._taken[twin.path].append(target)

    def _can_follow(self, twin: SectionToMove, section: SectionToMove) -> bool:
        if twin.is_import or not self._can_share_a_file(twin.path, section.path):
            return False
        saved = {*lines_of(section.cut.section), *lines_of(twin.cut.heading), *lines_of(twin.kept_text)}
        return saved.issuperset(lines_of(twin.cut.body)) and self.may_move(twin.target)
