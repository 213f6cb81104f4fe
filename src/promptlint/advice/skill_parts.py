"""Chooses the sections that an oversized skill can do without until they are needed."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from promptlint.advice.classify import STEP_WORD, Verdict, advise
from promptlint.advice.editable import edit_refusal
from promptlint.advice.pointer import opens_with_pointer
from promptlint.advice.reasons import Reason
from promptlint.cache import Cache, digest
from promptlint.model import Section
from promptlint.scan import Scope
from promptlint.text.address import places
from promptlint.text.outline import Span
from promptlint.text.sections import chapters_of, children_of

SUBSTITUTED = r"!`|(?:```|~~~)[ \t]*!|\$ARGUMENTS|\$\d|\$\{CLAUDE_"
_STEP = rf"(?i)^\W*{STEP_WORD}\W*\w?\d|\d단계|\b(?:mandatory|required|always)\b"
_OPTIONAL = r"(?i)\b(?:if|when|only|optional|mode|fallback)\b|--\w"
_BINDING = (Reason.IS_BINDING, Reason.SAYS_ALWAYS, Reason.NAMES_EVERYDAY_WORK)
SMALLEST_PART = 300  # tokens
MAIN_CHAPTER = 0.4  # of a skill; every use would read so large a file, so its subsections move one by one


def choose_skill_parts(scope: Scope, path: str, excess: int, count: Callable[[str], int]) -> list[Section]:
    """Enough sections to save `excess` tokens, if there are that many. Their lines are the file's."""
    tree, chosen = scope.tree, []
    parts = _list_parts(path, tree.text(path), count, scope.cache)
    # First the most tokens that a use of the skill can be expected not to need.
    for part in sorted(parts, key=lambda part: -part.probability * part.tokens):
        if excess <= 0:
            break
        if not _is_for_every_use(part) and not edit_refusal(tree, path, part.line, part.end_line):
            chosen.append(part)
            excess -= part.tokens
    return chosen


def _is_for_every_use(part: Section) -> bool:
    """Standing rules, and the steps of the skill's procedure, would be read wherever they stood."""
    if re.search(_OPTIONAL, part.heading):
        return False
    return part.reason in _BINDING or re.search(_STEP, part.heading) is not None


def _list_parts(path: str, text: str, count: Callable[[str], int], cache: Cache) -> Iterator[Section]:
    every = places(text)
    spans = tuple(place.span for place in every)
    verdicts = _judge_sections(path, text, spans, cache)
    children, indexes = children_of(spans), chapters_of(spans)
    while indexes:
        index = indexes.pop(0)
        place, span = every[index], spans[index]
        written = text[span.start : span.end]
        has_moved = opens_with_pointer(written.lstrip().partition("\n")[2])
        is_main = len(written) > MAIN_CHAPTER * len(text) and len(children.get(index, [])) > 1
        if is_main or re.search(SUBSTITUTED, written):  # that works only in SKILL.md, but a subsection may lack it
            indexes += children.get(index, [])
        elif span.level and not has_moved and (tokens := count(written)) >= SMALLEST_PART:
            yield Section(
                span.heading,
                span.level,
                place.line,
                place.end_line,
                tokens,
                trail=place.trail,
                parent=span.parent,
                start=span.start,
                end=span.end,
                **verdicts[index]._asdict(),
            )


def _judge_sections(path: str, text: str, spans: tuple[Span, ...], cache: Cache) -> list[Verdict]:
    """The verdicts are cached without their triggers, which quote the skill."""

    def compute() -> list[list[Any]]:
        verdicts = advise(text, spans, path, in_app=False)[1:]
        return [[each.advice, each.reason.name, each.probability, each.kind] for each in verdicts]

    rows = cache.remember(digest("advice", path, text), compute)
    return [Verdict(advice, Reason[reason], probability, kind) for advice, reason, probability, kind in rows]
