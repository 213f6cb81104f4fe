"""An always-loaded file or prompt, as the contexts that load it read it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from promptlint.advice import advise
from promptlint.advice.files import is_main, is_prose
from promptlint.advice.reasons import HAS_MOVED, SERVES_A_TASK
from promptlint.model import Advice, Context, Piece, Section
from promptlint.scan import Scan
from promptlint.text.generated import end_before_generated, find_generated_blocks, overlapping
from promptlint.text.outline import Span
from promptlint.text.sections import children_of, title_of
from promptlint.tree import Tree

KINDS = ("instructions", "import", "rule", "system_prompt")
OPENING_CHARACTERS = 200  # in which a prompt says what it is for
STEM = 5  # letters that "review" and "reviewer" share at least


class Reading(NamedTuple):
    """A text as one context loads it."""

    context: Context
    piece: Piece

    def tokens(self, line: int, end_line: int) -> int:
        """What this context pays for some lines of the file."""
        piece = self.piece
        if line <= piece.line and end_line >= piece.end_line:
            return piece.body_tokens
        rows = enumerate(piece.body.split("\n"))
        return self.context.count("".join(f"{row}\n" for at, row in rows if line <= piece.line_of(at) <= end_line))


def always_loaded(scan: Scan) -> Iterator[tuple[Reading, ...]]:
    """The readings of each text, the dearest first."""
    groups: dict[tuple[str, int], dict[str, Reading]] = {}
    for context in scan.contexts:
        for piece in context.always:
            if piece.kind in KINDS and not piece.secret:
                key = (piece.path, piece.line if context.kind == "app" else 0)
                groups.setdefault(key, {}).setdefault(context.name, Reading(context, piece))
    for group in groups.values():
        yield tuple(sorted(group.values(), key=lambda reading: -reading.piece.body_tokens))


class Document:
    """Its sections and tokens are those of the first reading."""

    def __init__(self, readings: tuple[Reading, ...], tree: Tree) -> None:
        self.readings, self.piece = readings, readings[0].piece
        self.sections = self.piece.sections
        self.title, self.children = title_of(self.sections), children_of(self.sections)
        self.is_prompt = readings[0].context.kind == "app"
        self.source = "" if self.is_prompt else tree.text(self.piece.path)
        self.generated = find_generated_blocks(self.source)
        self._pointers = [section.start for section in self.sections if section.reason == HAS_MOVED]

    @cached_property
    def is_main(self) -> bool:
        """An import counts too if it is most of the instructions and, as they do, mixes rules with other sections."""
        piece = self.piece
        if piece.kind != "import" or is_main(piece.path):
            return piece.kind == "instructions" or (not self.is_prompt and is_main(piece.path))
        total = sum(other.body_tokens for other in self.readings[0].context.always if other.kind in KINDS)
        staying = {piece.sections[index].advice == "keep" for index in self.children.get(self.title, ())}
        return 2 * piece.body_tokens > total and len(staying) == 2 and self.whole.advice != "move"

    @cached_property
    def whole(self) -> Section:
        """All of it as one section."""
        piece = self.piece
        return self.stretch(piece.line, piece.end_line, *self._advice_on_whole())._replace(end=len(piece.body))

    def stretch(self, line: int, end_line: int, advice: Advice, reason: str) -> Section:
        """Some lines as a section with no heading."""
        tokens = self.readings[0].tokens(line, end_line)
        return Section("", 0, line, end_line, tokens, advice, reason, trail=(), parent=None, start=0, end=0)

    def introduction(self, parent: int) -> Section:
        """A section's text before its first subsection."""
        section, parts = self.sections[parent], [self.sections[child] for child in self.children[parent]]
        tokens = section.tokens - sum(part.tokens for part in parts)
        return section._replace(tokens=tokens, end_line=parts[0].line - 1, end=parts[0].start)

    def up_to(self, section: Section, end_line: int) -> Section:
        """A section as if it ended on another line."""
        return section._replace(end_line=end_line, tokens=self.readings[0].tokens(section.line, end_line))

    def before_generated(self, section: Section) -> Section:
        if not self.generated:
            return section
        end_line = end_before_generated(self.source, section.line, section.end_line)
        return section if end_line == section.end_line else self.up_to(section, end_line)

    def holds_generated(self, section: Section) -> bool:
        return bool(overlapping(self.generated, section.line, section.end_line))

    def is_all_generated(self) -> bool:
        return any(block.line <= self.piece.line and block.end_line >= self.piece.end_line for block in self.generated)

    def has_lost_a_part(self, start: int, end: int) -> bool:
        """Whether a section that starts between two offsets has moved, and left a pointer."""
        return any(start <= at < end for at in self._pointers)

    def is_its_job(self, section: Section) -> bool:
        """A reviewer's prompt needs its "Review workflow" on every request."""
        if section.reason != SERVES_A_TASK:
            return False
        opening = f"{self.piece.name} {self.piece.body[: min(section.start, OPENING_CHARACTERS)]}".lower()
        headings = " ".join(section.trail[-2:]).lower()
        return any(word[:STEM] in opening for word in re.findall(rf"\w{{{STEM},}}", headings))

    def _advice_on_whole(self) -> tuple[Advice, str]:
        piece = self.piece
        if not self.is_prompt and not is_prose(piece.path):
            return "review", "it is data or source code, which the agent can open when it needs to"
        if self.title is not None:
            return self.sections[self.title].advice, self.sections[self.title].reason
        spans = [Span("", 0, 0, len(piece.body), None)]  # stands in for a title, above all the others
        for part in self.sections:
            parent = 0 if part.parent is None else part.parent + 1
            spans.append(Span(part.heading, part.level, part.start, part.end, parent))
        return advise(piece.body, spans, piece.path)[0]
