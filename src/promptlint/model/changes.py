"""What a change did to the always-loaded text. Figures are always-loaded tokens; lists run largest change first."""

from typing import Any, NamedTuple

from promptlint.model.pieces import Kind, Load


class MovedText(NamedTuple):
    """Where text that left a section went, or where text that entered it came from."""

    path: str
    load: Load | None  # how it loads there; a plain document is on-demand. None: past a limit, or for another agent
    tokens: int


class SectionChange(NamedTuple):
    """How a section's own text changed. Its subsections are included only when they came or went with it."""

    trail: tuple[str, ...]  # the headings from the top down; empty for text under no heading
    line: int  # 0 when it is gone
    before: int
    after: int
    moved: MovedText | None = None  # where most of the text went if it shrank, or came from if it grew

    @property
    def change(self) -> int:
        return self.after - self.before


class PieceChange(NamedTuple):
    """A file, listing, prompt or tool. It counts 0 on a side where it is missing or does not always load."""

    kind: Kind
    name: str
    path: str  # the old one, when it is gone
    line: int  # 0 when it is gone
    before: int
    after: int
    load_before: Load | None  # None: not there
    load_after: Load | None
    old_path: str = ""  # when the file was renamed
    sections: tuple[SectionChange, ...] = ()
    moved_in: int = 0  # of a package's file: tokens that the agent always loaded in the start folder before
    lost: int = 0  # of a fall: tokens that stopped loading by accident, and so are no saving
    lost_to: str = ""  # the rule whose finding says why

    @property
    def change(self) -> int:
        return self.after - self.before


class DeferredChange(NamedTuple):
    """A piece that loads on a condition or on demand. Its figures are what it adds once it loads."""

    kind: Kind
    name: str
    path: str
    line: int  # 0 when it is gone
    before: int
    after: int
    load: Load
    when: str
    loads_with: str  # the file whose trigger it follows: itself, or the one that imports it
    moved_in: int = 0  # tokens that came from text which always loaded, or loaded on a condition

    @property
    def change(self) -> int:
        return self.after - self.before


class ContextChange(NamedTuple):
    """How a context's total changed. The changes of its pieces add up to it."""

    name: str
    kind: str
    before: int | None  # None: new
    after: int | None  # None: gone
    old_name: str = ""  # when it was renamed
    pieces: tuple[PieceChange, ...] = ()  # only those that changed
    deferred: int = 0  # tokens that always loaded and now load on a condition or on demand
    compared: bool = True  # False: the total fell, but perhaps only because some text can no longer be counted
    deferred_pieces: tuple[DeferredChange, ...] = ()  # those that changed, of the pieces that do not always load
    new_uncounted: tuple[str, ...] = ()  # what the change makes it load, but cannot be measured from files
    agent: str = ""  # of a package, whose `pieces` leave out the files that it shares with this agent
    folder: str = ""  # of a package or a plugin

    @property
    def change(self) -> int:
        return (self.after or 0) - (self.before or 0) if self.compared else 0

    @property
    def own_change(self) -> int:
        """The change, less that in the files which a package shares with its agent."""
        return sum(piece.change for piece in self.pieces)

    @property
    def lost(self) -> int:
        return sum(piece.lost for piece in self.pieces)

    @property
    def intended_change(self) -> int:
        """The change, without the part of a fall that is an accident."""
        return min(self.change + self.lost, max(self.change, 0))


class Gap(NamedTuple):
    """Something that could not be compared. The rule not-compared reports it, in every format."""

    path: str  # of a file or a folder; empty for the whole repository
    message: str  # what was not compared, and why
    help: str = ""
    fails: bool = False  # an error, since it can hide growth that the check would stop; else a warning
    contexts: tuple[str, ...] = ()  # those whose totals now lack text: they read "at least", and show no saving


class Comparison(NamedTuple):
    revision: str  # as the user wrote it
    commit: str  # the id of the merge base
    contexts: tuple[ContextChange, ...]  # all of them, changed or not; those that are gone come last
    loosened: tuple[str, ...] = ()  # what the change relaxes in the config: "raises the budget of claude from..."
    gaps: tuple[Gap, ...] = ()  # their messages are among the report's notes too
    packages: tuple[ContextChange, ...] = ()  # only those where something of their own changed

    @property
    def everywhere(self) -> tuple[ContextChange, ...]:
        return self.contexts + self.packages

    def as_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = _as_json(self)
        return fields | {"gaps": [gap.message for gap in self.gaps], "not_compared": fields["gaps"]}


def _as_json(value: Any) -> Any:
    """Turn named tuples into dicts, with their `change` if they have one, and other tuples into lists."""
    if hasattr(value, "_fields"):
        names = list(value._fields)
        if hasattr(value, "change"):
            names.append("change")
        return {name: _as_json(getattr(value, name)) for name in names}
    if isinstance(value, tuple):
        return [_as_json(item) for item in value]
    return value
