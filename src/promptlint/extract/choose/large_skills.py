"""Chooses the sections that an oversized skill can do without until they are needed."""

import re
from collections.abc import Callable, Iterable, Iterator

from promptlint.advice.classify import advise
from promptlint.advice.pointer import opens_with_pointer
from promptlint.extract.address import target_at
from promptlint.extract.choose.suggestion import Suggestion
from promptlint.extract.destinations.skill import SUBSTITUTED
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.extract.section import is_skill
from promptlint.model import Section
from promptlint.text.address import places
from promptlint.text.sections import chapters_of, children_of

RULE = "oversized-skill"
SMALLEST_PART = 300  # tokens


def split_large_skills(readers: Readers, paths: Iterable[str]) -> Iterator[Suggestion]:
    """Of each of these files that is a skill over the limit, enough to bring it under."""
    for path in filter(is_skill, paths):
        text = readers.tree.text(path)
        # As in `check`, a skill that no agent loads is counted as Claude would.
        claude = next(context for context in readers.contexts if context.name == "claude")
        contexts = [reading.context for reading in readers.of(path)] or [claude]
        count = max(contexts, key=lambda context: context.count(text)).count
        tokens = max((reading.piece.body_tokens for reading in readers.of(path)), default=count(text))
        excess = tokens - readers.project.rules.known[RULE].options["max-tokens"]
        for suggestion in sorted(_parts(path, text, count), key=_likeliest_first) if excess > 0 else ():
            yield suggestion
            excess -= suggestion.section.tokens
            if excess <= 0:
                break


def _parts(path: str, text: str, count: Callable[[str], int]) -> Iterator[Suggestion]:
    every = places(text)
    spans = tuple(place.span for place in every)
    verdicts = advise(text, spans, path, in_app=False)[1:]
    children, indexes = children_of(spans), chapters_of(spans)
    while indexes:
        index = indexes.pop(0)
        place, span = every[index], spans[index]
        written = text[span.start : span.end]
        tokens = count(written)
        has_moved = opens_with_pointer(written.lstrip().partition("\n")[2])
        if re.search(SUBSTITUTED, written):  # that works only in SKILL.md itself, but a subsection may be free of it
            indexes += children.get(index, [])
        elif span.level and tokens >= SMALLEST_PART and not has_moved:
            target = target_at(path, text, place)
            where = (place.line, place.end_line, tokens)
            section = Section(
                span.heading,
                span.level,
                *where,
                trail=place.trail,
                parent=span.parent,
                start=span.start,
                end=span.end,
                **verdicts[index]._asdict(),
            )
            yield Suggestion(Move(target.address), target, section)


def _likeliest_first(suggestion: Suggestion) -> float:
    """The most tokens that a use of the skill can be expected not to need."""
    return -suggestion.section.probability * suggestion.section.tokens
