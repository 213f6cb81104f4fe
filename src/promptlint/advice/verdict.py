"""Judges each section from its heading, its text, and the sections above and below it.

Advice to move a rule that must stay is the worst error, so every doubt ends in `review`.
"""

import posixpath
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from promptlint.advice.files import is_main, is_prompt
from promptlint.advice.guides import steps_among
from promptlint.advice.pointer import opens_with_pointer
from promptlint.advice.reasons import (
    BY_ITS_NAME,
    BY_ITS_PARTS,
    BY_ITS_TONE,
    HAS_MOVED,
    IS_A_STEP,
    IS_AN_INDEX,
    IS_BINDING,
    SERVES_A_TASK,
)
from promptlint.advice.signals import Signals, signals_of
from promptlint.advice.topics import Topic, surroundings, topic_of
from promptlint.advice.vocabulary import Words
from promptlint.model import Advice
from promptlint.text.outline import Span
from promptlint.text.sections import children_of, title_of

Verdict = tuple[Advice, str]

# Directives per 1,000 characters: a section with few describes, and one with many lays down rules.
FEW_DIRECTIVES = 1.5
MANY_DIRECTIVES = 4
CONSTANT_REACH = 3000  # the characters that one "every session" speaks for
OPENING = 80  # the characters in which a section says what it is
LONG_DOCUMENT = 6000  # characters
_TASK: Verdict = ("move", SERVES_A_TASK)
_REFERENCE: Verdict = ("move", "it is reference material")
_MIXED: Verdict = ("review", "it may mix standing rules with other material")
_RULES: Verdict = ("review", "it reads as rules, and names no occasion for them")
_EVERYTHING: Verdict = ("review", "it is the whole of the instructions")
_MOVABLE = ("task", "reference", "examples")
_UNCLEAR: Verdict = ("review", "nothing in it says when it is needed")


class _Part(NamedTuple):
    verdict: Verdict
    topic: Topic
    signals: Signals


def verdicts(text: str, spans: Sequence[Span], path: str) -> list[Verdict]:
    bodies = _own_texts(text, spans)
    own = [signals_of(body) for body in bodies]
    headed = [topic_of(span.heading, describes=not its.directives) for span, its in zip(spans, own, strict=True)]
    commands = sum(signals.commands for signals in own)
    children = children_of(spans)
    title, topics = title_of(spans), headed.copy()
    stands_alone = is_main(path) or is_prompt(path, text)
    if title is not None and title in children and (stands_alone or headed[title] in ("everyday", "subject")):
        topics[title] = "none"  # it names the project or the file, and says nothing about each section
    around = surroundings(spans, topics)

    parts: dict[int, _Part] = {}
    for index in reversed(range(len(spans))):
        below = [parts[child] for child in children.get(index, ())]
        signals = reduce(Signals.plus, (part.signals for part in below), own[index])
        alone = _by_itself(headed[index], around[index], signals, bodies[index], commands)
        verdict = _with_parts(_Part(alone, headed[index], signals), below)
        if index == title:
            whole = _Part(verdict, headed[index], signals)
            verdict = _as_everything(whole, has_parts=bool(below)) if stands_alone else _as_a_file(whole, path)
        parts[index] = _Part(verdict, topics[index], signals)

    found = [parts[index].verdict for index in range(len(spans))]
    for parent, siblings in children.items():  # a step of a guide never moves alone
        is_top = parent is None or (parent == title and headed[parent] != "task")
        may_be_chapters = is_top and any(found[index][0] == "keep" for index in siblings)
        for step in steps_among([spans[index].heading for index in siblings], may_be_chapters=may_be_chapters):
            if found[siblings[step]][0] != "keep":
                found[siblings[step]] = ("review", IS_A_STEP)
    return found


def _as_everything(whole: _Part, *, has_parts: bool) -> Verdict:
    """The verdict on a main file or a prompt as a whole."""
    is_one_topic = not has_parts and whole.signals.density < FEW_DIRECTIVES and whole.topic in _MOVABLE
    return _EVERYTHING if whole.verdict[0] == "move" and not is_one_topic else whole.verdict


