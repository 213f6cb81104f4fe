"""Patterns in the style of .gitignore. pathspec is slow to import, so it loads at the first match."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_BRACE_EXPANSIONS = 1000


def expand_braces(pattern: str) -> list[str]:
    """`*.{ts,js}` as its alternatives. A pattern with too many stays as it is."""
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        return bracex.expand(pattern, keep_escapes=True, limit=MAX_BRACE_EXPANSIONS)
    except (bracex.ExpansionLimitException, RecursionError):
        return [pattern]


class IgnoreFile:
    """The lines of a .gitignore. As in git, an invalid one matches nothing."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = tuple(lines)

    def verdict(self, path: str) -> bool | None:
        """True: ignored. False: included again by `!`. None: no line matches. A folder ends in a slash."""
        return self._spec.check_file(path).include if self.lines else None

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        patterns = []
        for line in self.lines:
            with suppress(Exception):  # pathspec raises ValueError or, for a bad range, re.error
                patterns.append(GitIgnoreSpecPattern(line))
        return GitIgnoreSpec(patterns, backend="simple")


class Globs:
    """Patterns with braces, relative to a folder of the tree."""

    def __init__(self, patterns: Iterable[str] = (), folder: str = "") -> None:
        self.patterns = tuple(patterns)
        self._prefix = folder + "/" if folder else ""

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def __repr__(self) -> str:
        return f"Globs({self.patterns!r}, {self._prefix[:-1]!r})"

    def matches(self, path: str) -> bool:
        if not self.patterns or not path.startswith(self._prefix):
            return False
        return bool(self._lines.verdict(path[len(self._prefix) :]))

    @cached_property
    def _lines(self) -> IgnoreFile:
        return IgnoreFile(line for pattern in self.patterns for line in expand_braces(pattern))
