"""Notes rules that look scoped to some files, yet load on every request."""

from promptlint.agents._loader import Loader, Source
from promptlint.model import Edit
from promptlint.text.frontmatter import STANDARD, Dialect, Frontmatter, find_frontmatter, misplaced_header, read_by_line

EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*")
_SCOPE_KEYS = ("paths", "path", "globs", "glob", "applyto", "apply_to", "appliesto", "filematchpattern")


def check_unscoped(loader: Loader, source: Source, front: Frontmatter, key: str, dialect: Dialect = STANDARD) -> None:
    """Look for a scope that was meant in a rule that always loads. `key` is the one that the agent reads."""
    stray = "" if front.end else misplaced_header(source.text)
    written = read_by_line(find_frontmatter(stray or source.text))
    meant = next((name for name in (key, *written.data) if name.lower() in _SCOPE_KEYS and narrows(written, name)), "")
    if not meant or (meant != key and written.is_true("alwaysApply")):
        return
    edits: list[Edit] = []
    if stray:
        reason, remedy = "its frontmatter is not at the very start", "make --- the first line of the file"
    elif "---" in written.header and written.header != front.header:
        reason, remedy = "its frontmatter ends early, at a --- within it", "remove that ---"
    else:
        from promptlint.agents._repairs import quote, repaired

        mended, edits = repaired(source, front, dialect) if front.error else (front, [])
        if meant != key:
            reason, remedy = f"{loader.agent.title} reads {key}:, not {meant}:", f"add {key}: with the same patterns"
            patterns = [quote(pattern.removeprefix("./")) for pattern in mended.items(meant)]
            if patterns and key not in mended.data:
                value = "".join(f"\n  - {pattern}" for pattern in patterns)
                value = value if key == "paths" else " " + quote(",".join(mended.items(meant)))
                edits = _with_key(source, front.line_of(meant), meant, f"{key}:{value}\n", edits)
        elif front.error:
            reason, remedy = f"its frontmatter is not valid YAML ({front.error})", "put each pattern in quotes"
        else:
            return
    line = 1 if stray else written.line_of(meant)
    unscoped(loader, source, line, reason, remedy, edits)


def unscoped(
    loader: Loader, source: Source, line: int, reason: str, remedy: str, edits: list[Edit] | None = None
) -> None:
    cause = f"this rule looks scoped but always loads: {reason}"
    text = source.text[find_frontmatter(source.text).end :]
    loader.trap(
        "unscoped-rule", source.real, line, cause, remedy, subject=loader.agent.title, text=text, edits=edits or ()
    )


def narrows(written: Frontmatter, key: str) -> bool:
    """Whether a key holds patterns that leave some files out."""
    patterns = [pattern.strip("[]\"' ") for pattern in written.items(key)]
    return any(patterns) and not any(pattern in EVERYTHING for pattern in patterns)


def _with_key(source: Source, line: int, present: str, added: str, edits: list[Edit]) -> list[Edit]:
    """Put a new key above the present one, whose line may have an edit already."""
    here = next((edit for edit in edits if edit.line == line), Edit(source.real, line, present, present))
    return [*(edit for edit in edits if edit.line != line), here._replace(new=added + here.new)]
