"""Lists the moves that could be made."""

from promptlint.advice.oversized import oversized
from promptlint.extract.moves import Candidate, Move
from promptlint.project import Project
from promptlint.text.address import find_section_at


def find_candidates(project: Project, min_tokens: int | None = None) -> list[Candidate]:
    """Doubtful ones too, the largest saving first. No two overlap."""
    candidates = []
    for found in oversized(project.scan(), 800 if min_tokens is None else min_tokens):
        section, path = found.section, found.piece.path
        place = None if found.is_whole else find_section_at(found.source, section.line)
        if found.can_move or found.is_doubtful:
            move = Move(f"{path}#{place.address}" if place else path)
            where = (path, section.line, section.end_line, found.text)
            evidence = (section.reason, section.probability, found.is_doubtful)
            candidates.append(Candidate(move, *where, section.tokens, max(0, section.tokens - 100), *evidence))
    return sorted(candidates, key=lambda candidate: -candidate.saving)