def _as_a_file(whole: _Part, path: str) -> Verdict:
    """The verdict on an import or a rule as a whole."""
    signals = whole.signals
    if whole.topic not in ("none", "subject"):
        return whole.verdict
    name = posixpath.basename(path).partition(".")[0]
    named = "reference" if name == "README" else topic_of(name)
    if named in ("binding", "everyday"):
        return "keep", "its file is named after standing rules"
    if (named == "task" and whole.verdict == _RULES) or (named in _MOVABLE and whole.verdict == _UNCLEAR):
        return "move", BY_ITS_NAME
    # With no directive at all, it may just be in a language that has no word list.
    describes = 0 < signals.density < FEW_DIRECTIVES and signals.size > LONG_DOCUMENT and not signals.commands
    is_document = "rules" not in posixpath.dirname(path) and path.endswith(".md")
    return ("move", BY_ITS_TONE) if whole.verdict == _UNCLEAR and describes and is_document else whole.verdict


def _own_texts(text: str, spans: Sequence[Span]) -> list[str]:
    """What lies between each heading and the next."""
    ends = [span.start for span in spans[1:]] + [len(text)]
    own = [text[span.start : min(span.end, end)].lstrip() for span, end in zip(spans, ends, strict=False)]
    return [part.partition("\n")[2] if span.level else part for part, span in zip(own, spans, strict=True)]


def _by_itself(topic: Topic, around: Topic, signals: Signals, body: str, all_commands: int) -> Verdict:
    size, density = signals.size, signals.density
    describes = density < FEW_DIRECTIVES
    is_a_table = signals.entries > 0.6 * size
    around = "reference" if around == "examples" else around
    opening = Words(body.lstrip().partition("\n")[0][:OPENING])
    has_the_commands = signals.commands > max(1, all_commands / 2)
    if opens_with_pointer(body):
        return "keep", HAS_MOVED
    if topic == "binding" or (topic == "none" and around == "binding"):
        return "keep", IS_BINDING
    if signals.constant * CONSTANT_REACH > size and (topic == "none" or (topic == "subject" and not describes)):
        return "keep", "it speaks of every task or session"
    is_among_rules = around in ("binding", "everyday")  # where "use this when" may mean a template or a command
    if opening.opens_with("purpose") and not (is_among_rules or signals.constant or has_the_commands):
        return _TASK
    if topic == "everyday" and not (around == "reference" and describes and not signals.commands):
        return "keep", "its heading names rules or everyday work"
    if signals.pointers > 0.5 * size and (topic != "task" or is_a_table):
        return "keep", IS_AN_INDEX
    if topic == "examples" and density < MANY_DIRECTIVES and not signals.commands:
        return "move", "it holds examples"
    if around == "binding" or topic == "mixed":
        return _MIXED
    if has_the_commands:
        return "review", "it holds the file's build and test commands"
    if topic == "task" or around == "task" or opening.opens_with("occasion"):
        return _TASK
    if density >= MANY_DIRECTIVES:
        return _MIXED if topic in ("reference", "examples") else _RULES
    if topic == "reference" and opening.has("demands"):
        return _MIXED  # "Each package must be laid out like this:" makes a rule of the tree below it
    if topic in ("reference", "examples"):
        return _REFERENCE
    if around == "everyday" or not describes:
        return _UNCLEAR
    if signals.drawn > 0.5 * size:
        return "move", "it is a directory tree or a diagram"
    return _REFERENCE if topic == "subject" or around == "reference" or is_a_table else _UNCLEAR


def _with_parts(whole: _Part, parts: list[_Part]) -> Verdict:
    """A mixed section is judged by its subsections."""
    advice, size = whole.verdict[0], whole.signals.size
    staying = sum(part.signals.size for part in parts if part.verdict[0] == "keep")
    moving = sum(part.signals.size for part in parts if part.verdict[0] == "move")
    if advice == "move" and whole.topic != "task":
        binding = sum(part.signals.size for part in parts if part.topic == "binding")
        return _MIXED if binding > 0.1 * size or staying > 0.25 * size else whole.verdict
    if advice == "review" and whole.topic in ("none", "subject"):
        if not staying and moving > 0.7 * size:
            return "move", BY_ITS_PARTS
        if staying > 0.7 * size:
            return "keep", "most of its subsections should stay"
    return whole.verdict
