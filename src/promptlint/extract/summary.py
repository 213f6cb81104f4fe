"""What `extract` prints."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from click import style

from promptlint.advice.files import is_prose
from promptlint.advice.passages.prohibitions import list_orders
from promptlint.extract.markdown.cut import without_frontmatter
from promptlint.extract.moves import Moved
from promptlint.extract.plan import Plan
from promptlint.extract.review.goal import Goal
from promptlint.extract.review.totals import describe_scope, explain_goal, list_totals, offer_plan
from promptlint.formats.plain import plain, plural
from promptlint.project import Project
from promptlint.writing import unified_diff

MAX_LINKS = 2  # listed one by one
MAX_ORDERS = 20  # quoted, unless more are emphatic
MAX_REPEATS = 2  # of a note
QUOTE_CHARACTERS = 160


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
        _moves(plan, project, is_preview) if plan.moves else [_explain_no_moves(plan, goal)],
        _prohibitions(plan),
        _skipped(plan),
        list_totals(plan, project),
        explain_goal(goal, plan) if goal else (),
        offer_plan(project) if offers_plan and is_over else (),
    ]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in paragraphs))) + "\n"


def _explain_no_moves(plan: Plan, goal: Goal | None) -> str:
    if not goal and not plan.skipped:
        return "Nothing to move. --min-tokens, --section and --plan choose other sections." + _note_listings(plan)
    return "Nothing moved."


def _note_listings(plan: Plan) -> str:
    for context, _ in plan.totals:
        listed = sum(piece.tokens for piece in context.always if piece.kind == "listing")
        if context.excess and 2 * listed > context.total_tokens:
            return (
                f"\n{listed / context.total_tokens:.0%} of the total of {context.agent_title} is descriptions of skills"
                " and subagents, which extract does not shorten. `promptlint show` lists them."
            )
    return ""


def _moves(plan: Plan, project: Project, is_preview: bool) -> Iterator[str]:
    """Sections that share a file stand together."""
    yield style(f"{'Would move' if is_preview else 'Moved'} {plural(len(plan.moves), 'section')}", bold=True)
    by_file: dict[str, list[Moved]] = {}
    for move in plan.moves:
        by_file.setdefault(move.file, []).append(move)
    counts = Counter(note for move in plan.moves if move.file != move.source for note in move.notes)
    common = [note for note, count in counts.items() if count > MAX_REPEATS]
    for moves in by_file.values():
        yield from (_describe_move(move, common) for move in moves)
        if paths := moves[0].paths:
            yield plain(f"    loads with {', '.join(paths)}: {describe_scope(paths, project.history)}")
    if len(plan.links) > MAX_LINKS:
        folders = dict.fromkeys(f"{posixpath.dirname(path)}/" for path in plan.links)
        yield plain(f"  {plural(len(plan.links), 'link')} to them in {' and '.join(folders)}")
    else:
        yield from (plain(f"  link {path} -> {target}") for path, target in plan.links.items())
    yield from (plain(f"  [{number}] {note}") for number, note in enumerate(common, 1))


def _describe_move(move: Moved, common: Sequence[str]) -> str:
    """The `common` notes are given by their number."""
    marks = "".join(f" [{number}]" for number, note in enumerate(common, 1) if note in move.notes)
    notes = [note for note in move.notes if note not in common]
    notes += [f"{plural(move.kept, 'passage')} also kept in place" if move.kept else ""]
    where = "" if move.file == move.source else f" -> {move.file}"
    return plain(f"  {move.section}{where}{marks}" + (f" ({'; '.join(filter(None, notes))})" if any(notes) else ""))


def _prohibitions(plan: Plan) -> Iterator[str]:
    """List the prohibitions and duties that now load only if the model reads a file, the emphatic ones first."""
    tree = plan.workspace.tree
    moves = [move for move in plan.moves if is_prose(move.file) and not move.is_duplicate and not move.paths]
    edited = plan.workspace.originals.keys() - {move.file for move in moves}
    left = " ".join(word for path in sorted(edited) for word in tree.text(path).split())
    found = []
    for path in dict.fromkeys(move.file for move in moves):
        text = tree.text(path)
        start = len(text) - len(without_frontmatter(text))
        orders = (order._replace(start=start + order.start) for order in list_orders(text[start:]))
        found += [(path, order) for order in orders]
    found.sort(key=lambda each: not each[1].is_emphatic)
    moved = [(path, order) for path, order in found if order.sentence not in left]
    shown = max(MAX_ORDERS, sum(order.is_emphatic for _, order in moved))
    if moved:
        title = "These prohibitions and duties now load on demand. Copy back any that every task must obey."
        yield style(title, bold=True)
    for path, order in moved[:shown]:
        line = tree.text(path).count("\n", 0, order.start) + 1
        quote = order.sentence[:QUOTE_CHARACTERS] + "..." * (len(order.sentence) > QUOTE_CHARACTERS)
        yield plain(f"  {path}:{line}: {quote}")
    for path, count in Counter(path for path, _ in moved[shown:]).items():
        yield plain(f"  {path}: {count} more, without emphasis")


def _skipped(plan: Plan) -> Iterator[str]:
    """Without what has just moved, which a later round finds again."""
    moved = {move.section for move in plan.moves}
    skipped = {address: why for address, why in plan.skipped.items() if address not in moved}
    if skipped:
        yield style("Left in place", bold=True)
    yield from (plain(f"  {address}: {why}") for address, why in skipped.items())
