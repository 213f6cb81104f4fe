"""Tells from a heading what kind of section it opens."""

import re
from collections.abc import Sequence
from typing import Literal

from promptlint.advice.vocabulary import Words
from promptlint.text.outline import Span

# Most are kinds of word, which data/words.toml explains.
Topic = Literal["binding", "everyday", "task", "reference", "examples", "subject", "mixed", "none"]

LONGEST_LABEL = 7  # words; a longer heading is a sentence, in which a noun says little
_DATE = r"\b20\d\d-\d\d-\d\d\b"  # marks an entry of a log


def topic_of(heading: str, *, describes: bool = False) -> Topic:
    """`describes` tells that the text below the heading holds no directive."""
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


def surroundings(spans: Sequence[Span], topics: list[Topic]) -> list[Topic]:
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
