"""`promptlint extract --plan` and `--apply`: the plan as a file."""

import os

from promptlint.advice.commands import PLAN_FILE
from promptlint.cli.options import save
from promptlint.cli.outputs import protect_inputs
from promptlint.errors import PromptlintError
from promptlint.extract.plan import Plan, plan_moves
from promptlint.extract.review.proposals import propose
from promptlint.extract.review.reading import read_plan
from promptlint.extract.review.totals import list_totals
from promptlint.extract.review.writing import is_unedited, make_apply_command, write_plan
from promptlint.formats.plain import plain, plural
from promptlint.project import Project

MAX_READ = 2**21  # bytes; more than any plan that is accepted


def save_plan(project: Project, file: str, min_tokens: int | None) -> str:
    """Write a plan, and return what to print: what to do next or, for the file "-", the plan itself."""
    if file == "-":
        return write_plan(*propose(project, min_tokens), project, PLAN_FILE)
    protect_inputs([file], project)
    _check_replaceable(file)
    proposals, plan = propose(project, min_tokens)
    save(file, write_plan(proposals, plan, project, file))
    if not proposals:
        return plain(f"Wrote {file}: 0 sections to review. No agent always loads one that is large enough.") + "\n"
    chosen = sum(proposal.is_chosen for proposal in proposals)
    lines = [
        plain(f"Wrote {file}: {plural(len(proposals), 'section')} to review, {chosen:,} of them set to move."),
        "Its first lines tell you, or your coding agent, how. Then run:",
        plain(f"  {make_apply_command(project, file)}"),
        "",
        *list_totals(plan, project),
    ]
    return "\n".join(lines).rstrip() + "\n"


def load_plan(project: Project, file: str, *, may_link: bool) -> Plan:
    """Plan a file's moves. It is all or nothing, since a plan that was applied in part could not be applied again."""
    plan = plan_moves(project, read_plan(_read(file), file, project.tree), strict=False, may_link=may_link)
    moved = {move.section for move in plan.moves}  # a twin may have moved along with another
    plan = plan._replace(skipped={address: why for address, why in plan.skipped.items() if address not in moved})
    if plan.skipped:
        refusals = "; ".join(f"{address!r}: {why}" for address, why in plan.skipped.items())
        raise PromptlintError(f'{file}: nothing moved, since these cannot; change them or set "keep": {refusals}')
    return plan


def _check_replaceable(file: str) -> None:
    text = _read(file).decode(errors="replace") if os.path.isfile(file) else ""
    if text.strip() and not is_unedited(text):
        raise PromptlintError(f"will not write {file}: it exists, and is not an unedited plan; delete it or rename it")


def _read(file: str) -> bytes:
    with open(file, "rb") as opened:
        return opened.read(MAX_READ)
