"""Chooses the few orders that stay under a pointer, and writes them as one short list.

The pointer brings a section's orders back for its own task. So only those about a grave or an everyday act have to
stay. Other orders in capitals stay if they are few and short, and can be understood alone.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from promptlint.advice.passages.blocks import Block, blocks_of
from promptlint.advice.passages.conditions import copy_with_conditions
from promptlint.advice.passages.prohibitions import is_binding, staying
from promptlint.advice.passages.standing import (
    bans_a_grave_act,
    find_routines,
    is_a_standing_duty,
    list_sentences,
    reaches_other_tasks,
    speaks_of_harm,
)
from promptlint.advice.vocabulary import Words, keep_capitals
from promptlint.text.markdown import events

MOST_REMINDERS = 5
MOST_OPTIONAL = 3
LONGEST = 500  # characters in a reminder, with its conditions
LONGEST_OPTIONAL = 200
_NEEDS_MOVED_TEXT = r"(?i)\b(?:above|below|the following|this (?:section|file|pattern|step|was)|see step)\b"
_OPENING = r"(?m)^[ \t>]*(?:#{1,6}|[-*+]|\d+[.)])?[ \t]+|^>"
_SAYS_NOTHING = r"(?i)\W*(?:(?:key|important|critical|general|hard|security)\W*)?(?:rules?|notes?|guidelines)?\W*"
_LABEL = r"\*\*[^*.]+\*\*[:：]?"
_PLAIN_TAGS = frozenset({"", "Paragraph", "Heading", "List", "Item", "BlockQuote", "Strong", "Emphasis", "Link"})


class Reminders(NamedTuple):
    blocks: Sequence[Block] = ()
    text: str = ""  # after a blank line, with `\n` for line ends
    is_tidy: bool = True  # False for a copy of passages that no short list can hold


@lru_cache(maxsize=4096)  # a plan asks about each section three times
def write_reminders(text: str, *, is_whole_file: bool = False) -> Reminders:
    """A whole file has a subject of its own, and lesser orders would be all that is left of it."""
    emphatic = staying(text)
    shouted = [] if is_whole_file else [block for block in emphatic if _is_shouted(block)]
    grave = [block for block in emphatic if bans_a_grave_act(text, block)]
    may_have_duties = Words(text).has("routine") or find_routines(text) or reaches_other_tasks(text)
    firm = staying(text, is_a_standing_duty) if may_have_duties else emphatic
    needed = [block for block in firm if block in grave or is_a_standing_duty(block) or speaks_of_harm(block)]
    short = [block for block in shouted if len(block.words) <= LONGEST_OPTIONAL]
    with_short = sorted({*needed, *short}, key=lambda block: block.start) if len(short) <= MOST_OPTIONAL else needed
    choices = (_with_neighbours(text, with_short), _with_neighbours(text, needed), needed) if needed else ()
    for blocks in (*choices, _keep_those_that_fit(text, needed, grave), grave):
        if reminders := _as_list(text, blocks, MOST_REMINDERS, LONGEST):
            return reminders
    if grave:
        return Reminders(grave, copy_with_conditions(text, grave), is_tidy=False)
    return _as_list(text, shouted, MOST_OPTIONAL, LONGEST_OPTIONAL) or Reminders()


def leaves_routines(text: str) -> bool:
    """Whether a move would take along a duty for every commit or pull request."""
    return any(routine not in write_reminders(text).text for routine in find_routines(text))


def _keep_those_that_fit(text: str, needed: Sequence[Block], grave: Sequence[Block]) -> list[Block]:
    """One duty that makes no sense alone is no reason to drop the others."""
    candidates = needed if 1 < len(needed) <= 2 * MOST_REMINDERS else ()
    return [block for block in candidates if block in grave or _as_list(text, [block], 1, LONGEST)]


def _is_shouted(block: Block) -> bool:
    if block.tag == "Heading" and Words(block.words).opens_with("forbids"):
        return True
    capitals = keep_capitals(block.words)
    is_a_bare_duty = capitals.has("obliges") and len(list_sentences(block.words)) == 1
    return (capitals.has("shouts") or "STRICT" in block.words or is_a_bare_duty) and is_binding(block.words)


def _with_neighbours(text: str, kept: Sequence[Block]) -> list[Block]:
    """With the other orders in their lists, since half of a list of rules would pass for all of it."""
    lists = [(event.start, event.end) for event in events(text) if (event.type, event.tag) == ("Start", "List")]
    starts = [block.start for block in kept[:MOST_REMINDERS] if block.tag == "Item"]
    around = [(start, end) for start, end in lists if any(start <= at < end for at in starts)]
    others = [
        block
        for block in blocks_of(text)
        if block.tag == "Item" and any(start <= block.start < end for start, end in around)
        if _opens_with_order(block) and not any(block.start < one.end and one.start < block.end for one in kept)
    ]
    return sorted([*kept, *others], key=lambda block: block.start)


def _opens_with_order(block: Block) -> bool:
    return is_binding(" ".join(block.words.split()[:3]))


def _as_list(text: str, blocks: Sequence[Block], most: int, longest: int) -> Reminders | None:
    """Orders under the same conditions share them. A lone one with no heading or label stays as it is written."""
    if not blocks or len(blocks) > most:
        return None
    orders: dict[str, list[str]] = {}
    for block in blocks:
        parts = _split_copy(copy_with_conditions(text, [block]))
        if not parts or sum(map(len, parts)) > longest:
            return None
        own = len(_split_copy(text[block.start : block.end].lstrip()))
        if not own or re.search(_NEEDS_MOVED_TEXT, parts[-1]) or parts[-1].rstrip("*").endswith((":", "：")):
            return None
        shared = max(len(parts) - max(own - 1, 1), 0)  # a lead-in is the condition of its items
        orders.setdefault(_join_conditions(parts[:shared]), []).extend(parts[shared:])
    lines = [_write_item(condition, each) for condition, each in orders.items()]
    if sum(map(len, orders.values())) > 2 * most:
        return None
    copy = copy_with_conditions(text, blocks)
    has_headings = any(block.tag == "Heading" or re.fullmatch(_LABEL, block.words) for block in blocks_of(copy))
    return Reminders(blocks, copy if len(blocks) == 1 and not has_headings else "\n" + "".join(lines))


def _split_copy(copy: str) -> list[str]:
    """Each heading, paragraph and item as a line; nothing if there is code, a table, HTML or a footnote."""
    if "[^" in copy or any((event.tag or "") not in _PLAIN_TAGS or "Html" in event.type for event in events(copy)):
        return []
    blocks = blocks_of(copy)
    lines = []
    for block, end in zip(blocks, [*(block.start for block in blocks[1:]), len(copy)], strict=False):
        source = re.sub(r"(?m)^\s*([-*_=])(?: ?\1){2,}\s*$", "", copy[block.start : end])
        line = " ".join(re.sub(_OPENING, "", source).split())
        lines.append(re.sub(r"^\d+\.[\d.]* |[:：]$", "", line) + ":" if block.tag == "Heading" else line)
    return list(filter(None, lines))


def _join_conditions(conditions: Sequence[str]) -> str:
    """Join the headings and labels above a rule, as in "Freeze > Weekends:"."""
    plain = (re.sub(r"^\*\*([^*]+?)[:：]?\*\*[:：]?$", r"\1:", each) for each in conditions)
    said = [each for each in plain if not re.fullmatch(_SAYS_NOTHING, each)]
    return " ".join([*(re.sub("[:：]$", " >", each) for each in said[:-1]), *said[-1:]])


def _write_item(condition: str, orders: Sequence[str]) -> str:
    if condition and len(orders) > 1:
        return f"- {condition}\n" + "".join(f"  - {order}\n" for order in orders)
    return "".join(f"- {f'{condition} {order}'.strip()}\n" for order in orders)
