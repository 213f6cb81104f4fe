"""`promptlint extract`"""

from collections.abc import Sequence
from typing import Any

import click

from promptlint import progress
from promptlint.cli.options import analysis_options, emit
from promptlint.errors import PromptlintError
from promptlint.extract.apply import LinkRefused, apply
from promptlint.extract.label import check_description
from promptlint.extract.moves import Move, To
from promptlint.extract.naming import check_name
from promptlint.extract.plan import Plan, plan_advised, plan_moves
from promptlint.extract.summary import patch, summary
from promptlint.options import Options
from promptlint.project import Project


@click.command("extract", short_help="Move sections into skills and path-scoped rules.")
@click.argument("path", default=".", type=click.Path())
@click.option("--section", "addresses", metavar="'FILE#Heading'", multiple=True, help="Move this one. Repeatable.")
@click.option("--min-tokens", type=click.IntRange(0), metavar="N", help="Move from this size, not the rule's own.")
@click.option("--to", type=click.Choice(["skill", "rule"]), help="With --section: where it goes. [default: skill]")
@click.option("--paths", "globs", metavar="GLOB", multiple=True, help="With --section: the rule's files. Repeatable.")
@click.option("--name", help="With --section: the name of the skill or rule, which several sections can share.")
@click.option("--description", help="With --section: the skill's description, which says when to use it.")
@click.option("--diff", "is_preview", is_flag=True, help="Print the change as a patch, and write nothing.")
@analysis_options
def command(
    path: str,
    addresses: Sequence[str],
    min_tokens: int | None,
    to: To | None,
    globs: Sequence[str],
    name: str | None,
    description: str | None,
    is_preview: bool,
    **analysis: Any,
) -> None:
    """Move each oversized section whose advice is "move" into a skill or a path-scoped rule.

    It does not judge: it exits 0, or 2 on an error.
    """
    _check_choices(addresses, to, globs, name, description)
    if addresses and min_tokens is not None:
        raise PromptlintError("--section moves a section of any size, so it does not go with --min-tokens")

    options = Options(paths=(path,), apps=False, **analysis)
    to = to or ("rule" if globs else "skill")
    moves = [Move(address, to, name or "", description or "", tuple(globs)) for address in addresses]
    plan, printed = _plan(options, moves, min_tokens, is_preview=is_preview)
    if plan.moves and is_preview:
        emit(patch(plan) + "\n", verbatim=True)
    elif plan.moves:
        try:
            _apply(plan)
        except LinkRefused:
            plan, printed = _plan(options, moves, min_tokens, may_link=False)
            _apply(plan)
    emit(printed)


def _check_choices(
    addresses: Sequence[str], to: To | None, globs: Sequence[str], name: str | None, description: str | None
) -> None:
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


def _plan(
    options: Options,
    moves: Sequence[Move],
    min_tokens: int | None,
    *,
    is_preview: bool = False,
    may_link: bool = True,
) -> tuple[Plan, str]:
    """Plan the moves, and return the plan with its summary. Nothing is written."""
    with Project.open(options) as project, progress.shown():
        if moves:
            plan = plan_moves(project, moves, may_link=may_link)
        else:
            plan = plan_advised(project, min_tokens, may_link=may_link)
        return plan, summary(plan, project.tokenizer, is_preview=is_preview)


def _apply(plan: Plan) -> None:
    apply(plan.workspace, sources={move.source for move in plan.moves})
