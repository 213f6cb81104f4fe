"""Says what is large: among a context's pieces, grouped as people think of them, and within one piece."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptlint.model import Piece

_LISTINGS = {"skills": "skill listing", "tools": "subagent and tool listing"}


class Share(NamedTuple):
    label: str
    tokens: int
    pieces: tuple[Piece, ...]


def shares(pieces: Iterable[Piece]) -> list[Share]:
    """Largest first."""
    groups: dict[str, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(_label(piece), []).append(piece)
    found = (Share(label, sum(piece.tokens for piece in group), tuple(group)) for label, group in groups.items())
    return sorted(found, key=lambda share: -share.tokens)


def _label(piece: Piece) -> str:
    if piece.kind == "listing":
        return _LISTINGS.get(piece.component, "rule listing")
    if piece.kind == "tool":
        return "tool definitions"
    return f"{piece.path}:{piece.line}" if piece.kind == "system_prompt" and piece.line > 1 else piece.path


def format_tokens(tokens: int, at_least: bool) -> str:
    """A count as reports write it. It is a lower bound where part of the text is unknown or was not read."""
    return f"at least {tokens:,}" if at_least else f"{tokens:,}"


def exceeds(pieces: Sequence[Piece], limit: int) -> bool:
    """Whether their bodies are over a limit. A token is at least a byte, which spares counting small pieces."""
    size = sum(len(piece.body.encode(errors="replace")) for piece in pieces)
    return size > limit and sum(piece.body_tokens for piece in pieces) > limit


def largest_sections(piece: Piece) -> str:
    """A clause that names where to cut, or nothing when the piece has no parts."""
    sections = piece.sections
    parents = {section.parent for section in sections}
    # A section that is most of the file is no answer while it has parts of its own.
    whole = {None} | {i for i, s in enumerate(sections) if i in parents and s.tokens > 0.8 * piece.body_tokens}
    parts = [s for i, s in enumerate(sections) if s.heading and s.parent in whole and i not in whole]
    largest = sorted(parts, key=lambda section: -section.tokens)[:3]
    return "; largest: " + ", ".join(f'"{s.heading}" {s.tokens:,}' for s in largest) if parts[1:] else ""


def copies_clause(copies: Sequence[str]) -> str:
    """A clause that names the copies of a large file, or nothing when it has none."""
    if not copies:
        return ""
    more = f", and {len(copies) - 1} more" if len(copies) > 1 else ""
    return f"; so does its copy {copies[0]}{more}"
