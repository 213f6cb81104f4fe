"""Gathers what a plan file offers: every sizeable stretch of always-loaded text, with the evidence on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptlint.advice.commands import find_address
from promptlint.advice.document import Document, always_loaded
from promptlint.extract.candidates import find_candidates
from promptlint.extract.moves import Candidate
from promptlint.extract.plan import Plan, plan_moves
from promptlint.extract.remainder import list_remainder
from promptlint.model import Section
from promptlint.project import Project
from promptlint.text.sections import chapters_of

SMALLEST = 200  # tokens; below this, a pointer and a listing cost about as much as the text


class Proposal(NamedTuple):
    candidate: Candidate
    is_chosen: bool  # it moves unless the reviewer objects
    refusal: str  # why it is advised and yet cannot move
    agents: tuple[str, ...]  # that always load it
    parts: tuple[tuple[str, Section], ...]  # its subsections, with their addresses


def propose(project: Project, min_tokens: int | None) -> tuple[list[Proposal], Plan]:
    """The proposals, largest first, and what the chosen ones would do. Those are what plain `extract` moves."""
    least = SMALLEST if min_tokens is None else min_tokens
    candidates = find_candidates(project, min_tokens)
    if min_tokens is None:
        smaller = [found for found in find_candidates(project, least) if not overlaps(found, candidates)]
        candidates += [found._replace(is_doubtful=True) for found in smaller]
    plan = plan_moves(project, [found.move for found in candidates if not found.is_doubtful], strict=False)

    proposals = []
    for readings in always_loaded(project.scan()):
        path = readings[0].piece.path
        if project.named_files and path not in project.named_files:
            continue
        document = Document(readings, project.tree)
        taken = [found for found in candidates if found.path == path]
        for found in (*taken, *list_remainder(document, taken, least, project.tree)):
            agents = tuple(context.name for context, piece in readings if piece.end_line >= found.line)
            refusal = plan.skipped.get(found.move.section, "")
            is_chosen = not found.is_doubtful and not refusal
            proposals.append(Proposal(found, is_chosen, refusal, agents, tuple(_list_parts(document, found))))
    return sorted(proposals, key=lambda proposal: -proposal.candidate.tokens), plan


def overlaps(one: Candidate, others: Sequence[Candidate]) -> bool:
    return any(one.path == other.path and one.line <= other.end_line and other.line <= one.end_line for other in others)


def _list_parts(document: Document, candidate: Candidate) -> Iterator[tuple[str, Section]]:
    """The sections directly below a candidate that are large enough to move by themselves."""
    sections = document.sections
    if candidate.move.section == candidate.path:
        indexes = chapters_of(sections)
    else:
        own = next((index for index, section in enumerate(sections) if section.line == candidate.line), None)
        indexes = [] if own is None else document.children.get(own, [])
    for section in (sections[index] for index in indexes):
        if SMALLEST <= section.tokens < candidate.tokens and (address := find_address(document.piece, section)):
            yield address, section
