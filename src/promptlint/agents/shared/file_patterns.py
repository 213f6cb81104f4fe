"""The patterns that scope a rule or a skill."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from promptlint.tree import inside


@dataclass(frozen=True, eq=False)
class FilePatterns:
    """Called with the paths of some files, it says whether reading them loads what it scopes."""

    patterns: list[str]
    folder: str  # that they are relative to
    matches: Callable[[list[str], str], bool]  # as the agent does it

    def __call__(self, paths: Sequence[str]) -> bool:
        below = (path[len(self.folder) :].lstrip("/") for path in paths if inside(path, self.folder))
        return any(self.matches(self.patterns, path) for path in below)
