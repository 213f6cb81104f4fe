"""Notes rules that look scoped to some files, yet load on every request."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from promptlint.agents.shared.loader import Loader, Source
from promptlint.model import Edit
from promptlint.text.frontmatter import STANDARD, Dialect, Frontmatter, find_frontmatter, misplaced_header, read_by_line
from promptlint.tree import Tree, inside

_EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*", "all", "always", "any", "everything", "everywhere", "global")
_SCOPE_KEYS = ("paths", "path", "globs", "glob", "applyto", "apply_to", "appliesto", "filematchpattern")


class Scoping(NamedTuple):
    """How an agent reads the scope of a rule."""

    key: str
    folder: str  # that the patterns are relative to
    matches: Callable[[list[str], str], bool]
    dialect: Dialect = STANDARD


def check_unscoped(loader: Loader, source: Source, front: Frontmatter, scoping: Scoping) -> None:
    """Look for a scope that was meant in a rule that always loads."""
    key, dialect = scoping.key, scoping.dialect
    stray = "" if front.end else misplaced_header(source.text)
    written = read_by_line(find_frontmatter(stray or source.text))
    meant = next((name for name in (key, *written.data) if name.lower() in _SCOPE_KEYS and narrows(written, name)), "")
    if not meant or (meant != key and written.is_true("alwaysApply")):
        return
    line = written.line_of(meant)
    if stray:
        unscoped_by_place(loader, source)
    elif "---" in written.header and written.header != front.header:
        unscoped(loader, source, line, "its frontmatter ends early, at a --- within it", "remove that ---")
    elif meant != key:
        from promptlint.agents.shared.repairs import patterns_of, with_scope_key

        reason, remedy = f"{loader.agent.title} reads {key}:, not {meant}:", f"add {key}: with the same patterns"
        edits = with_scope_key(source, front, dialect, key, meant)
        if edits and not _selects_files(loader.tree, patterns_of(source, front, dialect, meant), scoping):
            remedy, edits = f"add {key}: with globs that match the files it is for", []
        unscoped(loader, source, line, reason, remedy, edits)
    elif front.error:
        from promptlint.agents.shared.repairs import repaired

        reason, remedy = f"its frontmatter is not valid YAML ({front.error})", "put each pattern in quotes"
        mended, edits = repaired(source, front, dialect)
        is_safe = _selects_files(loader.tree, mended.items(key), scoping)
        unscoped(loader, source, line, reason, remedy, edits if is_safe else ())


def _selects_files(tree: Tree, patterns: list[str], scoping: Scoping) -> bool:
    """Whether these are surely globs, and match a file. Any other scope would switch the rule off."""
    prefix = len(scoping.folder) + 1 if scoping.folder else 0
    paths = [path[prefix:] for path in tree.files if inside(path, scoping.folder)]

    def matches_any(pattern: str) -> bool:
        # Most paths lack the pattern's longest literal part, which is far quicker to test.
        literal = max(re.split(r"[*?/!]|[\[{(\\].*", pattern.lower()), key=len)
        return any(literal in path.lower() and scoping.matches(patterns, path) for path in paths)

    if not all(_looks_like_glob(pattern) for pattern in patterns):
        return False
    with_spaces = [pattern for pattern in patterns if " " in pattern.replace(", ", ",")]
    if not all(any(scoping.matches([pattern], path) for path in paths if " " in path) for pattern in with_spaces):
        return False
    return any(matches_any(pattern) for pattern in patterns)


def _looks_like_glob(pattern: str) -> bool:
    return bool(re.search(r"[*/]|\.\w", pattern))


def unscoped_by_place(loader: Loader, source: Source) -> None:
    unscoped(loader, source, 1, "its frontmatter is not at the very start", "make --- the first line of the file")


def unscoped(loader: Loader, source: Source, line: int, reason: str, remedy: str, edits: Iterable[Edit] = ()) -> None:
    cause = f"this rule looks scoped but always loads: {reason}"
    text = source.text[find_frontmatter(source.text).end :]
    loader.trap("unscoped-rule", source.real, line, cause, remedy, subject=loader.agent.title, text=text, edits=edits)


def narrows(written: Frontmatter, key: str) -> bool:
    """Whether a key holds patterns that leave some files out."""
    patterns = written.patterns(key)
    is_prose = any(" " in pattern for pattern in patterns) and not any(map(_looks_like_glob, patterns))
    return bool(patterns) and not is_prose and not any(pattern.lower() in _EVERYTHING for pattern in patterns)
