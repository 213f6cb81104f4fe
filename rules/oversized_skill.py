from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding, Piece
from promptlint.scan import Scan
from promptlint.shares import exceeds, largest_sections

SEVERITY = "warning"
OPTIONS = {"max-tokens": 5000}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    limit = options["max-tokens"]
    loaded = [(piece, context.name) for context in scan.contexts for piece in context.pieces if piece.kind == "skill"]
    for skill, context in loaded:
        if exceeds([skill], limit):
            yield _finding(skill, limit, (context,))
    # A skill that ships in several copies or languages is one cause: report the copy nearest the root.
    seen = {skill.name for skill, _ in loaded}
    for skill in sorted(scan.other_skills, key=lambda skill: (skill.path.count("/"), skill.path)):
        if skill.name not in seen and exceeds([skill], limit):
            yield _finding(skill, limit, ())
        seen.add(skill.name)


def _finding(skill: Piece, limit: int, contexts: tuple[str, ...]) -> Finding:
    return Finding(
        skill.path,
        1,
        f'skill "{skill.name}" costs {skill.body_tokens:,} tokens each time it is used, over the limit of {limit:,}',
        f"move detail into files beside it and link to them{largest_sections(skill)}",
        end_line=skill.end_line,
        tokens=skill.body_tokens,
        contexts=contexts,
    )
