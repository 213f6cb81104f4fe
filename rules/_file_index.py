"""Finds the files that globs match, without trying each glob on each file."""

import re
from collections.abc import Iterator
from functools import cached_property

from promptlint.agents.shared.file_patterns import FilePatterns
from promptlint.text.globs import expand_braces
from promptlint.tree import Tree

_WILDCARDS = r"(?:\*+/)+|[*?!]|\[[^\]]*\]|[\[{(\\].*"


def is_about_tests(path: str) -> bool:
    return re.search(r"(?i)(?<![a-z])(?:tests?|spec)(?![a-z])", path) is not None


class FileIndex:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def has_match(self, scope: FilePatterns) -> bool:
        """Whether the patterns match a file that git does not ignore."""
        patterns = (pattern for pattern in expand_braces(scope.patterns) if not pattern.startswith("!"))
        return any(scope([path]) for pattern in patterns for path in self._find_candidates(pattern))

    @cached_property
    def has_tests(self) -> bool:
        return any(is_about_tests(path) for path in self._tree.files if not path.startswith("."))

    def _find_candidates(self, pattern: str) -> Iterator[str]:
        """The paths that hold each stretch of the pattern that has no wildcard, in any letter case."""
        literals = [part.strip("/") for part in re.split(_WILDCARDS, pattern.lower().removeprefix("./"))]
        if not all(literal in self._lower_listing for literal in literals):
            return
        longest = max(literals, key=len)
        for lower, path in self._paths:
            if longest in lower and all(literal in lower for literal in literals):
                yield path

    @cached_property
    def _paths(self) -> list[tuple[str, str]]:
        return [(path.lower(), path) for path in self._tree.files]

    @cached_property
    def _lower_listing(self) -> str:
        return "\0".join(self._tree.files).lower()
