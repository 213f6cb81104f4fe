"""Gathers what a plan file offers: every sizeable stretch of always-loaded text, with the evidence on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptlint.advice.commands import find_address
from promptlint.advice.document import Document, always_loaded
from promptlint.advice.reasons import Reason
from promptlint.extract.address import Target, named
from promptlint.extract.choose.copies import Copies
from promptlint.extract.moves import Candidate
from promptlint.extract.plan import Plan, plan_moves
from promptlint.extract.readers import Readers
from promptlint.extract.review.candidates import find_candidates
from promptlint.extract.review.remainder import list_remainder
from promptlint.extract.workspace import Workspace
from promptlint.model import Section
from promptlint.project import Project
from promptlint.text.sections import chapters_of

SMALLEST = 200  # tokens; below this, a pointer and a listing cost about as much as the text


class Proposal(NamedTuple):
    candidate: Candidate
    is_chosen: bool  # it moves unless the reviewer objects
    refusal: str  # why it is advised and yet cannot move
    agents: tuple[str, ...]  # that always load it
    twins: tuple[str, ...]  # copies in other files, which move along with it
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
    copies = Copies(Readers(project, Workspace(project.disk, project.tree)))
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
            twins = _list_twins(copies, named(project.tree, found.move.section))
            proposals.append(Proposal(found, is_chosen, refusal, agents, twins, tuple(_list_parts(document, found))))
    return sorted(_drop_twins(proposals, candidates), key=lambda proposal: -proposal.candidate.tokens), plan


def _list_twins(copies: Copies, target: Target) -> tuple[str, ...]:
    def is_import(one: Target) -> bool:  # it stays where it is, so nothing moves along
        return one.is_whole and any(piece.kind == "import" for _, piece in copies.readers.of(one.path))

    return tuple(twin.address for twin, _ in copies.twins_of(target) if not is_import(twin) and not is_import(target))


def _drop_twins(proposals: Sequence[Proposal], candidates: Sequence[Candidate]) -> Iterator[Proposal]:
    """One proposal speaks for all the copies, so that a reviewer cannot give them different fates."""
    advised = {found.move.section for found in candidates}
    spoken_for: set[str] = set()
    for proposal in sorted(
        proposals, key=lambda each: (not each.is_chosen, each.candidate.move.section not in advised)
    ):
        if proposal.is_chosen or proposal.candidate.move.section not in spoken_for:
            if proposal.candidate.reason != Reason.IS_A_DUPLICATE:  # its other copy stays, and is judged by itself
                spoken_for.update(proposal.twins)
            yield proposal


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
