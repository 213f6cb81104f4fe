"""The instructions and prompts of a scan, each as the contexts that load it read it."""

from collections.abc import Iterator
from typing import NamedTuple

from promptlint.agents import is_secret
from promptlint.model import Context, Piece
from promptlint.scan import Scan

KINDS = ("instructions", "import", "rule", "system_prompt")


class Reading(NamedTuple):
    """A text as one context loads it."""

    context: Context
    piece: Piece

    def tokens(self, line: int, end_line: int) -> int:
        """What this context pays for some lines of the file."""
        piece = self.piece
        if line <= piece.line and end_line >= piece.end_line:
            return piece.body_tokens
        rows = enumerate(piece.body.split("\n"))
        return self.context.count("".join(f"{row}\n" for at, row in rows if line <= piece.line_of(at) <= end_line))


def always_loaded(scan: Scan) -> Iterator[tuple[Reading, ...]]:
    """The readings of each text, the dearest first."""
    groups: dict[tuple[str, int], dict[str, Reading]] = {}
    for context in scan.contexts:
        for piece in context.always:
            if piece.kind in KINDS and not is_secret(piece.path):
                key = (piece.path, piece.line if context.kind == "app" else 0)
                groups.setdefault(key, {}).setdefault(context.name, Reading(context, piece))
    for group in groups.values():
        yield tuple(sorted(group.values(), key=lambda reading: -reading.piece.body_tokens))
