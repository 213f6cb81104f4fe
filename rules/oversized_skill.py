from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.advice.commands import make_file_command
from promptlint.advice.skill_parts import choose_skill_parts
from promptlint.linter.wording import MAX_MEMBERS, copies_clause, exceeds, format_tokens, largest_sections
from promptlint.model import Finding, Piece, Section
from promptlint.scan import Scan

SEVERITY = "warning"
OPTIONS = {"max-tokens": 5000}
SOFT_LIMIT = True

_LIMIT_IF_ALL_IS_NEEDED = 7500  # tokens
_LEAST_SHARE = 0.5  # of the tokens over the limit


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
        parts = _choose_parts(worst, path, limit, scan)
        if not parts and _may_stay_whole(worst, scan):
            continue
        remedy = _advise(worst, path, parts, scan)
        for skill, contexts in uses:
            message = f'skill "{skill.name}" {cost}{copies_clause(copies)}'
            yield Finding(path, 1, message, remedy, skill.end_line, skill.body_tokens, contexts)


def _choose_parts(skill: Piece, path: str, limit: int, scan: Scan) -> list[Section]:
    """The sections that `extract` would move, unless they hardly help."""
    if skill.partial or not skill.meter:
        return []
    excess = skill.body_tokens - limit
    parts = choose_skill_parts(scan.scope, path, excess, skill.meter.count)
    return parts if sum(part.tokens for part in parts) >= _LEAST_SHARE * excess else []


def _may_stay_whole(skill: Piece, scan: Scan) -> bool:
    """For a skill with no section to spare: whether it has sections, and is not far over the default limit."""
    is_default = "oversized-skill" not in scan.scope.config.rules
    is_near = not skill.partial and skill.body_tokens <= _LIMIT_IF_ALL_IS_NEEDED
    return is_default and is_near and bool(largest_sections(skill))


def _advise(skill: Piece, path: str, parts: list[Section], scan: Scan) -> str:
    if not parts:
        return f"move what only some uses need into files beside it, and link to them{largest_sections(skill)}"
    named = ", ".join(f'"{part.heading}" {part.tokens:,}' for part in parts[:MAX_MEMBERS])
    more = f" and {len(parts) - MAX_MEMBERS} more" if len(parts) > MAX_MEMBERS else ""
    return f"move {named}{more} into files beside it, to be read when needed:\n{make_file_command(path, scan.scope)}"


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
