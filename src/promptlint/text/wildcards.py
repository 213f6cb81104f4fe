"""Globs that must match a whole path, as in a shell. For the style of .gitignore, see globs.py."""

from fnmatch import fnmatchcase

from promptlint.text.globs import expand_braces


def matches_whole(pattern: str, path: str) -> bool:
    """`*` stays within a name, and `**` stands for any number of folders. Both match names that start with a dot."""
    return any(_matches(one.split("/"), path.split("/")) for one in expand_braces(pattern.removeprefix("./")))


def matches_file(patterns: list[str], path: str) -> bool:
    """Whether a pattern matches the path or, if it names no folder, the file's name."""
    return any(matches_whole(pattern if "/" in pattern else f"**/{pattern}", path) for pattern in patterns)


def _matches(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
