"""Lists the rules and skills that are scoped by patterns."""

from collections.abc import Iterator
from typing import NamedTuple

from promptlint.agents.shared.file_patterns import FilePatterns
from promptlint.model import Context, Piece
from promptlint.text.frontmatter import find_frontmatter
from promptlint.tree import is_vendored_or_fixture

_ANY_FILES = ("zq.qz", "zq/qz/zq.qz")  # only a pattern that matches everything matches these


class Scoped(NamedTuple):
    piece: Piece  # the rule, or the skill's entry in the listing
    scope: FilePatterns

    @property
    def line(self) -> int:
        """The line of the first pattern."""
        front = find_frontmatter(self.piece.file_text)
        lines = front.header.split("\n")
        found = (at for at, line in enumerate(lines) if self.scope.patterns[0] in line and "description:" not in line)
        return front.line + next(found, 0)

    @property
    def matches_everything(self) -> bool:
        scope = self.scope
        has_exceptions = any(pattern.startswith("!") for pattern in scope.patterns)
        return not has_exceptions and all(scope.matches(scope.patterns, path) for path in _ANY_FILES)


def list_scoped(context: Context) -> Iterator[Scoped]:
    for piece in context.pieces:
        is_own = piece.kind in ("rule", "listing") and not piece.secret
        if is_own and isinstance(piece.loads_after, FilePatterns) and not is_vendored_or_fixture(piece.path):
            yield Scoped(piece, piece.loads_after)
