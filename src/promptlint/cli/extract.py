"""`promptlint extract`"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from promptlint import progress
from promptlint.cli.options import analysis_options, emit
from promptlint.errors import PromptlintError
from promptlint.extract.apply import LinkRefused, apply
from promptlint.extract.label import check_description
from promptlint.extract.move import MoveRequest
from promptlint.extract.naming import check_name
from promptlint.extract.plan import Plan, Planner
from promptlint.extract.summary import patch, summary
from promptlint.options import Options
from promptlint.project import Project


@click.command("extract", short_help="Move sections into skills, and leave pointers to them.")
@click.argument("path", default=".", type=click.Path())
@click.option("--section", "addresses", metavar="'FILE#Heading'", multiple=True, help="Move this one. Repeatable.")
@click.option("--min-tokens", type=click.IntRange(0), metavar="N", help="Move from this size, not the rule's own.")
@click.option("--name", help="With --section: the skill's name.")
@click.option("--description", help="With --section: the skill's description, which says when to use it.")
@click.option("--diff", "is_preview", is_flag=True, help="Print the change as a patch, and write nothing.")
@analysis_options
def command(
    path: str,
    addresses: Sequence[str],
    min_tokens: int | None,
    name: str | None,
    description: str | None,
    is_preview: bool,
    **analysis: Any,
) -> None:
    """Move each oversized section whose advice is "move" into a skill, and leave a pointer under its heading.

    It does not judge: it exits 0, or 2 on an error.
    """
    if (name, description) != (None, None) and len(addresses) != 1:
        raise PromptlintError("--name and --description describe one skill, so they need one --section")
    if addresses and min_tokens is not None:
        raise PromptlintError("--section moves a section of any size, so it does not go with --min-tokens")
    if name is not None:
        check_name(name)
    if description is not None:
        check_description(description)

    options = Options(paths=(path,), apps=False, **analysis)
    request = MoveRequest(bool(addresses), name, description)
    plan, printed = _plan(options, request, addresses, min_tokens, is_preview=is_preview)
    if plan.moves and is_preview:
        emit(patch(plan) + "\n", verbatim=True)
    elif plan.moves:
        try:
            _apply(plan)
        except LinkRefused:
            plan, printed = _plan(options, request, addresses, min_tokens, may_link=False)
            _apply(plan)
    emit(printed)


def _plan(
    options: Options,
    request: MoveRequest,
    addresses: Sequence[str],
    min_tokens: int | None,
    *,
    is_preview: bool = False,
    may_link: bool = True,
) -> tuple[Plan, str]:
    """Plan the moves, and return the plan with its summary. Nothing is written."""
    with Project.open(options) as project, progress.shown():
        planner = Planner(project, request)
        planner.workspace = replace(planner.workspace, may_link=may_link)
        for address in addresses:
            planner.move_named(address)
        if not addresses:
            planner.move_flagged(min_tokens)
        plan = planner.result()
        return plan, summary(plan, project.tokenizer, is_preview=is_preview)


def _apply(plan: Plan) -> None:
    apply(plan.workspace, sources={move.target.path for move in plan.moves})
