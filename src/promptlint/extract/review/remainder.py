"""Lists the always-loaded text that is no candidate, since someone who reads it may still choose to move it."""

from collections.abc import Iterator, Sequence

from promptlint.advice.commands import find_address
from promptlint.advice.document import Document
from promptlint.advice.editable import edit_refusal, name_refusal
from promptlint.advice.files import is_divisible
from promptlint.advice.next_step import estimate_saving
from promptlint.advice.reasons import Reason
from promptlint.extract.moves import Candidate, Move
from promptlint.model import Section
from promptlint.text.sections import chapters_of
from promptlint.tree import Tree

LARGEST_WHOLE = 1500  # tokens; a larger section is listed by its subsections, if they hold most of it
MOST_OF_IT = 0.8


def list_remainder(document: Document, taken: Sequence[Candidate], least: int, tree: Tree) -> Iterator[Candidate]:
    """Those of a file's sections that have `least` tokens and lie outside the `taken` ones.

    A rule or an import is offered whole instead, since it is usually about one subject.
    """
    piece = document.piece
    if any(candidate.move.section == piece.path for candidate in taken) or name_refusal(piece.path):
        return
    if not document.is_main:
        address = find_address(piece)
        may_change = piece.kind == "import" or not edit_refusal(tree, piece.path, piece.line, piece.end_line)
        if address and may_change and piece.body_tokens >= least and document.whole.reason is not Reason.HAS_MOVED:
            yield _make_candidate(document, document.whole, address)
    elif is_divisible(piece.path):
        for index in chapters_of(document.sections) or range(len(document.sections)):
            yield from _list_at(document, index, taken, least, tree)


def _list_at(document: Document, index: int, taken: Sequence[Candidate], least: int, tree: Tree) -> Iterator[Candidate]:
    section = document.before_generated(document.sections[index])
    if section.tokens < least or section.reason is Reason.HAS_MOVED:
        return
    overlapping = [other for other in taken if other.line <= section.end_line and section.line <= other.end_line]
    if any(other.line <= section.line and section.end_line <= other.end_line for other in overlapping):
        return
    children = document.children.get(index, [])
    parts = [part for child in children for part in _list_at(document, child, taken, least, tree)]
    in_parts = sum(part.tokens for part in (*parts, *overlapping))
    address = find_address(document.piece, section)
    is_best_in_parts = section.tokens > LARGEST_WHOLE and in_parts >= MOST_OF_IT * section.tokens
    if is_best_in_parts or not address or edit_refusal(tree, document.piece.path, section.line, section.end_line):
        yield from parts
    elif section.tokens - sum(other.tokens for other in overlapping) >= least:
        yield _make_candidate(document, section, address)


def _make_candidate(document: Document, section: Section, address: str) -> Candidate:
    piece = document.piece
    return Candidate(
        move=Move(address),
        path=piece.path,
        line=section.line,
        end_line=section.end_line,
        text=piece.body[section.start : section.end],
        tokens=section.tokens,
        saving=estimate_saving(document.readings[0].context, piece, section),
        reason=section.reason,
        probability=section.probability,
        is_doubtful=True,
    )
