"""Sections that go to one place together."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from promptlint.advice.globs.scoped import FileScope
from promptlint.extract.address import Target
from promptlint.extract.labelling import label_of
from promptlint.extract.moves import Move
from promptlint.extract.section import SectionToMove
from promptlint.extract.wording.label import Label, overruled
from promptlint.extract.wording.naming import names


@dataclass(eq=False)
class Bundle:
    move: Move  # the first one's, which speaks for all
    project: str  # the folder whose instructions hold the text
    is_explicit: bool  # someone chose it, so it moves however little that saves
    scope: FileScope  # its globs start at the root
    sections: list[SectionToMove] = field(default_factory=list)
    twins: dict[SectionToMove, SectionToMove] = field(default_factory=dict)  # each with the copy that moves
    original: Target | None = None  # of a duplicate: the copy that stays

    @property
    def first(self) -> SectionToMove:
        return self.sections[0]

    @property
    def leaving(self) -> list[SectionToMove]:
        return [*self.sections, *self.twins]

    @property
    def is_whole_file(self) -> bool:
        return len(self.sections) == 1 and self.first.target.is_whole

    @property
    def tokens(self) -> int:
        return sum(section.tokens for section in self.sections)

    @cached_property
    def readers(self) -> set[str]:
        return {name for section in self.leaving for name in section.costs if name}

    @property
    def is_chosen_from_the_total(self) -> bool:
        """Someone asked for it to move, and it loads on every request."""
        return self.is_explicit and self.first.is_always_loaded

    @cached_property
    def label(self) -> Label:
        return overruled(self._own_label, self.move.name, self.move.description)

    @cached_property
    def _own_label(self) -> Label:
        return label_of(self.sections)

    def label_for(self, section: SectionToMove) -> Label:
        """Of one section alone, which is the same for its twins."""
        return label_of([self.twins.get(section, section)])

    def names(self) -> Iterator[str]:
        """The best first."""
        return iter([self.move.name]) if self.move.name else names(self._own_label)
