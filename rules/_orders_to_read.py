"""Finds the sentences that send the agent to a file, as opposed to those that only mention one."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from promptlint.advice.pointer import opens_with_pointer

from ._prose import split_into_blocks

_MAX_SENTENCE = 1000
_LONGEST_PATH = 300
_EXTENSION = r"\.(?:md|mdx|mdc|rst|adoc)(?![\w/-]|\.\w)"
_NOT_IN_PATH = r"[\s`'\"()\[\]|,;=：，。（）、「」]"
_FILE = "\ue000"  # stands for a path in a sentence
_VERB = (
    r"\b(?:read|re-read|see|consult|refer to|follow|load|review|check|study|look (?:at|in)|start (?:with|at|from)"
    r"|(?:documented|described|defined|explained|covered|detailed|outlined|found|lives?|are|is) (?:in|at))(?![\w-])"
)
_ORDER = rf"{_VERB}(?:\W+[\w'’/-]+){{0,7}}\W*{_FILE}"
_ORDER_OF_LIST = rf"{_VERB}[^.]{{0,60}}:$"
# The file is an example, may be absent, is gone or still to be made, or lies somewhere else.
_DOUBT = (
    r"\b(?:e\.g|eg|i\.e|such as|for (?:example|instance)|example:|like|say|sample|pattern:|memory|hypothetical"
    r"|exists?|existing|present|available|if any|optional\w*|missing|absent|not found|fall ?back|has|have one"
    r"|create\w*|generate\w*|writes?|written|writing to|save[ds]?|produce[ds]?|outputs?|install\w*|cop(?:y|ied)"
    r"|not|never|don't|no longer|removed|deleted|former\w*|previous\w*|renamed|planned|future|todo|tbd|will"
    r"|\w*ignored|untracked|local|private|locally|upstream|sibling|external|repos?|repository|branch|user's|their)\b"
)


class Order(NamedTuple):
    path: str  # as written
    offset: int  # in the text


def find_paths(text: str) -> set[str]:
    """The words of a text that end like the name of a document. This is much quicker than parsing it."""
    paths = set()
    for end in re.finditer(_EXTENSION, text):
        before = text[max(end.start() - _LONGEST_PATH, 0) : end.start()]
        word = re.split(_NOT_IN_PATH, before[::-1], maxsplit=1)[0][::-1]
        paths.add(re.sub(r"^\*\*(?=[\w.])", "", word) + end[0])
    return paths


def is_link_target(path: str, text: str) -> bool:
    return f"]({path}" in text or f"](mdc:{path}" in text  # Cursor writes links so


def find_orders(text: str, paths: Collection[str]) -> Iterator[Order]:
    """Find where the text tells its reader, with no sign of doubt, to read one of the paths."""
    lead = ""  # the sentence that introduces the current list
    for start, block, is_item in split_into_blocks(text):
        lead = lead if is_item else ""
        sentences = re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+", block) if find_paths(block) else []
        for sentence in sentences:
            named = find_paths(sentence[:_MAX_SENTENCE])
            for path in sorted(path for path in named if path in paths):
                is_ours = opens_with_pointer(_quote(sentence, named))
                if is_ours or _is_order(lead, sentence, path, named, is_link=is_link_target(path, text)):
                    yield Order(path, max(text.find(path, start), start))
        if not is_item and re.search(_ORDER_OF_LIST, block[-_MAX_SENTENCE:].lower()):
            lead = block[-_MAX_SENTENCE:].rpartition(". ")[2]


def _quote(sentence: str, paths: Collection[str]) -> str:
    """Put back the backticks around paths, which parsing took away."""
    for path in paths:
        sentence = sentence.replace(f" {path}", f" `{path}`")
    return sentence


def _is_order(lead: str, sentence: str, path: str, named: Collection[str], *, is_link: bool) -> bool:
    words = sentence[:_MAX_SENTENCE]
    for other in sorted(named, key=len, reverse=True):
        words = words.replace(other, _FILE if other == path else "file")
    words = words.lower()
    is_order = is_link or re.search(_ORDER, words) or lead
    is_quoted = words.partition(_FILE)[0].count('"') % 2 == 1  # a sample of what to write
    return bool(is_order) and _FILE in words and not is_quoted and not re.search(_DOUBT, f"{lead.lower()} {words}")
