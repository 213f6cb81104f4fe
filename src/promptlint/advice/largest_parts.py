"""Says where the tokens are in a text that has to stay, so that its author knows what to shorten."""

from collections import Counter

from promptlint.advice.oversized import Oversized
from promptlint.advice.passages.blocks import blocks_of
from promptlint.text.markdown import events

MUCH = 0.4  # of the characters
LONG_PASSAGE = 0.1
_REMEDIES = {
    "CodeBlock": "code blocks: keep one short example of each kind",
    "Table": "tables: keep the rows that would be guessed wrongly, and drop the padding",
}


def name_largest_parts(found: Oversized) -> str:
    """A clause on what to cut first."""
    text = found.text
    sizes: Counter[str] = Counter()
    for event in events(text):
        if event.type == "Start" and event.tag in _REMEDIES:
            sizes[event.tag] += event.end - event.start
    for tag, size in sizes.most_common(1):
        if size >= MUCH * len(text):
            return f"{size / len(text):.0%} of it is {_REMEDIES[tag]}"
    passages = [block for block in blocks_of(text) if block.tag != "Heading"]
    longest = max(passages, key=lambda block: len(block.words), default=None)
    if longest and len(longest.words) >= LONG_PASSAGE * len(text):
        line = found.piece.line_of(found.piece.body.count("\n", 0, found.section.start + longest.start))
        return f"its longest passage is on line {line}: keep the instruction there, and drop the background"
    return "give a heading to each part that only some requests need, and it gets advice of its own"
