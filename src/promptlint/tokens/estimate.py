"""Estimates token counts from tables that need almost no parsing. tools/fit_estimate.py writes them.

Each piece of the text is priced by the first of these that knows it:

1. a small set of the commonest pieces that are one token, which is there for speed;
2. a hash table of the real costs of many more;
3. weights for its runs of one, two and four characters.

All sums are of whole numbers, so every machine gives the same answer.
"""

import json
import os
import sys
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

from promptlint.tokens.pieces import split

DATA = os.path.join(os.path.dirname(__file__), "data")

# A piece's entry is the top half of its CRC, xor its cost. For any other piece that decodes to a cost out of range.
ENTRIES = 2**18
SECOND_CHOICE = ENTRIES - 5  # a prime; it gives a piece another entry to try
MAX_COST = 15
MAX_LENGTH = 80

SLOTS = 2**16  # for each length of run; a weight is one byte
STEPS = {1: 32, 2: 64, 4: 128}  # by length of run: how many steps of a weight make a token
ZERO = 128  # the byte that stands for no weight
GAP = "\uffff" * 3  # between pieces, so that no run reaches from one into the next
_MIXERS = (1, 12_347, 9_461, 15_271)  # they hash a run, and are small enough for the sum to fit 32 bits
_BATCH = 500  # pieces; larger batches fall out of the processor's cache


class Tables(NamedTuple):
    ones: frozenset[str]  # common pieces that are one token
    entries: Sequence[int]  # the hash table of costs
    weights: list[bytes]  # one table for each length of run


def estimate(text: str, family: str) -> float:
    """Estimate the tokens of a text for a family of tokenizers."""
    ones, entries, weights = _load_tables(family)
    pieces = split(text, family)
    others = list(filterfalse(ones.__contains__, pieces))
    known = len(pieces) - len(others)
    rare = []
    for piece in others:
        hashed = crc32(piece.encode())
        cost = entries[hashed % ENTRIES] ^ hashed >> 16
        if cost > MAX_COST:
            cost = entries[hashed % SECOND_CHOICE] ^ hashed >> 16
        if cost <= MAX_COST and len(piece) <= MAX_LENGTH:
            known += cost
        else:
            rare.append(piece)
    guessed = sum(_estimate_rare_pieces(rare[at : at + _BATCH], weights) for at in range(0, len(rare), _BATCH))
    return known + max(guessed, len(rare))


def _estimate_rare_pieces(pieces: list[str], weights: list[bytes]) -> float:
    """Add up the weights of every run of one, two and four characters."""
    total = 0.0
    for runs, table, steps in zip(slots(pieces), weights, STEPS.values(), strict=True):
        weight = sum(itemgetter(*runs)(table)) - ZERO * len(runs)
        total += weight / steps  # a power of two, so the float is exact
    return total


def slots(pieces: list[str]) -> Iterator[Sequence[int]]:
    """Hash the runs of characters in the pieces to their slots in the weight tables.

    Yields one sequence for each length of run. It has a slot for each UTF-16 unit of each piece and the gap after it.
    """
    units = GAP.join(["", *pieces, ""]).encode("utf-16-le")
    lanes = bytearray(2 * len(units))
    lanes[0::4], lanes[1::4] = units[0::2], units[1::2]
    # With the text as one integer of 32 bits for each unit, a shift and a sum hash all its runs at once.
    text, hashed = int.from_bytes(lanes, "little"), 0
    for back, mixer in enumerate(_MIXERS):
        hashed += text * mixer << 32 * back
        if back + 1 in STEPS:
            yield _unpack_uint16(hashed.to_bytes(len(lanes) + 4 * back, "little"))[2 * len(GAP) : len(units) : 2]


@cache
def _load_tables(family: str) -> Tables:
    with open(os.path.join(DATA, f"{family}.estimate.json"), "rb") as file:
        ones = frozenset(json.load(file))
    with open(os.path.join(DATA, f"{family}.estimate.bin"), "rb") as file:
        return Tables(ones, _unpack_uint16(file.read(2 * ENTRIES)), [file.read(SLOTS) for _ in STEPS])


def _unpack_uint16(little_endian: bytes) -> Sequence[int]:
    numbers = array("H", little_endian)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
