"""Notes rules that look scoped to some files, yet load on every request."""

from collections.abc import Iterable

from promptlint.agents._loader import Loader, Source
from promptlint.model import Edit
from promptlint.text.frontmatter import STANDARD, Dialect, Frontmatter, find_frontmatter, misplaced_header, read_by_line

_EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*")
_SCOPE_KEYS = ("paths", "path", "globs", "glob", "applyto", "apply_to", "appliesto", "filematchpattern")


def check_unscoped(loader: Loader, source: Source, front: Frontmatter, key: str, dialect: Dialect = STANDARD) -> None:
    """Look for a scope that was meant in a rule that always loads. `key` is the one that the agent reads."""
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
        from promptlint.agents._repairs import with_scope_key

        reason, remedy = f"{loader.agent.title} reads {key}:, not {meant}:", f"add {key}: with the same patterns"
        unscoped(loader, source, line, reason, remedy, with_scope_key(source, front, dialect, key, meant))
    elif front.error:
        from promptlint.agents._repairs import repaired

        reason, remedy = f"its frontmatter is not valid YAML ({front.error})", "put each pattern in quotes"
        unscoped(loader, source, line, reason, remedy, repaired(source, front, dialect)[1])


def unscoped_by_place(loader: Loader, source: Source) -> None:
    unscoped(loader, source, 1, "its frontmatter is not at the very start", "make --- the first line of the file")


def unscoped(loader: Loader, source: Source, line: int, reason: str, remedy: str, edits: Iterable[Edit] = ()) -> None:
    cause = f"this rule looks scoped but always loads: {reason}"
    text = source.text[find_frontmatter(source.text).end :]
    loader.trap("unscoped-rule", source.real, line, cause, remedy, subject=loader.agent.title, text=text, edits=edits)


def narrows(written: Frontmatter, key: str) -> bool:
    """Whether a key holds patterns that leave some files out."""
    patterns = written.patterns(key)
    return bool(patterns) and not any(pattern in _EVERYTHING for pattern in patterns)
