"""What the tiles of the HTML report's map are called, and what is said about them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from promptlint.linter.wording import name_listing
from promptlint.model import Piece
from promptlint.model.pieces import INSTRUCTION_KINDS

OPENING = "(opening text)"
WRAPPER = "(added when sent)"
WRAPPER_NOTE = (
    "The wrapper: what the agent, the framework or the provider puts around this text, such as a line with the "
    "file's name. It is not in the file, so no edit there shortens it."
)
_DEFERRED = {"skill": "Skills", "command": "Commands", "subagent": "Subagents", "tool": "Deferred tools"}


def group_title(piece: Piece) -> str:
    """Name the tile that holds an always-loaded piece, or return "" if it stands alone."""
    if piece.kind == "tool":
        return "Tools"
    if piece.kind == "listing":
        return name_listing(piece).capitalize()
    return ""


def deferred_group_title(piece: Piece) -> str:
    return "With matching files" if piece.load == "conditional" else _DEFERRED.get(piece.kind, "On request")


def with_short_names(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, str]]:
    """Yield each piece with the shortest ending of its path that tells it from the others, since a tile is narrow."""

    def endings(piece: Piece) -> list[str]:
        parts = piece.path.split("/") if piece.kind in INSTRUCTION_KINDS else [piece.name]
        return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]

    uses = Counter(ending for piece in pieces for ending in endings(piece))
    for piece in pieces:
        *short, full = endings(piece)
        is_nested = piece.kind == "instructions" and piece.load != "always"  # then its folder says when it loads
        choices = short[1:] if is_nested else short
        yield piece, next((name for name in choices if uses[name] == 1), full)


def format_location(path: str, line: int, end_line: int) -> str:
    return f"{path}:{line}" + (f"–{end_line}" if end_line > line else "")


def describe(piece: Piece) -> str:
    notes = []
    if piece.kind == "listing":
        notes.append("Its name and description are sent, so that the agent can choose it. Shorten the description.")
    if piece.when:
        notes.append(f"Loads {piece.when}.")
    if piece.via:
        notes.append(f"Imported by {' → '.join(piece.via)}.")
    if piece.local:
        notes.append("Local: git ignores this file.")
    if piece.partial:
        notes.append("Part of it is known only at run time, so this is a lower bound.")
    return " ".join(notes)
