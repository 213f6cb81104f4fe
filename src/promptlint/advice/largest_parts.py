"""Says where the tokens are in a text that has to stay, so that its author knows what to shorten."""

import re
from collections import Counter

from promptlint.advice.oversized import Oversized
from promptlint.advice.passages.blocks import Block, blocks_of
from promptlint.text.markdown import events

MUCH = 0.4  # of the characters
LONG_PASSAGE = 0.1
MAX_NAMED = 3
QUOTED = 40  # characters
_SPECIAL_CASE = r"\b(?:When|Whenever|Before|After) \w+ing\b|`[\w.@-]{1,99}/[\w./*-]{0,200}`"
_REMEDIES = {
    "CodeBlock": "code blocks: keep one short example of each kind",
    "Table": "tables: keep the rows that would be guessed wrongly, and drop the padding",
}


def name_largest_parts(found: Oversized) -> str:
    """A clause on what to cut first."""
    if cut := find_cut(found):
        return cut
    passages = _list_passages(found)
    longest = max(passages, key=lambda block: len(block.words), default=None)
    if longest and len(longest.words) >= LONG_PASSAGE * len(found.text):
        line = _line_of(found, longest)
        return f"its longest passage is on line {line}: keep the instruction there, and drop the background"
    return "give a heading to each part that only some requests need, and it gets advice of its own"


def find_cut(found: Oversized) -> str:
    """A clause that names a large share of the text that can go; empty if there is none."""
    return name_bulky_blocks(found.text) or _name_special_cases(found)


def name_bulky_blocks(text: str) -> str:
    """A clause on the code blocks or tables that fill a text; empty if none do."""
    sizes: Counter[str] = Counter()
    for event in events(text):
        if event.type == "Start" and event.tag in _REMEDIES:
            sizes[event.tag] += event.end - event.start
    for tag, size in sizes.most_common(1):
        if size >= MUCH * len(text):
            return f"{size / len(text):.0%} of it is {_REMEDIES[tag]}"
    return ""


def quote_opening(text: str) -> str:
    """The start of a text's first line, in quotes."""
    line = text.strip().partition("\n")[0].replace("*", "").strip("#-: \r")
    return f'"{line}"' if len(line) <= QUOTED else f'"{line[:QUOTED].rstrip()}..."'


def _name_special_cases(found: Oversized) -> str:
    """Passages that say when they apply, or that name a path, can load on demand once they have a heading."""
    if found.piece.kind == "system_prompt":
        return ""  # an app's cases are its task
    text = found.text
    special = [block for block in _list_passages(found) if re.search(_SPECIAL_CASE, text[block.start : block.end])]
    share = sum(len(block.words) for block in special) / len(text)
    if len(special) < MAX_NAMED or share < MUCH:
        return ""
    longest = sorted(special, key=lambda block: -len(block.words))[:MAX_NAMED]
    named = ", ".join(
        f"{quote_opening(text[block.start : block.end])} (line {_line_of(found, block)})" for block in longest
    )
    return (
        f"{share:.0%} of it is {len(special)} passages that name an occasion or a path, such as {named}: "
        "group them under a heading for each subject, and `promptlint extract` can move those"
    )


def _list_passages(found: Oversized) -> list[Block]:
    return [block for block in blocks_of(found.text) if block.tag != "Heading"]


def _line_of(found: Oversized, block: Block) -> int:
    return found.piece.line_of(found.piece.body.count("\n", 0, found.section.start + block.start))
