"""What a destination is given, and what it answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from promptlint.extract.bundle import Bundle
from promptlint.extract.readers import Readers
from promptlint.extract.section import SectionToMove
from promptlint.extract.workspace import Workspace


class Placement(NamedTuple):
    file: str  # holds the text afterwards
    name: str = ""  # of a new skill or rule
    header: str | None = None  # what comes before the text in `file`; None if the text is there already
    pointer: str = ""  # the line that takes the text's place; empty if every reader finds it without one
    entry: str = ""  # the path that pointers name, if that is not `file`
    files: Mapping[str, str] = {}  # other new files
    links: Mapping[str, str] = {}
    edit: Callable[[Workspace], Workspace] | None = None  # makes the change, if that is not to cut the text out
    twins_to_cut: Sequence[SectionToMove] = ()  # those that `edit` cannot serve, which get the pointer
    listed: str = ""  # what every request pays for it in a listing
    is_skill: bool = False
    loaded_by: Set[str] = frozenset()  # the agents that load `file` along with the files that it is about
    note: str = ""

    def list_cuts(self, bundle: Bundle) -> Sequence[SectionToMove]:
        """The sections that are cut out of their files."""
        return self.twins_to_cut if self.edit else bundle.leaving


@dataclass
class Site:
    """The repository, and what the bundles that were placed earlier have used up."""

    readers: Readers
    spared: Set[str]  # agents whose total would rise, and so must list nothing new
    skill_room: float  # how many more skills the listings hold
    claimed: set[str] = field(default_factory=set)  # new paths, case-folded
    skills: dict[str, Bundle] = field(default_factory=dict)  # the new ones, by name
    obstacles: dict[Bundle, str] = field(default_factory=dict)  # why it is not in a better place, as a clause

    def must_not_list(self, bundle: Bundle) -> Set[str]:
        """Someone who asks for a skill gets one, even where it costs the text's own readers more than it saves."""
        return self.spared - bundle.readers if bundle.is_chosen_from_the_total else self.spared

    def claim(self, paths: Iterable[str]) -> None:
        self.claimed.update(path.casefold() for path in paths)


class Destination(Protocol):
    def place(self, site: Site, bundle: Bundle) -> Placement | None:
        """None if the bundle cannot go there. Raises CannotMove if it cannot go anywhere."""
