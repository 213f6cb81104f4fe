"""Patterns in the style of .gitignore. pathspec is slow to import, so it loads at the first match."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_BRACE_EXPANSIONS = 1000  # that braces add to one list of patterns
MAX_PATTERN_CHARACTERS = 1000
MAX_PATTERNS = 10_000  # in one list
_STAR, _FOLDERS = "[^/]*", "(?:/.+)?"  # pathspec's expressions for * and /**


def expand_braces(patterns: Iterable[str]) -> list[str]:
    """`*.{ts,js}` as its alternatives. A pattern with too many stays as it is, and one that is too long goes."""
    expanded, room = [], MAX_BRACE_EXPANSIONS
    for pattern in patterns:
        if len(pattern) <= MAX_PATTERN_CHARACTERS:
            alternatives = _alternatives(pattern, room) if "{" in pattern and room > 1 else [pattern]
            expanded += alternatives or [pattern]
            room -= len(alternatives) - 1 if alternatives else MAX_BRACE_EXPANSIONS // 10  # a failure took work too
    return expanded[:MAX_PATTERNS]


def _alternatives(pattern: str, limit: int) -> list[str]:
    import bracex

    try:
        return bracex.expand(pattern, keep_escapes=True, limit=limit)
    except (bracex.ExpansionLimitException, RecursionError):
        return []


def _without_backtracking(expression: str) -> str:
    """As fnmatch does: of several wildcards in a row, all but the last can settle for their first match."""
    stretches = expression.split(_FOLDERS)
    if stretches[1:]:
        stretches[0] = stretches[0].replace("^(?:.+/)?", "^(?:.+?/)??", 1)
    for at, stretch in enumerate(stretches):
        parts = stretch.split(_STAR)
        for index in range(1, len(parts)):
            ends_name = index == len(parts) - 1 or "/" in parts[index].replace("[^/]", "")
            parts[index] = _STAR + parts[index] if ends_name else f"(?>{_STAR}?{parts[index]})"
        stretches[at] = "".join(parts)
    *earlier, last = stretches
    settled = (f"(?>{'(?:/.+?)??' if at else ''}{stretch}(?=/))" for at, stretch in enumerate(earlier))
    return "".join(settled) + _FOLDERS + last if earlier else last


class IgnoreFile:
    """The lines of a .gitignore. As in git, an invalid one matches nothing."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = tuple(lines)[:MAX_PATTERNS]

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
                if len(line) <= MAX_PATTERN_CHARACTERS and (pattern := GitIgnoreSpecPattern(line)).regex:
                    pattern.regex = re.compile(_without_backtracking(pattern.regex.pattern))
                    patterns.append(pattern)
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
        return IgnoreFile(expand_braces(self.patterns))
