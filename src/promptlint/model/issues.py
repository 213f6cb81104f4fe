"""What the loaders notice, and leave to the rules to report."""

from typing import NamedTuple

from promptlint.model.findings import Edit


class Trap(NamedTuple):
    """A place where an agent loads more, less or other text than its author would expect. Rules report these."""

    kind: str
    path: str
    line: int
    cause: str
    remedy: str = ""
    subject: str = ""  # tells traps of one kind in one file apart, and stays the same when lines move
    text: str = ""  # what is lost or paid for, to be counted
    edits: tuple[Edit, ...] = ()  # a mechanical repair


class Skipped(NamedTuple):
    """A file that may hold a prompt or a tool, but could not be counted in full."""

    path: str
    reason: str  # it follows the path: "is not valid YAML"
    in_part: bool = False  # some of it was counted

    @property
    def note(self) -> str:
        return f"{self.path} {self.reason}: {'the rest of it is' if self.in_part else 'it is'} not counted"
