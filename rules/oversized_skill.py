from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.advice.commands import make_file_command
from promptlint.advice.editable import edit_refusal
from promptlint.linter.wording import copies_clause, exceeds, format_tokens, largest_sections
from promptlint.model import Finding, Piece
from promptlint.scan import Scan

SEVERITY = "warning"
OPTIONS = {"max-tokens": 5000}
SOFT_LIMIT = True


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    limit = options["max-tokens"]
    too_large: dict[tuple[str, str], list[tuple[Piece, tuple[str, ...]]]] = {}
    for skill, contexts in _list_skills(scan):
        if skill.partial or exceeds([skill], limit):
            too_large.setdefault((skill.name, skill.body), []).append((skill, contexts))
    for uses in too_large.values():
        path, *copies = sorted({skill.path for skill, _ in uses})  # such as one for each agent
        worst = max((skill for skill, _ in uses), key=lambda skill: skill.body_tokens)
        tokens = format_tokens(worst.body_tokens, worst.partial)
        cost = f"costs {tokens} tokens each time it is used, over the limit of {limit:,}"
        remedy = _advise(worst, path, scan)
        for skill, contexts in uses:
            message = f'skill "{skill.name}" {cost}{copies_clause(copies)}'
            yield Finding(path, 1, message, remedy, skill.end_line, skill.body_tokens, contexts)


def _advise(skill: Piece, path: str, scan: Scan) -> str:
    largest = largest_sections(skill)
    if not largest:
        return "give headings to the detail that only some uses need, and `promptlint extract` can move it beside it"
    remedy = f"move detail into files beside it and link to them{largest}"
    if skill.partial or edit_refusal(scan.scope.tree, path, skill.line, skill.end_line):
        return remedy
    return f"{remedy}:\n{make_file_command(path, scan.scope)}"


def _list_skills(scan: Scan) -> Iterator[tuple[Piece, tuple[str, ...]]]:
    """List each skill with its contexts. Of a skill that no agent loads, list only the copy nearest the root."""
    pieces = ((piece, (context.name,)) for context in scan.contexts for piece in context.pieces)
    loaded = [(piece, names) for piece, names in pieces if piece.kind == "skill"]
    yield from loaded
    seen = {skill.name for skill, _ in loaded}
    for skill in sorted(scan.other_skills, key=lambda skill: (skill.path.count("/"), skill.path)):
        if skill.name not in seen:
            seen.add(skill.name)
            yield skill, ()
