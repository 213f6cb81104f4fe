"""What a rule reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
Status = Literal["new", "worse", "unchanged", "fixed"]


class Edit(NamedTuple):
    """Replace the first `old` on a line of a file with `new`. A newline in `new` takes the file's own form."""

    path: str
    line: int
    old: str
    new: str


class Member(NamedTuple):
    """A finding's place among those that share a remedy. Many of them are reported as one."""

    group: tuple[str, ...]  # the same for all of them
    label: str  # what the joint finding calls this one
    saving: int = 0
    cause: str = ""  # its message, without its cost and its contexts


@dataclass(frozen=True)
class Finding:
    """One problem. A rule's findings with the same path and subject are merged into one that names every context."""

    path: str
    line: int
    message: str
    help: str = ""  # each line after the first is a command to run
    end_line: int = 0  # 0: the same as `line`
    tokens: int | None = None
    contexts: tuple[str, ...] = ()
    subject: str = ""  # what in the file it is about; stays the same when lines move or figures change
    edits: tuple[Edit, ...] = ()  # what `check --fix` does
    severity: Severity | None = None  # a rule sets it only to depart from its own default
    is_fallback: bool = False  # it gives way to a finding on its context from a rule that EXPLAINS_TOTALS
    # The linter sets the rest.
    rule: str = ""
    fingerprint: str = ""
    tokens_by_context: tuple[tuple[str, int], ...] = ()  # `tokens` is the largest of these
    status: Status | None = None  # only against a base
    parts: tuple[Finding, ...] = ()  # the findings that it stands for, worst first
    member: Member | None = None  # set by a rule that has a `combine` function

    @property
    def advice(self) -> str:
        """What to do about it: the first line of `help`."""
        return self.help.partition("\n")[0]

    @property
    def command_lines(self) -> list[str]:
        """The commands that do it, if any: the other lines of `help`."""
        return self.help.split("\n")[1:]

    @property
    def counts(self) -> bool:
        """Whether it can fail the run. Against a base, only new and worse findings do."""
        return self.status in (None, "new", "worse")
