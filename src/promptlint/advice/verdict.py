"""Judges each section from its heading, its text, and the sections above and below it.

Advice to move a rule that must stay is the worst error, so every doubt ends in `review`.
"""

import posixpath
import re
from collections.abc import Sequence
from typing import Literal

from promptlint.advice.signals import Signals, signals_of
from promptlint.advice.words import Words
from promptlint.model import Advice
from promptlint.text.outline import Span

Verdict = tuple[Advice, str]
Topic = Literal["binding", "everyday", "rules", "task", "reference", "mixed", "none"]

# Directives per 1,000 characters, above which a section reads as rules.
FEW_DIRECTIVES = 1.5
MANY_DIRECTIVES = 4
_MAIN_FILE = r"(?i)(?:claude|agents?|gemini|context|copilot-instructions)(?:\.\w+)?\.md|\.\w+rules"
_TASK: Verdict = ("move", "it serves one task")
_REFERENCE: Verdict = ("move", "it is reference material")
_MIXED: Verdict = ("review", "it mixes standing rules with other material")
_UNCLEAR: Verdict = ("review", "nothing in it says when it is needed")


def verdicts(text: str, spans: Sequence[Span], path: str) -> list[Verdict]:
    children: list[list[int]] = [[] for _ in spans]
    for index, span in enumerate(spans):
        if span.parent is not None:
            children[span.parent].append(index)
    own = [text[span.start : spans[below[0]].start if below else span.end] for span, below in zip(spans, children)]
    name = posixpath.basename(path)
    is_main = bool(re.fullmatch(_MAIN_FILE, name))
    titles = {index for index, span in enumerate(spans) if span.parent is None and _is_title(span, spans, text)}
    topics = [_topic(span.heading) for span in spans]
    above: list[Topic] = []
    for index, span in enumerate(spans):
        if index in titles:
            named = topics[index] if topics[index] != "none" else _topic(name.partition(".")[0])
            topics[index] = "none" if is_main else named
        inherited = "none" if span.parent is None else above[span.parent]
        around = "none" if span.parent is None else topics[span.parent]
        above.append(inherited if inherited == "binding" or around == "none" else around)

    signals = [signals_of(_below_heading(part, span)) for part, span in zip(own, spans, strict=True)]
    found = [_UNCLEAR] * len(spans)
    for index in reversed(range(len(spans))):
        for child in children[index]:
            signals[index] = signals[index].plus(signals[child])
        opening = Words(_below_heading(own[index], spans[index]).lstrip()[:80])
        verdict = _by_itself(topics[index], above[index], signals[index], opening)
        parts = [(found[child], topics[child], signals[child].size) for child in children[index]]
        found[index] = _with_parts(verdict, topics[index], parts, signals[index].size)
        if is_main and index in titles and found[index][0] == "move":
            found[index] = ("review", "it is the whole of the agent's instructions")
    return found


def _is_title(span: Span, spans: Sequence[Span], text: str) -> bool:
    return len(spans) == 1 or span.end - span.start > 0.9 * len(text)


def _below_heading(text: str, span: Span) -> str:
    return text.lstrip().partition("\n")[2] if span.level else text


def _topic(heading: str) -> Topic:
    words = Words(heading)
    if words.without("reference").has("binding"):
        return "binding"
    if words.has("recipe"):
        return "task"
    everyday, rules = words.has("everyday"), words.has("rules")
    if words.has("task"):
        return "mixed" if everyday else "task"
    if words.has("reference"):
        return "mixed" if everyday or rules else "reference"
    return "everyday" if everyday else "rules" if rules else "none"


def _by_itself(topic: Topic, above: Topic, signals: Signals, opening: Words) -> Verdict:
    size = max(signals.size, 1)
    density = 1000 * signals.directives / size
    if topic == "binding" or (topic == "none" and above == "binding"):
        return "keep", "it holds standing rules"
    if signals.constant and topic not in ("task", "reference"):
        return "keep", "it says that it applies to every task"
    if topic in ("everyday", "rules"):
        return "keep", "most tasks need it"
    if signals.pointers > 0.5 * size and topic != "task":
        return "keep", "it is an index of material that loads on demand"
    if above == "binding" or topic == "mixed":
        return _MIXED
    if topic == "task":
        return _TASK
    if signals.commands > 1:
        return ("review", "it holds build or test commands")
    if topic == "reference":
        return _REFERENCE if density < MANY_DIRECTIVES else _MIXED
    if above == "task" or opening.opens_with("occasion"):
        return _TASK
    if density >= MANY_DIRECTIVES:
        return "review", "it reads as rules, and names no occasion for them"
    if above in ("everyday", "rules") or density >= FEW_DIRECTIVES:
        return _UNCLEAR
    if signals.drawn > 0.5 * size:
        return "move", "it is a directory tree or a diagram"
    return _REFERENCE if above == "reference" or signals.entries > 0.6 * size else _UNCLEAR


def _with_parts(verdict: Verdict, topic: Topic, parts: list[tuple[Verdict, Topic, int]], size: int) -> Verdict:
    """A mixed section is judged by its subsections."""
    binding = sum(part_size for _, part_topic, part_size in parts if part_topic == "binding")
    staying = sum(part_size for part, _, part_size in parts if part[0] == "keep")
    moving = sum(part_size for part, _, part_size in parts if part[0] == "move")
    if verdict[0] == "move":
        return _MIXED if topic != "task" and (binding or staying > 0.2 * size) else verdict
    if verdict[0] == "review" and topic == "none":
        if moving > 0.7 * size and not staying:
            return max((part_size, part) for part, _, part_size in parts if part[0] == "move")[1]
        if staying > 0.7 * size:
            return "keep", "most of it is standing rules"
    return verdict
