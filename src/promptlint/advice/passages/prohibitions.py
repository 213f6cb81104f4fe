"""Finds the prohibitions and duties in a section, and tells which are emphatic."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from promptlint.advice.passages.blocks import LONG_PARAGRAPH, Block, blocks_of, find_sentence_starts
from promptlint.advice.vocabulary import Words, keep_capitals

_DESCRIBES = r"(?<=, )never (?:[a-z]+[^e\W]ed|paid|shown|sent|kept|written)\b"  # as in "stored, never shown"
_QUOTATION = r'"[^"\n]{1,200}"|“[^“”\n]{1,200}”'
_AS_AN_ADJECTIVE = r"\bCRITICAL(?= ?[a-z\u2e80-\U0010ffff])"
STATES_A_FACT = r"\bnever [a-z-]+[a-rt-z]s\b"  # as in "it never restores them"
_CAPTION = r"(?i)\W*(?:don't|do not|never) do this\b.{0,80}"  # of an example
_IMPERATIVE = r"(?:never|always|do not|don.t)\b"
# The words that order only at the start of a clause, and "must", which does so outside a subordinate one.
_ORDER_WORD = (
    rf"(?i)(?P<order>(?:^\W*|[,:;.—–→-] +|\b(?:and|but|so|you|we|please|must|should|shall) ){_IMPERATIVE})"
    rf"|\b{_IMPERATIVE}|\b(?:that|which) must(?: not| never)?\b"
)
_BOLD = r"\*\*([^*\n]{1,200})\*\*"
_MARKER = r"[ \t]*(?:[-*+]|(\d+)[.)])[ \t]"


class Order(NamedTuple):
    start: int  # of its block
    sentence: str
    is_emphatic: bool


def staying(text: str, also: Callable[[Block], bool] = lambda _: False) -> list[Block]:
    """The emphatic prohibitions and duties, and the blocks that `also` picks. None lies inside another."""
    kept: list[Block] = []
    for block in blocks_of(text):
        if kept and block.start < kept[-1].end:
            continue
        if also(block):
            kept.append(block)
        elif _must_stay(block, text[block.start : block.end]):
            kept.append(_drop_explanation(block, text[block.start : block.end]))
    return kept


def list_orders(text: str) -> Iterator[Order]:
    """The first sentence of each block that forbids or obliges, as it is written."""
    for block in blocks_of(text):
        is_a_firm_row = block.tag == "TableRow" and _forbids_emphatically(block.words)
        if (block.tag in ("Paragraph", "Item") or is_a_firm_row) and is_binding(block.words):
            own = re.split(rf"\n(?:\s*\n|{_MARKER}|\s*```)", text[block.start : block.end])[0]
            sentences = re.split(r"(?<=[.!?。])\s", " ".join(re.sub(rf"^{_MARKER}", "", own).split()))
            sentence = next(filter(gives_an_order, sentences), "")
            if sentence and not re.fullmatch(_CAPTION, sentence) and not sentence.rstrip("* ").endswith(":"):
                yield Order(block.start, sentence, is_emphatic(sentence))


def is_emphatic(sentence: str) -> bool:
    return _forbids_emphatically(sentence) or _obliges_emphatically(sentence)


def is_binding(sentence: str) -> bool:
    """In "it is always set", "always" only describes."""
    words = Words(re.sub(r"(?<=[a-z] )always\b|(?i:always-|403 forbidden|don't hesitate)", "", sentence))
    return words.has("forbids") or words.has("obliges")


def gives_an_order(sentence: str) -> bool:
    """Unlike "The agent never dials out" or "for rolls that must be equal", which describe."""
    own = re.sub(rf"{_QUOTATION}|{STATES_A_FACT}|\([^()]*\)", " ", re.sub(r"`[^`]*`", "x", sentence))
    return is_binding(re.sub(_ORDER_WORD, lambda match: match[0] if match["order"] else " ", own.replace("*", "")))


def _must_stay(block: Block, source: str) -> bool:
    if block.tag == "Heading" and Words(block.words).opens_with("forbids"):
        return True
    words = re.sub(_DESCRIBES, "", block.words) if block.tag == "TableRow" else block.words
    if re.fullmatch(_CAPTION, words):
        return False
    if _forbids_emphatically(words):
        return True
    # A duty in a step, a table's row or a lead-in belongs to its procedure, unless it speaks of all work.
    marker = re.match(_MARKER, source)
    is_a_part = block.tag == "TableRow" or bool(marker and marker[1]) or words.rstrip("* ").endswith((":", "："))
    return _obliges_emphatically(words) and (not is_a_part or Words(words).has("constant"))


def _forbids_emphatically(words: str) -> bool:
    """In capitals or in bold, or with a strong word of a script that has no capitals."""
    own = re.sub(f"{_QUOTATION}|{_AS_AN_ADJECTIVE}|{STATES_A_FACT}", " ", words)
    bold = map(Words, re.findall(_BOLD, own))
    return keep_capitals(own).has("shouts") or any(part.has("shouts") and part.has("forbids") for part in bold)


def _obliges_emphatically(words: str) -> bool:
    """In capitals, or opening a phrase in bold. Where a script has no capitals, its word for "must" is no emphasis."""
    own = re.sub(_QUOTATION, " ", words)
    capitals = keep_capitals(re.sub(r"[\u2e80-\U0010ffff]+", " ", own))
    return capitals.has("obliges") or any(Words(part).opens_with("obliges") for part in re.findall(_BOLD, own))


def _drop_explanation(block: Block, source: str) -> Block:
    """End a long paragraph or item after its last emphatic sentence."""
    marker = re.match(_MARKER, source)
    offset = marker.end() if marker else 0
    paragraph = source[offset:]
    is_one_paragraph = block.tag in ("Paragraph", "Item") and not re.search(rf"\n(?:\s*\n|{_MARKER})", source.rstrip())
    if len(block.words) <= LONG_PARAGRAPH or not is_one_paragraph:
        return block
    starts = find_sentence_starts(paragraph)
    for start, end in reversed(list(zip([0, *starts], [*starts, len(paragraph)], strict=True))):
        if is_emphatic(paragraph[start:end]):
            is_only_a_warning = not is_binding(paragraph[start:end])  # "CRITICAL:" speaks for all that follows
            return block if is_only_a_warning else block._replace(end=block.start + offset + end)
    return block
