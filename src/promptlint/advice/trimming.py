"""Says what to take out of a context that is over budget, or of a large file that loads with a folder or a path."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.commands import PLAN_FILE, format_command
from promptlint.advice.document import Reading, always_loaded
from promptlint.advice.listings import Step, advise_on_crowding, advise_on_listings
from promptlint.advice.next_step import LOAD_IN_AN_APP
from promptlint.advice.remainder import keep_movable, offer_review
from promptlint.advice.sure import is_sure
from promptlint.advice.sure_moves import (
    MAX_NAMED,
    SureMove,
    add_up,
    find_sure_moves,
    is_taken,
    list_parts,
    make_sections_command,
    name_parts,
)
from promptlint.model import Context, IssueKind, Piece
from promptlint.scan import Scan, Scope
from promptlint.text.name_lists import list_names

REAL_SHARE = 0.25  # of a gap or of a file, which the sure steps must save
REAL_SAVING = 2000  # tokens, which are worth a step however large the gap or the file is
MOST_OF_A_GAP = 0.75  # steps that save less come with a plan for the rest
MOST_IN_A_COMMAND = 6  # sections
LEAST_SAVING = 1000  # tokens, in a file that not every request loads
CHARACTERS_PER_ORDER = 5000
_EMPHATIC_ORDER = r"\b(?:ALWAYS|NEVER|MUST|DON'T|DO NOT|CRITICAL)\b|❌"


class Trimming(NamedTuple):
    help: str
    saving: int = 0  # of the steps that it names; 0 unless they save a real part


def advise_on_scoped(context: Context, pieces: Sequence[Piece], scope: Scope) -> Trimming:
    """For a file and its imports."""
    pieces = list({piece.path: piece for piece in pieces}.values())  # an agent can get one file by two routes
    texts = [(Reading(context, piece),) for piece in pieces]
    enough = max(LEAST_SAVING, min(REAL_SAVING, round(REAL_SHARE * sum(piece.body_tokens for piece in pieces))))
    as_skills = (move for move in find_sure_moves(texts, enough, scope) if is_sure(move.found, (), scope.tree))
    moves = [move for move in as_skills if not _sets_rules(move.found.text)][:MAX_NAMED]
    if moves:
        parts = [move.found for move in moves]
        advice = f"load {name_parts(parts)} on demand, which saves about {add_up(moves):,}"
        return Trimming(
            f"{advice}:\n{make_sections_command(parts, scope)}", add_up(moves) if add_up(moves) >= enough else 0
        )
    if largest := keep_movable(list_parts(texts, scope))[:1]:
        advice = f"unless most work there needs all of it, load {name_parts(largest)} on demand"
        return Trimming(f"{advice}:\n{make_sections_command(largest, scope)}")
    return Trimming("keep what all work there needs; give the rest headings, and move them into skills")


def _sets_rules(text: str) -> bool:
    """A file that loads with a folder is there to give that folder's rules, so those are no sure move."""
    return len(re.findall(_EMPHATIC_ORDER, text)) * CHARACTERS_PER_ORDER > len(text)


def advise_on_budget(context: Context, scan: Scan) -> Trimming:
    """The sure steps and, if they leave most of the gap, how to choose others."""
    texts, scope = list(always_loaded(scan._replace(contexts=(context,)))), scan.scope
    if context.kind == "app":
        parts = keep_movable(list_parts(texts, scope))
        return Trimming(f"if few requests need {name_parts(parts)}, {LOAD_IN_AN_APP}" if parts else "")
    unscoped = {issue.path for issue in context.issues if issue.kind is IssueKind.UNSCOPED_RULE}
    texts = [readings for readings in texts if readings[0].piece.path not in unscoped]
    steps = [_mend_scopes([piece for piece in context.always if piece.path in unscoped])]
    gap = context.excess - steps[0].saving
    moves = [] if context.kind == "plugin" else find_sure_moves(texts, gap, scope)
    steps.append(Step(_word(moves), add_up(moves)))
    enough = min(REAL_SHARE * context.excess, REAL_SAVING)
    if add_up(moves) < gap and (shortening := advise_on_listings(context, scope.tree)).saving >= enough:
        steps.append(shortening)
    if (saving := sum(step.saving for step in steps)) < enough:
        if context.kind == "plugin":
            return Trimming("")
        review = "; ".join(filter(None, [advise_on_crowding(context), offer_review(list_parts(texts, scope), gap)]))
        return Trimming(_join(review, [_make_plan_command(context, scope)]))
    steps.sort(key=lambda step: -step.saving)
    advice = "; ".join(f"{step.advice}, which saves about {step.saving:,}" for step in steps if step.saving)
    commands = _list_commands(moves, context, scope)
    if (rest := context.excess - saving) > (1 - MOST_OF_A_GAP) * context.excess and context.kind != "plugin":
        others = [found for found in list_parts(texts, scope) if not is_taken(found, moves)]
        advice += f"; for the other {rest:,}, {offer_review(others, rest)}"
        commands.append(_make_plan_command(context, scope))
    return Trimming(_join(advice, commands), saving)


def _join(advice: str, commands: Sequence[str]) -> str:
    return "\n".join([f"{advice}:", *commands]) if commands else advice


def _mend_scopes(rules: Sequence[Piece]) -> Step:
    named = list_names([rule.path for rule in sorted(rules, key=lambda rule: -rule.tokens)], 2)
    return Step(f"mend the scope of {named} as unscoped-rule says", round(sum(rule.tokens for rule in rules), -1))


def _make_plan_command(context: Context, scope: Scope) -> str:
    return format_command(_find_folder(context, scope), "--plan", PLAN_FILE)


def _word(moves: Sequence[SureMove]) -> str:
    ways = sorted({"by path" if move.step.globs else "on demand" for move in moves})
    return f"load {name_parts(move.found for move in moves)} {' or '.join(ways)}"


def _list_commands(moves: Sequence[SureMove], context: Context, scope: Scope) -> list[str]:
    """Those that make just these moves or, for many, the one that makes all advised moves."""
    if len(moves) > MOST_IN_A_COMMAND:
        return [format_command(_find_folder(context, scope))]
    commands = []
    if to_skills := [move.found for move in moves if not move.step.globs]:
        commands.append(make_sections_command(to_skills, scope))
    if to_rules := [move.found for move in moves if move.step.globs]:
        # With no --paths, `extract` checks its globs against the code, which would take too long here.
        commands.append(make_sections_command(to_rules, scope, "--to", "rule"))
    return commands


def _find_folder(context: Context, scope: Scope) -> str:
    """Where its agent starts, as a command has to name that."""
    below = context.folder.removeprefix(scope.start).strip("/")
    folder = posixpath.normpath(posixpath.join(scope.command_path, below))
    return f"./{folder}" if folder.startswith("-") else folder
