"""Finds the prohibitions in a section. The emphatic ones stay behind when it moves."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from promptlint.advice.blocks import Block, blocks_of
from promptlint.advice.conditions import copy_with_conditions
from promptlint.advice.vocabulary import Words, is_shouted

QUOTE_CHARACTERS = 160
_DESCRIBES = r"(?<=, )never (?:[a-z]+[^e\W]ed|paid|shown|sent|kept|written)\b"  # as in "stored, never shown"


def staying(text: str, also: Callable[[Block], bool] = lambda _: False) -> list[Block]:
    """The emphatic prohibitions, and the blocks that `also` picks. None lies inside another."""
    kept: list[Block] = []
    for block in blocks_of(text):
        if (not kept or block.start >= kept[-1].end) and (_is_emphatic(block) or also(block)):
            kept.append(block)
    return kept


def _is_emphatic(block: Block) -> bool:
    if block.tag == "Heading" and Words(block.words).opens_with("forbids"):
        return True
    return is_shouted(re.sub(_DESCRIBES, "", block.words) if block.tag == "TableRow" else block.words)


@lru_cache(maxsize=256)
def emphatic_text(text: str) -> str:
    return copy_with_conditions(text, staying(text))


def other_prohibitions(text: str) -> Iterator[tuple[int, str]]:
    """The sentences that forbid something and do not stay, each with the offset of its block."""
    kept = staying(text)[::-1]
    for block in blocks_of(text):
        while kept and kept[-1].end <= block.start:
            kept.pop()
        if Words(block.words).has("forbids") and not (kept and kept[-1].start <= block.start):
            raw = " ".join(text[block.start : min(block.end, block.start + 4 * len(block.words) + 200)].split())
            sentences = (part for part in re.split(r"(?<=[.!?。])\s| [-*] ", raw) if Words(part).has("forbids"))
            sentence = next(sentences, raw).removeprefix("- ")
            yield block.start, sentence if len(sentence) <= QUOTE_CHARACTERS else sentence[:QUOTE_CHARACTERS] + "..."
