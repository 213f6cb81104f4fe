"""Judges each section from its heading, its text, and the sections above and below it.

Advice to move a rule that must stay is the worst error, so every doubt ends in `review`.
"""

import posixpath
import re
from collections.abc import Sequence
from functools import reduce
from typing import Literal, NamedTuple

from promptlint.advice.files import is_main, is_prompt, title_of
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
from promptlint.advice.words import Words
from promptlint.model import Advice
from promptlint.text.outline import Span

Verdict = tuple[Advice, str]
Topic = Literal["binding", "everyday", "task", "reference", "examples", "subject", "mixed", "none"]

# Directives per 1,000 characters: a section with few describes, and one with many lays down rules.
FEW_DIRECTIVES = 1.5
MANY_DIRECTIVES = 4
LONGEST_LABEL = 7  # words; a longer heading is a sentence, in which a noun says little
CONSTANT_REACH = 3000  # the characters that one "every session" speaks for
LONG_DOCUMENT = 6000  # characters
_DATE = r"\b20\d\d-\d\d-\d\d\b"  # marks an entry of a log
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
    headed = [_topic(span.heading, describes=not its.directives) for span, its in zip(spans, own, strict=True)]
    commands = sum(signals.commands for signals in own)
    children: dict[int | None, list[int]] = {}
    for index, span in enumerate(spans):
        children.setdefault(span.parent, []).append(index)
    title, topics = title_of(spans), headed.copy()
    stands_alone = is_main(path) or is_prompt(path, text)
    if title is not None and title in children and (stands_alone or headed[title] in ("everyday", "subject")):
        topics[title] = "none"  # it names the project or the file, and says nothing about each section
    around = _surroundings(spans, topics)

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
    for parent, siblings in children.items():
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
    named = "reference" if name == "README" else _topic(name)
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


def _surroundings(spans: Sequence[Span], topics: list[Topic]) -> list[Topic]:
    """The topic of the nearest section above each that has one. A binding one holds all the way down."""
    around: list[Topic] = []
    for span in spans:
        if span.parent is None:
            around.append("none")
        elif around[span.parent] == "binding" or topics[span.parent] == "none":
            around.append(around[span.parent])
        else:
            around.append(topics[span.parent])
    return around


def _topic(heading: str, *, describes: bool = False) -> Topic:
    words = Words(heading)
    rest = words.without("reference")
    if rest.has("binding") or (words.has("stress") and not (describes and words.has("reference"))):
        return "binding"
    lead = re.split(r"[(:：—]| - ", heading)[0]
    is_label = len(lead.split()) <= LONGEST_LABEL
    everyday, rules = rest.has("everyday"), rest.has("rules")
    if words.has("recipe") and (is_label or words.opens_with("recipe")):
        return "task"
    if is_label and words.has("task"):
        return "mixed" if everyday else "task"
    if is_label and Words(lead).has("examples"):
        return "mixed" if rules or Words(lead).has("everyday") else "examples"
    if re.search(_DATE, heading):
        return "mixed" if rules else "reference"
    if is_label and words.has("reference"):
        return "mixed" if everyday or rules else "reference"
    if is_label and lead.rstrip().lower().endswith(" system"):
        return "mixed" if everyday or rules else "subject"
    if everyday or rules:
        return "everyday"
    return "subject" if is_label and words.has("subject") and " not " not in words.spaced else "none"


def _by_itself(topic: Topic, around: Topic, signals: Signals, body: str, all_commands: int) -> Verdict:
    size, density = signals.size, signals.density
    describes = density < FEW_DIRECTIVES
    around = "reference" if around == "examples" else around
    if opens_with_pointer(body):
        return "keep", HAS_MOVED
    if topic == "binding" or (topic == "none" and around == "binding"):
        return "keep", IS_BINDING
    if signals.constant * CONSTANT_REACH > size and (topic == "none" or (topic == "subject" and not describes)):
        return "keep", "it speaks of every task or session"
    if topic == "everyday" and not (around == "reference" and describes and not signals.commands):
        return "keep", "its heading names rules or everyday work"
    if signals.pointers > 0.5 * size and topic != "task":
        return "keep", IS_AN_INDEX
    if topic == "examples" and density < MANY_DIRECTIVES and not signals.commands:
        return "move", "it holds examples"
    if around == "binding" or topic == "mixed":
        return _MIXED
    if signals.commands > max(1, all_commands / 2):
        return "review", "it holds the file's build and test commands"
    if topic == "task" or around == "task" or Words(body.lstrip()[:80]).opens_with("occasion"):
        return _TASK
    if density >= MANY_DIRECTIVES:
        return _MIXED if topic in ("reference", "examples") else _RULES
    if topic in ("reference", "examples"):
        return _REFERENCE
    if around == "everyday" or not describes:
        return _UNCLEAR
    if signals.drawn > 0.5 * size:
        return "move", "it is a directory tree or a diagram"
    return _REFERENCE if topic == "subject" or around == "reference" or signals.entries > 0.6 * size else _UNCLEAR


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
