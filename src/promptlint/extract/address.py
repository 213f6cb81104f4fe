"""Finds the section that an address names."""

import os
import re
from typing import NamedTuple

from promptlint.advice.files import is_main, is_prose, is_skill
from promptlint.errors import PromptlintError, unknown
from promptlint.text.address import Place, find_title, matching, places
from promptlint.text.generated import end_before_generated
from promptlint.text.markdown import count_lines
from promptlint.tree import Tree
from promptlint.tree.secrets import is_secret

CHAPTER = 18_000  # characters
# How reports show a character that cannot be seen.
_ESCAPE = r"\\(?:x(?!00)[0-9a-f]{2}|u(?!0000|d[89ab])[0-9a-f]{4}|U000[1-9a-f][0-9a-f]{4})"


class Target(NamedTuple):
    """A section, or a whole file."""

    path: str
    address: str  # as `--section` takes it
    heading: str
    above: str  # the heading above it, or its file's name
    line: int
    end_line: int
    place: Place | None  # None for a whole file
    is_in_a_chapter: bool = False  # the section above it holds too much to say what this one is about

    @property
    def is_whole(self) -> bool:
        return self.place is None

    @property
    def lines(self) -> range:
        return range(self.line, self.end_line + 1)

    def overlaps(self, other: Target) -> bool:
        return self.path == other.path and self.line <= other.end_line and other.line <= self.end_line


def named(tree: Tree, address: str) -> Target:
    """`FILE#Heading`, or `FILE` for all of it. Both may hold a `#` of their own."""
    splits = [(address[:at], address[at + 1 :]) for at, character in enumerate(address) if character == "#"]
    for file, heading in [*splits, (address, None)]:
        if path := _file(tree, file):
            if is_secret(path):
                raise PromptlintError(f"{path} is a file of secrets: remove its import instead of pointing to it")
            text = tree.text(path)
            return target_at(path, text, None if heading is None else _place(path, text, heading))
    raise PromptlintError(f"{address.partition('#')[0]}: no such file in the repository; write it as FILE#Heading")


def _file(tree: Tree, typed: str) -> str | None:
    """Reports give paths from the root, and people type them from where they are."""
    unescaped = re.sub(_ESCAPE, lambda escape: chr(int(escape[0][2:], 16)), typed)
    spellings = (path for name in (typed, unescaped) for path in (name, os.path.abspath(name)))
    candidates = (path.replace(os.sep, "/") for path in spellings)
    return next((tree.real(path) for path in candidates if tree.is_file(path)), None)


def _place(path: str, text: str, heading: str) -> Place:
    every = places(text)
    found = matching(every, heading)
    if not found:
        raise unknown("section", heading, [place.address for place in every if place.address], path)
    if len(found) > 1:
        choices = " or ".join(f"{f'{path}#{place.address}'!r} (line {place.line})" for place in found[:5])
        raise PromptlintError(f"{path} has {len(found)} sections called {heading!r}; write {choices}")
    return found[0]


def target_at(path: str, text: str, place: Place | None) -> Target:
    has_a_fixed_name = is_main(path) or is_skill(path)
    stem = "" if has_a_fixed_name else re.sub("[_-]", " ", path.rpartition("/")[2].lstrip(".").partition(".")[0])
    every = places(text) if is_prose(path) else []
    if place is None:
        headed = [other.span.heading for other in every if other.span.level and other.span.parent is None]
        return Target(path, path, headed[0] if len(headed) == 1 else "", stem, 1, count_lines(text), None)
    is_top = place.span.parent in (None, find_title(text))
    above = stem if is_top else place.trail[-2]
    end_line = end_before_generated(text, place.line, place.end_line)
    parent = None if is_top or place.span.parent is None else every[place.span.parent].span
    is_in_a_chapter = parent is not None and parent.end - parent.start > CHAPTER
    address = f"{path}#{place.address}"
    return Target(path, address, place.span.heading, above, place.line, end_line, place, is_in_a_chapter)
