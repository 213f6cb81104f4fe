"""Something that the editor can offer to do."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from promptlint.model import Finding

Files = Mapping[str, bytes]  # new contents, by real path

# The protocol's kinds of action.
FIX = "quickfix"
MOVE = "refactor.extract"
FIX_ALL = "source.fixAll.promptlint"
KINDS = (FIX, MOVE, FIX_ALL)


class Action(NamedTuple):
    title: str
    kind: str
    plan: Callable[[], Files]  # raises PromptlintError if it cannot be done
    finding: Finding | None = None  # that it answers
    creates_files: bool = False

    @property
    def key(self) -> str:
        """Identifies the action when the editor asks for its edit."""
        return f"{self.title} {self.finding.fingerprint if self.finding else ''}"

    def is_among(self, kinds: Sequence[str]) -> bool:
        """A kind such as `refactor` takes in `refactor.extract`."""
        return any(f"{self.kind}.".startswith(f"{kind}.") for kind in kinds)
