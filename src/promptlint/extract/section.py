"""A section on its way out of its file, and the checks that it must pass wherever it goes."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from promptlint.advice.editable import edit_refusal
from promptlint.advice.files import is_divisible, is_prose, is_skill
from promptlint.advice.passages.blocks import Block
from promptlint.advice.passages.conditions import copy_with_conditions
from promptlint.advice.passages.prohibitions import staying
from promptlint.advice.passages.reminders import LONGEST, MOST_REMINDERS, Reminders, write_reminders
from promptlint.advice.pointer import opens_with_pointer
from promptlint.agents import AGENTS
from promptlint.extract.address import Target
from promptlint.extract.markdown.cut import Cut, check_outside_tags, cut_lines
from promptlint.extract.markdown.imports import check_no_secret, mentions
from promptlint.extract.readers import Readers
from promptlint.extract.workspace import AlreadyMoved, CannotMove
from promptlint.tree import Tree


@dataclass(frozen=True, eq=False)
class SectionToMove:
    target: Target
    cut: Cut
    tree: Tree
    costs: Mapping[str, int]  # in tokens, for each agent that loads it
    is_always_loaded: bool
    is_import: bool = False  # a whole file that loads only because another imports it, and so is not edited
    own_lines: Set[str] = frozenset()  # of a twin: those that the copy which moves lacks

    @property
    def path(self) -> str:
        return self.target.path

    @property
    def tokens(self) -> int:
        return max(self.costs.values())

    @cached_property
    def reminders(self) -> Reminders:
        """What stays beside a pointer: a few orders, and what can never leave."""
        body = self.cut.body
        reminders = write_reminders(body, is_whole_file=self.target.is_whole)
        tied = [block for block in staying(body, self.cannot_leave) if self.cannot_leave(block)]
        if not tied:
            return reminders
        blocks = sorted({*tied, *reminders.blocks}, key=lambda block: block.start)
        text = copy_with_conditions(body, blocks)
        return Reminders(blocks, text, reminders.is_tidy and len(text) <= MOST_REMINDERS * LONGEST)

    @property
    def kept(self) -> Sequence[Block]:
        return self.reminders.blocks

    @property
    def kept_text(self) -> str:
        return self.reminders.text

    @cached_property
    def is_tied_to_its_file(self) -> bool:
        return any(map(self.cannot_leave, self.kept))

    def cannot_leave(self, block: Block) -> bool:
        """An imported file may hold standing rules, so it is judged by itself."""
        text = self.cut.body[block.start : block.end]
        is_own = bool(self.own_lines) and not self.own_lines.isdisjoint(lines_of(text))
        return is_own or any(mentions(self.tree, self.path, text))


def lines_of(text: str) -> list[str]:
    """For comparing copies: the lines that hold anything, with their spaces evened out."""
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def holds_ignore_comment(text: str) -> bool:
    return bool(re.search(r"promptlint:\s*ignore\[[^\]]*oversized-section", text))


def open_section(readers: Readers, target: Target, *, is_explicit: bool) -> SectionToMove:
    """Raises CannotMove if it has to stay."""
    path, tree, readings = target.path, readers.tree, readers.of(target.path)
    if not readings and not is_skill(path) and path not in readers.workspace.unmovable:
        if any(f"`{path}`" in reading.piece.body for reading in readers.all):
            raise AlreadyMoved
        start = readers.scope.start or "the root folder"
        raise CannotMove(
            f"no agent that starts in {start} loads {path}, and extract does not edit the prompt of an app"
        )
    costs = {reading.context.name: reading.tokens(target.line, target.end_line) for reading in readings}
    is_always_loaded = bool(readers.always_loading(path))
    if target.is_whole and {reading.piece.kind for reading in readings} == {"import"} and not _is_a_rule(path):
        text = tree.text(path) if is_prose(path) else ""
        return SectionToMove(target, Cut(text, 0, "", text), tree, costs, is_always_loaded, is_import=True)

    cut = _cut(readers, target)
    check_no_secret(tree, path, cut.section)
    check_outside_tags(cut, is_explicit=is_explicit)
    if not is_explicit and holds_ignore_comment(cut.body):
        raise CannotMove("a comment in it says that a part of it should stay")
    section = SectionToMove(target, cut, tree, costs or {"": readers.contexts[0].count(cut.section)}, is_always_loaded)
    _check_imports_stay(readers, section)
    return section


def _is_a_rule(path: str) -> bool:
    """Whether a file is in a folder of rules, and so would load even without its import."""
    return any(form.holds(path) for agent in AGENTS.values() for form in agent.rule_forms)


def _cut(readers: Readers, target: Target) -> Cut:
    if not is_divisible(target.path) and not (is_skill(target.path) and not target.is_whole):
        raise CannotMove(f"{target.path} is not an instruction file in Markdown, so extract does not edit it")
    text = readers.workspace.editable(target.path)
    if refusal := edit_refusal(readers.tree, target.path, target.line, target.end_line):
        raise CannotMove(refusal)
    cut = cut_lines(text, target.line, target.end_line, has_heading=bool(target.heading), is_whole=target.is_whole)
    if opens_with_pointer(cut.body):
        raise AlreadyMoved
    if not cut.body.strip():
        raise CannotMove("it has no text")
    return cut


def _check_imports_stay(readers: Readers, section: SectionToMove) -> None:
    source, cut = section.path, section.cut
    leaving = {mention.path for mention in mentions(readers.tree, source, cut.body)}
    imported = {path for path in leaving if any(each.piece.via[-1:] == (source,) for each in readers.of(path))}
    if imported:
        rest = cut.text[: cut.start] + section.kept_text + cut.text[cut.end :]
        for path in sorted(imported - {mention.path for mention in mentions(readers.tree, source, rest)}):
            raise CannotMove(f"it imports {path} from inside a code block")
