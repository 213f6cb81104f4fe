import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.advice.commands import make_file_command
from promptlint.advice.skill_parts import PARTS_FOLDER, choose_skill_parts
from promptlint.agents.shared.installed_skills import is_installed, is_one_of_a_collection
from promptlint.linter.wording import MAX_MEMBERS, copies_clause, exceeds, format_tokens, largest_sections
from promptlint.model import Finding, Piece, Section
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree, join
from promptlint.tree.on_purpose import is_absent_on_purpose

SEVERITY = "warning"
OPTIONS = {"max-tokens": 5000}

_LEAST_SIZE = 6000  # tokens; a smaller skill is over the default limit by too little for a split
_LEAST_SAVING = 1800  # tokens
_LEAST_SHARE = 0.2  # of the skill
# Where a repository keeps skills for others to install: at its top, or in a skills folder at most one level down.
_SHIPPED = r"(?:(?:(?!(?:src|docs)/)[^/]+/)?skills/(?:[^/]+/)?)?(?:[^/]+/)?SKILL\.md"


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    limit, is_configured = options["max-tokens"], scan.scope.config.sets_limit("oversized-skill")
    too_large: dict[tuple[str, str], list[tuple[Piece, tuple[str, ...]]]] = {}
    for skill, contexts in _list_skills(scan):
        if skill.partial or exceeds([skill], limit):
            too_large.setdefault((skill.name, skill.body), []).append((skill, contexts))
    for uses in too_large.values():
        path, *copies = sorted({skill.path for skill, _ in uses})  # such as one for each agent
        worst = max((skill for skill, _ in uses), key=lambda skill: skill.body_tokens)
        must_be_worth_it = not is_configured and not worst.partial
        if must_be_worth_it and not _may_be_split(worst, scan.scope.tree, is_loaded=any(names for _, names in uses)):
            continue
        parts = _choose_parts(worst, path, limit, scan)
        if must_be_worth_it and not _is_worth_splitting(worst, parts, scan.scope.tree):
            continue
        tokens = format_tokens(worst.body_tokens, worst.partial)
        cost = f"costs {tokens} tokens each time it is used, over the limit of {limit:,}"
        remedy = _advise(worst, path, parts, scan)
        for skill, contexts in uses:
            message = f'skill "{skill.name}" {cost}{copies_clause(copies)}'
            yield Finding(path, 1, message, remedy, skill.end_line, skill.body_tokens, contexts)


def _choose_parts(skill: Piece, path: str, limit: int, scan: Scan) -> list[Section]:
    if skill.partial or not skill.meter:
        return []
    return choose_skill_parts(scan.scope, path, skill.body_tokens, limit, skill.meter.count)


def _may_be_split(skill: Piece, tree: Tree, *, is_loaded: bool) -> bool:
    if not is_loaded and not re.fullmatch(_SHIPPED, skill.path):
        return False  # a draft, a copy, or one that the product's own code parses
    return (
        skill.body_tokens >= _LEAST_SIZE and not is_installed(skill, tree) and not is_one_of_a_collection(skill, tree)
    )


def _is_worth_splitting(skill: Piece, parts: list[Section], tree: Tree) -> bool:
    if sum(part.tokens for part in parts) < max(_LEAST_SAVING, _LEAST_SHARE * skill.body_tokens):
        return False
    return not is_absent_on_purpose(tree, join(posixpath.dirname(skill.path), PARTS_FOLDER, "part.md"))


def _advise(skill: Piece, path: str, parts: list[Section], scan: Scan) -> str:
    if not parts:
        return f"move what only some uses need into files beside it, and link to them{largest_sections(skill)}"
    named = list_names([f'"{part.heading}"' for part in parts], MAX_MEMBERS)
    tokens = sum(part.tokens for part in parts)
    advice = f"most uses do not need {named}: move those {tokens:,} tokens to files that are read on demand"
    return f"{advice}:\n{make_file_command(path, scan.scope)}"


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
