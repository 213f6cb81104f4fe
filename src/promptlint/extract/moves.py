"""What goes into a plan and what comes out of it: moves, candidates and file edits."""

from typing import Literal, NamedTuple

To = Literal["skill", "rule"]  # text for a task, which loads on demand; text about files, which loads with them


class Move(NamedTuple):
    """A section and where it is to go. What is left empty is worked out. Moves with one name share one file."""

    section: str  # `FILE#Heading`, or `FILE` for all of it
    to: To = "skill"
    name: str = ""
    description: str = ""
    paths: tuple[str, ...] = ()  # a rule's globs, from the root


class Candidate(NamedTuple):
    """A move that could be made, with the evidence for it."""

    move: Move
    path: str
    line: int
    end_line: int
    text: str  # of the section, as its file has it now
    tokens: int  # for the agent that pays most
    saving: int  # on every request, about: less the pointer, the listing and what has to stay
    reason: str  # a clause: "it is reference material"
    probability: float  # that most requests do not need it
    is_doubtful: bool  # it moves only when someone chooses it


class Moved(NamedTuple):
    """A move that a plan makes."""

    section: str
    source: str  # the file that held the text
    file: str  # the file that holds it now, which may be the same
    paths: tuple[str, ...] = ()  # the globs that load it, if any do
    notes: tuple[str, ...] = ()
    kept: int = 0  # passages that stay under the heading as well
    has_pointer: bool = True  # without one, every reader loads the text when it needs it, and nothing stays
    is_duplicate: bool = False  # `file` held the text before


class FileEdit(NamedTuple):
    path: str  # real, from the root
    old: str | None  # None for a new file
    new: str
