"""Words and figures that several rules and formats share, such as which files and sections are the largest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptlint.model import Finding, Piece
from promptlint.text.sections import chapters_of

MAX_MEMBERS = 4  # named in a finding that stands for them
_LISTINGS = {"skills": "skill listing", "tools": "subagent and tool listing"}


class Share(NamedTuple):
    """Pieces that a report shows as one: a file, a prompt, a listing, or all the tool definitions."""

    label: str
    tokens: int
    pieces: tuple[Piece, ...]


def shares(pieces: Iterable[Piece]) -> list[Share]:
    """Group the pieces as a report shows them, largest first."""
    groups: dict[str, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(_label(piece), []).append(piece)
    found = (Share(label, sum(piece.tokens for piece in group), tuple(group)) for label, group in groups.items())
    return sorted(found, key=lambda share: -share.tokens)


def name_listing(entry: Piece) -> str:
    """Name the listing that holds an entry."""
    return _LISTINGS.get(entry.component, "rule listing")


def _label(piece: Piece) -> str:
    if piece.kind == "listing":
        return name_listing(piece)
    if piece.kind == "tool":
        return "tool definitions"
    if piece.built_in or piece.output_schema:
        return piece.name
    if piece.kind == "system_prompt" and piece.line > 1:
        return f"{piece.path}:{piece.line}"
    return piece.path


def format_tokens(tokens: int, at_least: bool) -> str:
    """A count as reports write it. It is a lower bound where part of the text is unknown or was not read."""
    return f"at least {tokens:,}" if at_least else f"{tokens:,}"


def exceeds(pieces: Sequence[Piece], limit: int) -> bool:
    """Whether their bodies are over a limit. A token is at least a byte, which spares counting small pieces."""
    size = sum(len(piece.body.encode(errors="replace")) for piece in pieces)
    return size > limit and sum(piece.body_tokens for piece in pieces) > limit


def largest_sections(piece: Piece) -> str:
    """Name where to cut, as in `; largest: "API" 900, "Setup" 300`. Return "" for fewer than two sections."""
    spans, tokens = list(piece.tokens_by_span), piece.tokens_by_span
    candidates = [spans[index] for index in chapters_of(spans) if spans[index].heading]
    if len(candidates) < 2:
        return ""
    largest = sorted(candidates, key=lambda span: -tokens[span])[:3]
    return "; largest: " + ", ".join(f'"{span.heading}" {tokens[span]:,}' for span in largest)


def name_members(parts: Sequence[Finding]) -> str:
    """Name the worst of the findings that are reported as one, as in `"API" 900, "Setup" 850 and 2 more`."""
    named = [f"{part.member.label} {part.tokens:,}" for part in parts[:MAX_MEMBERS] if part.member]
    return ", ".join(named) + (f" and {len(parts) - len(named)} more" if len(parts) > len(named) else "")


def copies_clause(copies: Sequence[str]) -> str:
    """A clause that names the copies of a large file, or nothing when it has none."""
    if not copies:
        return ""
    more = f", and {len(copies) - 1} more" if len(copies) > 1 else ""
    return f"; so does its copy {copies[0]}{more}"
