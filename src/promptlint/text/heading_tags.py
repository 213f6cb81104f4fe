"""Tells HTML that decorates a heading from words in angle brackets, such as `Task<T>` and `<Suspense>`.

Markdown takes both for HTML, but a model reads the source, and there the second kind is part of the name.
"""

import re
from collections.abc import Sequence


def find_literal_tags(tags: Sequence[str]) -> set[str]:
    """Those of one heading's inline tags that are words."""
    closed = {tag[2:-1].strip() for tag in tags if tag.startswith("</")}
    return {tag for tag in tags if not _is_markup(tag, closed)}


def _is_markup(tag: str, closed: set[str]) -> bool:
    match = re.match(r"</?([A-Za-z][A-Za-z0-9-]*)", tag)
    if match is None:  # a comment or a declaration
        return True
    name = match[1]
    if not (name.islower() or name.isupper()):  # a component or a type
        return False
    return name in closed or "=" in tag or name.lower() in ("br", "wbr")
