"""`promptlint extract`"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from promptlint import progress
from promptlint.cli.options import analysis_options, emit
from promptlint.cli.plan_file import load_plan, save_plan
from promptlint.errors import PromptlintError
from promptlint.extract.moves import Move, To
from promptlint.extract.plan import Plan, plan_advised, plan_moves
from promptlint.extract.review.goal import Goal, plan_for_goal
from promptlint.extract.summary import patch, summary
from promptlint.extract.wording.label import check_description
from promptlint.extract.wording.naming import check_name
from promptlint.extract.workspace.apply import LinkRefused, apply
from promptlint.options import Options
from promptlint.project import Project


class _Choice(NamedTuple):
    """What is to move. With none of the first three, it is what `check` advises."""

    moves: Sequence[Move]
    plan_file: str | None
    goal: Goal | None
    min_tokens: int | None


@click.command("extract", short_help="Move sections into skills and path-scoped rules.")
@click.argument("path", default=".", type=click.Path())
@click.option("--target", metavar="50%|N", help="Make the best safe moves until each total is this small.")
@click.option("--plan", "new_plan", metavar="FILE", type=click.Path(), help="Only write a plan for someone to review.")
@click.option("--apply", "plan_file", metavar="FILE", type=click.Path(), help="Make the moves of a reviewed plan.")
@click.option("--from", "source", metavar="FILE", help="Move only out of this file, named from the root.")
@click.option("--min-tokens", type=click.IntRange(0), metavar="N", help="Move from this size, not the rule's own.")
@click.option("--section", "addresses", metavar="'FILE#Heading'", multiple=True, help="Move this one. Repeatable.")
@click.option("--to", type=click.Choice(["skill", "rule"]), help="With --section: where it goes. [default: skill]")
@click.option("--paths", "globs", metavar="GLOB", multiple=True, help="With --section: the rule's files. Repeatable.")
@click.option("--name", help="With --section: the name of the skill or rule, which several sections can share.")
@click.option("--description", help="With --section: the skill's description, which says when to use it.")
@click.option("--diff", "is_preview", is_flag=True, help="Print the change as a patch, and write nothing.")
@analysis_options
def command(
    path: str,
    target: str | None,
    new_plan: str | None,
    plan_file: str | None,
    source: str | None,
    min_tokens: int | None,
    addresses: Sequence[str],
    to: To | None,
    globs: Sequence[str],
    name: str | None,
    description: str | None,
    is_preview: bool,
    **analysis: Any,
) -> None:
    """Move each oversized section whose advice is "move" into a skill or a path-scoped rule.

    To cut more, write a --plan, have a person or a coding agent review it, and --apply it.
    It does not judge: it exits 0, or 2 on an error.
    """
    modes = {"--section": addresses or None, "--apply": plan_file, "--plan": new_plan, "--target": target}
    _check_mode([option for option, value in modes.items() if value is not None], min_tokens, is_preview)
    moves = _read_moves(addresses, to, globs, name, description)
    options = Options(paths=(path,), only_file=source, apps=False, **analysis)
    if new_plan is not None:
        with Project.open(options) as project, progress.shown():
            printed = save_plan(project, new_plan, min_tokens)
    else:
        choice = _Choice(moves, plan_file, None if target is None else Goal.parse(target), min_tokens)
        printed = _move(options, choice, is_preview)
    emit(printed)


def _check_mode(given: Sequence[str], min_tokens: int | None, is_preview: bool) -> None:
    if len(given) > 1:
        raise PromptlintError(f"{' and '.join(given)} each choose what moves, so give only one")
    if min_tokens is not None and given and given[0] in ("--section", "--apply"):
        raise PromptlintError(f"{given[0]} moves a section of any size, so it does not go with --min-tokens")
    if is_preview and "--plan" in given:
        raise PromptlintError("--plan moves nothing; to see what a plan would change, use --apply FILE --diff")


def _read_moves(
    addresses: Sequence[str], to: To | None, globs: Sequence[str], name: str | None, description: str | None
) -> list[Move]:
    if not addresses and (to or globs or name is not None):
        raise PromptlintError("--to, --paths and --name say where a section goes, so they need one --section or more")
    if description is not None and len(addresses) != 1 and name is None:
        raise PromptlintError("--description describes one skill, so it needs one --section, or a --name to share")
    if to == "skill" and globs:
        raise PromptlintError("--paths scopes a rule, so it does not go with --to skill")
    if name is not None:
        check_name(name)
    if description is not None:
        check_description(description)
    to = to or ("rule" if globs else "skill")
    return [Move(address, to, name or "", description or "", tuple(globs)) for address in addresses]


def _move(options: Options, choice: _Choice, is_preview: bool) -> str:
    """Make the moves or print their patch, and return the summary."""
    plan, printed = _plan(options, choice, is_preview=is_preview)
    if plan.moves and is_preview:
        emit(patch(plan) + "\n", verbatim=True)
    elif plan.moves:
        try:
            _apply(plan)
        except LinkRefused:
            plan, printed = _plan(options, choice, may_link=False)
            _apply(plan)
    return printed


def _plan(options: Options, choice: _Choice, *, is_preview: bool = False, may_link: bool = True) -> tuple[Plan, str]:
    """Plan the moves, and return the plan with its summary. Nothing is written."""
    with Project.open(options) as project, progress.shown():
        if choice.moves:
            plan = plan_moves(project, choice.moves, may_link=may_link)
        elif choice.plan_file is not None:
            plan = load_plan(project, choice.plan_file, may_link=may_link)
        elif choice.goal:
            plan = plan_for_goal(project, choice.goal, choice.min_tokens, may_link=may_link)
        else:
            plan = plan_advised(project, choice.min_tokens, may_link=may_link)
        is_chosen_by_hand = bool(choice.moves or project.named_files) or choice.plan_file is not None
        return plan, summary(plan, project, choice.goal, is_preview=is_preview, offers_plan=not is_chosen_by_hand)


def _apply(plan: Plan) -> None:
    apply(plan.workspace, sources={move.source for move in plan.moves})
