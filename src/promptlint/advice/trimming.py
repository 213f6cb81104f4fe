"""Says what to take out of a context that is over budget, or of a large file that loads with a folder or a path."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptlint.advice.commands import PLAN_FILE, find_address, format_command
from promptlint.advice.editable import edit_refusal
from promptlint.advice.files import is_main
from promptlint.advice.next_step import POINTER_TOKENS, SMALLEST_PART, estimate_saving
from promptlint.advice.reasons import Reason
from promptlint.model import Context, Piece
from promptlint.model.pieces import INSTRUCTION_KINDS
from promptlint.scan import Scope
from promptlint.text.sections import chapters_of, children_of

MAX_PARTS = 4  # in one command


class _Part(NamedTuple):
    """A section or an import that could go."""

    label: str
    address: str
    tokens: int
    saving: int
    is_advised: bool


def advise_on_scoped(context: Context, pieces: Sequence[Piece], limit: int, scope: Scope) -> str:
    """The help for a file and its imports: the largest parts that can move, until the rest is within `limit`."""
    parts = [part for piece in pieces for part in _list_parts(context, piece, pieces[0].path, scope)]
    chosen = _choose(parts, sum(piece.body_tokens for piece in pieces) - limit)
    if not chosen:
        return "keep what all work there needs; give the rest headings, and move them into skills or narrower rules"
    return _word(chosen, scope)


def advise_on_budget(context: Context, scope: Scope) -> str:
    """The help for an agent or a package that is over budget: moves that close the gap, or a plan. Empty for none."""
    pieces = [piece for piece in context.always if piece.kind in INSTRUCTION_KINDS]
    parts = [part for piece in pieces for part in _list_parts(context, piece, (*piece.via, piece.path)[0], scope)]
    chosen = _choose(parts, context.excess)
    if not chosen:
        return ""
    if not chosen[0].is_advised:
        advice = "no section is sure to move, so choose in a plan what loads on demand"
    elif sum(part.saving for part in chosen) < context.excess:
        advice = f"start with {_name(chosen)}, and choose in a plan what else loads on demand"
    else:
        return _word(chosen, scope)
    below = context.folder.removeprefix(scope.start).strip("/")  # where a package's agents start
    folder = posixpath.normpath(posixpath.join(scope.command_path, below))
    return f"{advice}:\n{format_command(f'./{folder}' if folder.startswith('-') else folder, '--plan', PLAN_FILE)}"


def _choose(parts: list[_Part], excess: int) -> list[_Part]:
    """The largest of the parts that the advice would move or, if there are none, of the others."""
    worthwhile = sorted((part for part in parts if part.saving >= SMALLEST_PART), key=lambda part: -part.saving)
    advised = [part for part in worthwhile if part.is_advised]
    chosen: list[_Part] = []
    for part in (advised or worthwhile)[:MAX_PARTS]:
        if sum(other.saving for other in chosen) < excess:
            chosen.append(part)
    return chosen


def _name(parts: list[_Part]) -> str:
    return ", ".join(f"{part.label} {part.tokens:,}" for part in parts)


def _word(chosen: list[_Part], scope: Scope) -> str:
    condition = "" if chosen[0].is_advised else "if most work there can do without it, "
    options = (word for part in chosen for word in ("--section", part.address))
    advice = f"{condition}load {_name(chosen)} on demand, which saves about {sum(part.saving for part in chosen):,}"
    return f"{advice}:\n{format_command(scope.command_path, *options)}"


def _list_parts(context: Context, piece: Piece, holder: str, scope: Scope) -> Iterator[_Part]:
    """An import goes whole, with those below it, unless it is the real instructions behind a stub."""
    if piece.secret or piece.partial or piece.local:
        return
    if piece.via and not is_main(piece.path):
        if piece.via[-1] == holder or is_main(piece.via[-1]):
            saving = round(piece.body_tokens - POINTER_TOKENS, -1)
            yield _Part(f"the import of {piece.path}", piece.path, piece.body_tokens, saving, is_advised=True)
        return
    for index in _choose_sections(piece):
        section = piece.sections[index]
        address = find_address(piece, section)
        if address and not edit_refusal(scope.tree, piece.path, section.line, section.end_line):
            saving = estimate_saving(context, piece, section)
            yield _Part(f'"{section.heading}"', address, section.tokens, saving, section.advice == "move")


def _choose_sections(piece: Piece) -> Iterator[int]:
    """Each chapter or, if it should not move but some of its subsections can, those."""
    sections, children = piece.sections, children_of(piece.sections)
    for index in chapters_of(sections):
        movable = [child for child in children.get(index, ()) if sections[child].advice == "move"]
        if sections[index].advice != "move" and movable:
            yield from movable
        elif sections[index].heading and sections[index].reason not in (Reason.HAS_MOVED, Reason.IS_BINDING):
            yield index
