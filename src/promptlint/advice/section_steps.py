"""The next step for each large section that always loads. Findings give one only for the oversized."""

import os
from collections.abc import Iterator

from promptlint.advice.document import Document, Reading, always_loaded
from promptlint.advice.files import is_divisible
from promptlint.advice.next_step import next_step
from promptlint.advice.oversized import Oversized
from promptlint.advice.reasons import Reason, mark_as_kept
from promptlint.model import Section
from promptlint.model.steps import SectionStep, StepKey, step_key
from promptlint.scan import Scan, Scope
from promptlint.text.generated import overlapping

LARGE = 200  # tokens; moving less saves little more than its pointer costs
MOST_SECTIONS = 100  # of one file, the largest


def list_section_steps(scan: Scan) -> dict[StepKey, SectionStep]:
    """A file's title stands for the text between it and the first subsection."""
    steps: dict[StepKey, SectionStep] = {}
    for readings in always_loaded(scan._replace(contexts=(*scan.contexts, *scan.packages))):
        if readings[0].piece.body_tokens >= LARGE:
            steps.update(_advise(Document(readings, scan.scope.tree), _find_scope(readings, scan.scope)))
    return steps


def _find_scope(readings: tuple[Reading, ...], scope: Scope) -> Scope:
    """`extract` has to start in a package to reach a file that no agent loads from further up."""
    context, piece = readings[0]
    starts = (reading.context.parent or reading.context for reading in readings)
    if any(other.path == piece.path for start in starts for other in start.pieces):
        return scope
    below = os.path.relpath(context.folder, scope.start or os.curdir)
    return scope._replace(command_path=os.path.normpath(os.path.join(scope.command_path, below)))


def _advise(document: Document, scope: Scope) -> Iterator[tuple[StepKey, SectionStep]]:
    piece = document.piece
    if not document.is_main and not document.is_prompt:
        whole = _step(document, document.whole, scope, is_whole=True)
        yield step_key(piece), whole
        if whole.verdict == "move" or not is_divisible(piece.path):
            return
    largest = sorted(enumerate(document.sections), key=lambda pair: -pair[1].tokens)[:MOST_SECTIONS]
    for index, section in largest:
        is_opening = index == document.title and index in document.children
        text = document.introduction(index) if is_opening else document.before_generated(section)
        if document.is_prompt and (index == document.title or document.is_the_prompts_task(text)):
            text = mark_as_kept(text, Reason.IS_THE_PROMPT)
        if text.tokens >= LARGE:
            yield step_key(piece, section), _step(document, text, scope, is_complete=not is_opening)


def _step(
    document: Document, section: Section, scope: Scope, *, is_whole: bool = False, is_complete: bool = True
) -> SectionStep:
    if document.is_unmovable:
        return SectionStep("keep", Reason.IS_UNMOVABLE)
    if section.reason is Reason.IS_A_STEP:
        return SectionStep("keep", section.reason)
    blocks = overlapping(document.generated, section.line, section.end_line)
    generated = next(iter(blocks), None) if section.reason is Reason.IS_GENERATED else None
    found = Oversized(section, document.readings, document.source, is_whole, generated, is_complete)
    step = next_step(found, scope)
    needs_its_author = step.remedy == "keep" and section.advice != "keep"
    return SectionStep("review" if needs_its_author else step.remedy, step.advice, step.command)
