"""Chooses the oversized sections of a scan: one level for each stretch of text, whichever contexts load it.

Acting on a finding must not bring up another one level higher, so text that has lost a part is judged by its parts.
"""

from collections.abc import Iterator

from promptlint.advice.document import Document
from promptlint.advice.files import is_divisible, is_main
from promptlint.advice.generated import Generated
from promptlint.advice.oversized import Oversized
from promptlint.advice.readings import always_loaded
from promptlint.advice.reasons import INDIRECT, IS_A_STEP, IS_THE_PROMPT
from promptlint.model import Section
from promptlint.scan import Scan

MOST_PARTS = 3  # with more oversized parts than this, none of which can move, their parent is the one cause


def oversized(scan: Scan, limit: int) -> Iterator[Oversized]:
    """What is always loaded and over `limit`, or twice that if it should stay; in the order of each file."""
    for readings in always_loaded(scan):
        if readings[0].piece.body_tokens > limit:
            yield from _Chooser(Document(readings, scan.scope.tree), limit).choose()


class _Chooser:
    def __init__(self, document: Document, limit: int) -> None:
        self.document, self.limit = document, limit

    def choose(self) -> list[Oversized]:
        document = self.document
        generated = [found for block in document.generated for found in self._generated(block)]
        if document.is_all_generated():
            return generated
        if not document.is_prompt and not is_divisible(document.piece.path):
            return self._if_over(document.whole, is_whole=True)
        parts = self._below(None)
        if not generated and self._is_best_whole(parts):
            return self._if_over(document.whole, is_whole=True)
        return sorted(parts + generated, key=lambda found: found.section.line)

    def _is_best_whole(self, parts: list[Oversized]) -> bool:
        """Only an import or a rule can be. A main file or a prompt made of small sections is the budget's business."""
        document = self.document
        if document.is_main or document.is_prompt:
            return False
        if document.has_lost_a_part(0, len(document.piece.body)) and document.whole.advice != "move":
            return False
        if not parts or len(document.sections) == 1:
            return True
        if document.whole.advice == "move":
            return document.whole.reason not in INDIRECT or not _can_move(parts)
        return document.piece.kind == "rule" and _is_flood(parts)

    def _below(self, parent: int | None) -> list[Oversized]:
        """What to report among the sections below one."""
        document = self.document
        indexes = document.children.get(parent, [])
        parts = [found for index in indexes for found in self._at(index)]
        steps = [document.sections[index] for index in indexes if document.sections[index].reason == IS_A_STEP]
        return self._with_guide(parts, steps) if steps and parent in (None, document.title) else parts

    def _with_guide(self, parts: list[Oversized], steps: list[Section]) -> list[Oversized]:
        """Steps with no heading of their own above them are reported as one."""
        document = self.document
        guide = document.up_to(steps[0], steps[-1].end_line)._replace(end=steps[-1].end)
        outside = [found for found in parts if not guide.line <= found.section.line <= guide.end_line]
        if document.is_prompt and 2 * guide.tokens > document.piece.body_tokens:
            return outside  # the steps are what the app does, and the budget's business
        as_one = [] if document.holds_generated(guide) else self._unnamed(guide)
        return outside + as_one if as_one else parts

    def _at(self, index: int) -> list[Oversized]:
        """A section, or those below it."""
        document = self.document
        section = document.sections[index]
        if section.tokens <= self.limit or section.reason == IS_A_STEP:
            return []
        section = document.before_generated(section)
        if document.holds_generated(section):
            return self._below(index)
        is_title = index == document.title
        if index in document.children and (is_title or (section.level == 1 and is_main(section.heading))):
            return self._below(index) or self._introduction(index)
        if document.is_prompt and ((is_title and section.advice == "review") or document.is_its_job(section)):
            section = _as_the_prompt(section)
        if section.advice == "move" and section.reason not in INDIRECT:
            return self._if_over(section)
        parts = self._below(index)
        return parts if self._is_best_in_parts(section, parts) else self._if_over(section) or parts

    def _is_best_in_parts(self, section: Section, parts: list[Oversized]) -> bool:
        if _can_move(parts):
            return True
        if section.advice == "move" or _is_flood(parts):
            return False
        are_most_of_it = 2 * sum(part.section.tokens for part in parts) >= section.tokens
        return are_most_of_it or self.document.has_lost_a_part(section.start + 1, section.end)

    def _introduction(self, title: int) -> list[Oversized]:
        introduction = self.document.introduction(title)
        return self._unnamed(_as_the_prompt(introduction) if self.document.is_prompt else introduction)

    def _unnamed(self, stretch: Section) -> list[Oversized]:
        """Text that no heading names. An import or a rule is reported as a whole instead."""
        return self._if_over(stretch, is_complete=False) if self.document.is_main or self.document.is_prompt else []

    def _if_over(self, section: Section, *, is_whole: bool = False, is_complete: bool = True) -> list[Oversized]:
        document = self.document
        # An app's prompt is written for its one task, so there what is unclear most likely has to stay.
        stays = section.advice != "move" if document.is_prompt else section.advice == "keep"
        if section.tokens <= (2 * self.limit if stays else self.limit):
            return []
        return [Oversized(section, document.readings, document.source, is_whole=is_whole, is_complete=is_complete)]

    def _generated(self, block: Generated) -> list[Oversized]:
        document = self.document
        section = document.stretch(block.line, block.end_line, "keep", block.reason)
        if section.tokens <= self.limit:
            return []
        return [Oversized(section, document.readings, document.source, generated=block)]


def _as_the_prompt(section: Section) -> Section:
    return section._replace(advice="keep", reason=IS_THE_PROMPT)


def _can_move(parts: list[Oversized]) -> bool:
    return any(part.section.advice == "move" for part in parts)


def _is_flood(parts: list[Oversized]) -> bool:
    return len(parts) > MOST_PARTS and not _can_move(parts)
