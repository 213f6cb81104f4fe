"""Which files get worked on together, and what that makes an agent load."""

from dataclasses import dataclass, field
from typing import Literal

from promptlint.model.contexts import Context
from promptlint.model.pieces import PathTest, Piece

WIDE_SCOPE = 0.5  # text that loads for more than this share of changes is as good as always loaded


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The files of each recent commit. Without commits, each file of the tree stands for one change."""

    changes: tuple[tuple[str, ...], ...]
    source: Literal["commits", "files"]
    why_no_commits: str = ""  # as a clause: "this is a shallow clone"
    _shares: dict[PathTest, float] = field(default_factory=dict, init=False)

    def share(self, test: PathTest) -> float:
        """The share of changes whose files pass a test, from 0 to 1."""
        if test not in self._shares:
            self._shares[test] = sum(map(test, self.changes)) / max(len(self.changes), 1)
        return self._shares[test]

    def load_share(self, piece: Piece) -> float | None:
        """The share of changes that load a piece; None if reading a file is not what loads it."""
        if piece.load == "always":
            return 1.0
        return None if piece.loads_after is None else self.share(piece.loads_after)

    def typical_tokens(self, context: Context) -> int:
        """The mean total once the files of one change have been read."""
        shares = ((piece, self.load_share(piece)) for piece in context.pieces)
        return round(sum(piece.tokens * share for piece, share in shares if share))

    def describe(self, share: float) -> str:
        """Word a share as evidence for a scope: "6% of recent commits touched these paths"."""
        if self.source == "commits":
            return f"{format_share(share)} of recent commits touched these paths"
        return f"these paths hold {format_share(share)} of the files"


def format_share(share: float) -> str:
    """A percentage in which 0% means never and 100% always."""
    if 0 < share < 0.01:
        return "under 1%"
    if 0.99 < share < 1:
        return "over 99%"
    return f"{share:.0%}"
