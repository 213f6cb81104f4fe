"""Puts pieces together as an agent sends them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from promptlint.model import Load, Piece


def wrap_pieces(pieces: Sequence[Piece], prefix: str, suffix: str = "", load: Load = "always") -> list[Piece]:
    """Put a prefix before the first of the pieces that have the given load, and a suffix after the last."""
    result = list(pieces)
    outer = [at for at, piece in enumerate(result) if piece.load == load and piece.inline_at is None]
    if outer:
        result[outer[0]] = replace(result[outer[0]], prefix=prefix + result[outer[0]].prefix)
        result[outer[-1]] = replace(result[outer[-1]], suffix=result[outer[-1]].suffix + suffix)
    return result


def assemble(pieces: Iterable[Piece]) -> str:
    """The text as the agent sends it. An import that is expanded in place goes into its importer."""
    parts: list[str] = []
    unfinished: list[tuple[Piece, int]] = []  # importers, each with how much of its body is written

    def finish(depth: int) -> None:
        while len(unfinished) > depth:
            piece, written = unfinished.pop()
            parts.extend((piece.body[written:], piece.suffix))
            if piece.kind == "tool":
                parts.append("\n")

    for piece in pieces:
        finish(0 if piece.inline_at is None else len(piece.via))
        if unfinished and piece.inline_at is not None:
            importer, written = unfinished[-1]
            parts.append(importer.body[written : piece.inline_at])
            unfinished[-1] = importer, piece.inline_at
        parts.append(piece.prefix)
        unfinished.append((piece, 0))
    finish(0)
    return "".join(parts)
