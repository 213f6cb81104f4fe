"""Globs that must match a whole path, as in a shell. For the style of .gitignore, see globs.py."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from promptlint.text.globs import expand_braces


def matches_whole(patterns: Iterable[str], path: str) -> bool:
    """Whether a pattern matches the whole path.

    `*` stays within a name, and `**` matches any number of folders. Both match names that start with a dot.
    """
    return any(_matches(parts, path.split("/")) for parts in _split(tuple(patterns)))


def matches_file(patterns: list[str], path: str) -> bool:
    """Whether a pattern matches the path or, if it names no folder, the file's name."""
    return matches_whole((pattern if "/" in pattern else f"**/{pattern}" for pattern in patterns), path)


def matches_any_file(patterns: Iterable[str], paths: Collection[str]) -> bool:
    for pattern in patterns:
        literal = re.split(r"[*?\[{]", pattern.removeprefix("./"))[0] if "/" in pattern else ""
        if any(path.startswith(literal) and matches_file([pattern], path) for path in paths):
            return True
    return False


@lru_cache
def _split(patterns: tuple[str, ...]) -> list[list[str]]:
    return [pattern.removeprefix("./").split("/") for pattern in expand_braces(patterns)]


def _matches(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # each number of names that the parts so far can have matched
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
