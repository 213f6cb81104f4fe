"""What `extract` prints."""

from collections.abc import Iterator

from click import style

from promptlint.advice.files import is_prose
from promptlint.advice.prohibitions import other_prohibitions
from promptlint.extract.plan import Plan
from promptlint.formats.plain import columns, plain, plural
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


def summary(plan: Plan, tokenizer: str, *, is_preview: bool) -> str:
    paragraphs = [_moves(plan, is_preview), _prohibitions(plan), _skipped(plan), _totals(plan, tokenizer)]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in paragraphs))) + "\n"


def _moves(plan: Plan, is_preview: bool) -> Iterator[str]:
    if not plan.moves:
        yield "Nothing moved." if plan.skipped else "Nothing to move. --min-tokens and --section choose other sections."
        return
    yield style(f"{'Would move' if is_preview else 'Moved'} {plural(len(plan.moves), 'section')}", bold=True)
    for move in plan.moves:
        notes = [move.note, f"{plural(move.kept, 'passage')} also kept in place" if move.kept else ""]
        where = "" if move.file == move.source else f" -> {move.file}"
        yield plain(f"  {move.section}{where}" + (f" ({'; '.join(filter(None, notes))})" if any(notes) else ""))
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
        yield style("These prohibitions now load on demand. Copy back any that every task must obey.", bold=True)
    yield from lines


def _skipped(plan: Plan) -> Iterator[str]:
    if plan.skipped:
        yield style("Left in place", bold=True)
    yield from (plain(f"  {address}: {why}") for address, why in plan.skipped.items())


def _totals(plan: Plan, tokenizer: str) -> Iterator[str]:
    rows = [[style(cell, bold=True) for cell in (f"Always loaded ({tokenizer})", "before", "after", "change", "")]]
    for before, after in sorted(plan.totals, key=lambda pair: -pair[0].total_tokens):
        old, new = before.total_tokens, after.total_tokens
        share = f"{(new - old) / old:+.0%}" if old and new != old else ""
        rows.append([f"  {before.name}", f"{old:,}", f"{new:,}", f"{new - old:+,}" if new != old else "0", share])
    return iter(columns(rows, "<>>>>") if plan.totals else ())
