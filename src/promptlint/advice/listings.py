"""Finds the descriptions that make a listing of skills or subagents large."""

from typing import NamedTuple

from promptlint.agents.shared.installed_skills import is_installed
from promptlint.agents.shared.listing import is_names_piece
from promptlint.model import Context, IssueKind, Piece
from promptlint.tree import Tree

ENOUGH = 100  # tokens, for a name and two sentences on when to use it
MAX_NAMED = 3
CROWD = 30  # entries
MUCH = 0.4  # of the excess


class Step(NamedTuple):
    """Something to do about a total."""

    advice: str = ""
    saving: int = 0


def advise_on_listings(context: Context, tree: Tree) -> Step:
    """For the listing that has most to spare. One that the agent cuts short would only fill up again."""
    is_cut = any(issue.kind is IssueKind.LISTING_OVERFLOW for issue in context.issues)
    subagents = _shorten(context, tree, "tools", "subagents")
    skills = Step() if is_cut else _shorten(context, tree, "skills", "skills")
    return max(subagents, skills, key=lambda shortening: shortening.saving)


def advise_on_crowding(context: Context) -> str:
    """Where the number of subagents or skills, more than their wording, is much of the excess."""
    for component, what in (("tools", "subagents"), ("skills", "skills")):
        entries = _list_entries(context, component)
        tokens = sum(entry.body_tokens for entry in entries)
        if len(entries) >= CROWD and tokens >= MUCH * context.excess:
            return f"{len(entries)} {what} are listed for {tokens:,} tokens: remove those that are not used here"
    return ""


def list_long_entries(context: Context, tree: Tree, component: str) -> list[Piece]:
    """Largest first. Installed ones are left out, since an update would undo an edit."""
    long = [entry for entry in _list_entries(context, component) if entry.body_tokens > ENOUGH]
    paths = {entry.path for entry in long}
    bodies = (piece for piece in context.pieces if piece.kind != "listing" and piece.path in paths)
    installed = {piece.path for piece in bodies if is_installed(piece, tree)}
    own = (entry for entry in long if entry.path not in installed)
    return sorted(own, key=lambda entry: -entry.body_tokens)


def _list_entries(context: Context, component: str) -> list[Piece]:
    listed = (piece for piece in context.own if piece.kind == "listing" and piece.component == component)
    return [entry for entry in listed if not is_names_piece(entry)]


def name_entries(entries: list[Piece]) -> str:
    return ", ".join(f"{entry.path} {entry.body_tokens:,}" for entry in entries[:MAX_NAMED])


def _shorten(context: Context, tree: Tree, component: str, what: str) -> Step:
    entries = list_long_entries(context, tree, component)
    saving = round(sum(entry.body_tokens - ENOUGH for entry in entries), -1)
    has_examples = any("<example>" in entry.body for entry in entries)
    rest = "their <example> blocks" if has_examples else "the rest"
    advice = (
        f"cut the long descriptions of {what} ({name_entries(entries)}; {len(entries)} in all) to two sentences on "
        f"when to use each, and move {rest} below the frontmatter"
    )
    return Step(advice, saving)
