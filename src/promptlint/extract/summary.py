"""What `extract` prints."""

from collections.abc import Iterable, Iterator

from click import style

from promptlint.advice.files import is_prose
from promptlint.advice.prohibitions import other_prohibitions
from promptlint.extract.goal import Goal
from promptlint.extract.plan import Plan
from promptlint.extract.totals import describe_scope, explain_goal, list_totals, offer_plan
from promptlint.formats.plain import plain, plural
from promptlint.project import Project
from promptlint.writing import unified_diff


def patch(plan: Plan) -> str:
    """The change, in the form that `git apply` takes."""
    workspace = plan.workspace
    parts = []
    for path, text in workspace.files.items():
        mode = "" if path in workspace.originals else "new file mode 100644\n"
        parts.append(f"diff --git a/{path} b/{path}\n{mode}")
        parts.append(unified_diff(path, workspace.originals.get(path), text.encode()))
    for path, target in workspace.links.items():
        parts.append(f"diff --git a/{path} b/{path}\nnew file mode 120000\n{unified_diff(path, None, target.encode())}")
    return "".join(parts)


def summary(plan: Plan, project: Project, goal: Goal | None, *, is_preview: bool, offers_plan: bool) -> str:
    """With `offers_plan`, a total that is still over its goal or budget brings the command for a plan."""
    is_over = bool(goal.list_misses(plan)) if goal else any(new.excess for _, new in plan.totals)
    paragraphs: list[Iterable[str]] = [
        _moves(plan, project, is_preview) if plan.moves else [_explain_no_moves(plan, offers_plan and not goal)],
        _prohibitions(plan),
        _skipped(plan),
        list_totals(plan, project),
        explain_goal(goal, plan) if goal else (),
        offer_plan(project) if offers_plan and is_over else (),
    ]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in paragraphs))) + "\n"


def _explain_no_moves(plan: Plan, followed_advice: bool) -> str:
    if followed_advice and not plan.skipped:
        return "Nothing to move. --min-tokens, --section and --plan choose other sections."
    return "Nothing moved."


def _moves(plan: Plan, project: Project, is_preview: bool) -> Iterator[str]:
    yield style(f"{'Would move' if is_preview else 'Moved'} {plural(len(plan.moves), 'section')}", bold=True)
    for move in plan.moves:
        notes = [move.note, f"{plural(move.kept, 'passage')} also kept in place" if move.kept else ""]
        where = "" if move.file == move.source else f" -> {move.file}"
        yield plain(f"  {move.section}{where}" + (f" ({'; '.join(filter(None, notes))})" if any(notes) else ""))
        if move.paths:
            yield plain(f"    loads with {', '.join(move.paths)}: {describe_scope(move.paths, project.history)}")
    for path, target in plan.workspace.links.items():
        yield plain(f"  link {path} -> {target}")


def _prohibitions(plan: Plan) -> Iterator[str]:
    lines = []
    for path in dict.fromkeys(move.file for move in plan.moves if is_prose(move.file)):
        text = plan.workspace.tree.text(path)
        line, position = 1, 0
        for offset, words in sorted(other_prohibitions(text)):
            line, position = line + text.count("\n", position, offset), offset
            lines.append(plain(f"  {path}:{line}: {words}"))
    if lines:
        yield style(
            "These prohibitions and duties now load on demand. Copy back any that every task must obey.", bold=True
        )
    yield from lines


def _skipped(plan: Plan) -> Iterator[str]:
    if plan.skipped:
        yield style("Left in place", bold=True)
    yield from (plain(f"  {address}: {why}") for address, why in plan.skipped.items())
