"""Says what to do about an oversized section, and what that saves."""

import os
import shlex

from promptlint.advice.files import is_divisible
from promptlint.advice.oversized import Oversized
from promptlint.advice.prohibitions import emphatic_text
from promptlint.advice.reasons import Reason
from promptlint.advice.scoped import scope_of
from promptlint.model import Context, Piece, Section
from promptlint.scan import Scope
from promptlint.text.address import find_section_at

# What a move leaves on every request, besides the prohibitions that stay.
POINTER_TOKENS = 50
LISTING_TOKENS = 50


def next_step(found: Oversized, scope: Scope) -> str:
    """The advice with its reason and, on a second line, the command that follows it."""
    return _for_an_app(found) if found.readings[0].context.kind == "app" else _for_an_agent(found, scope)


def _for_an_app(found: Oversized) -> str:
    section = found.section
    if section.reason is Reason.IS_THE_PROMPT and section.parent is not None:
        return f"it is the prompt's own task, so keep it there, but shorten it{_where_to_start(found)}"
    if section.reason is Reason.IS_THE_PROMPT:
        return "shorten it, or give it headings so that parts of it can load through a skill or a tool"
    if section.advice == "keep":
        return f"{section.reason}, so keep it in the prompt, but shorten it{_where_to_start(found)}"
    saving = f"saves about {_saving(found, POINTER_TOKENS):,}"
    if section.advice == "move":
        return f"{section.reason}; loading it through a skill or a tool when it is needed {saving}"
    return f"{section.reason}; if only some requests need it, loading it through a skill or a tool {saving}"


def _for_an_agent(found: Oversized, scope: Scope) -> str:
    section, piece = found.section, found.piece
    if found.generated:
        return f"{found.generated.reason}, so an edit here would be overwritten; shorten it at its source"
    glob = scope_of(section.heading or piece.name.rpartition("/")[2].partition(".")[0], found.text, scope.tree)
    is_scoped = glob and section.reason not in (Reason.IS_AN_INDEX, Reason.IS_BINDING)
    scoped = f"it is about {glob}, so a path-scoped rule fits better" if is_scoped else ""
    if section.advice == "keep":
        advice = f"{scoped}; otherwise shorten it" if scoped else f"{section.reason}, so keep it here, but shorten it"
        return advice + _where_to_start(found)
    is_import = found.is_whole and piece.kind == "import"
    saving = _saving(found, POINTER_TOKENS if is_import else POINTER_TOKENS + LISTING_TOKENS)
    means = f"{'a pointer in place of the import' if is_import else 'as a skill it'} saves about {saving:,}"
    if 4 * saving < section.tokens:
        return "most of it is prohibitions, which must stay; shorten it"
    address = _address(found)
    if section.advice == "move":
        advice = f"{scoped or section.reason}; {means}"
    else:
        advice = f"{scoped or section.reason}; shorten it or, if only some tasks need it, {means}"
    if piece.local and not is_import:
        return f"{advice}; git ignores this file, so keep that skill out of git too"
    return advice if address is None else f"{advice}:\n{_command(address, scope)}"


def _where_to_start(found: Oversized) -> str:
    """The largest subsection that could move or, if none is worth it, the largest of all."""
    section = found.section
    inside = (part for part in found.piece.sections if section.start <= part.start and part.end <= section.end)
    parts = [part for part in inside if part.heading and 4 * POINTER_TOKENS < part.tokens < 0.9 * section.tokens]
    if not parts:
        return ""
    best = max(parts, key=lambda part: (part.advice == "move", part.tokens))
    remark = "could move" if best.advice == "move" else "is the largest part"
    return f'; "{best.heading}" (line {best.line}, {best.tokens:,} tokens) {remark}'


def estimate_saving(context: Context, piece: Piece, section: Section) -> int:
    """What a move saves on every request: the section, less what has to stay and what leads to it."""
    kept = context.count(emphatic_text(piece.body[section.start : section.end]))
    return max(0, round(section.tokens - kept - POINTER_TOKENS - LISTING_TOKENS, -1))


def _saving(found: Oversized, overhead: int) -> int:
    kept = found.readings[0].context.count(emphatic_text(found.text))
    return max(0, round(found.section.tokens - kept - overhead, -1))


def _address(found: Oversized) -> str | None:
    """How `extract` is told to move it, if it can."""
    path = found.piece.path
    if found.is_whole and (found.piece.kind == "import" or is_divisible(path)):
        return path
    if not is_divisible(path) or not found.is_complete:
        return None
    place = find_section_at(found.source, found.section.line)
    return place and f"{path}#{place.address}"


def _command(address: str, scope: Scope) -> str:
    folder = scope.command_path
    return shlex.join(["promptlint", "extract", *([folder] if folder != os.curdir else []), "--section", address])
