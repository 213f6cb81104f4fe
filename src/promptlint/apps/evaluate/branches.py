"""Finds the conditions that a statement runs under."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from promptlint.apps.languages.forms import parts
from promptlint.apps.languages.source import Source


class Branch(NamedTuple):
    test: Node
    wanted: bool  # what the test must give
    start: int  # of the code that depends on it
    end: int

    def covers(self, offset: int) -> bool:
        return self.start <= offset < self.end


def find_branches(source: Source, node: Node) -> Iterator[Branch]:
    """Those of the `if` statements around a node, and of the earlier ones that return or go on to the next pass."""
    for outer, inner in pairwise(source.ancestors(node)):
        test = outer.child_by_field_name("condition") if outer.type in source.language.nodes.conditionals else None
        if test and inner != test:
            yield Branch(test, inner == outer.child_by_field_name("consequence"), inner.start_byte, inner.end_byte)
            earlier = (each for each in outer.children_by_field_name("alternative") if each.end_byte < inner.start_byte)
            tests = filter(None, (each.child_by_field_name("condition") for each in earlier))  # of each `elif`
            yield from (Branch(each, False, inner.start_byte, inner.end_byte) for each in tests)
        elif outer.type in source.language.nodes.blocks:
            yield from (branch for branch in _find_early_exits(source, outer) if branch.covers(inner.start_byte))


@lru_cache(maxsize=64)
def _find_early_exits(source: Source, block: Node) -> list[Branch]:
    found = []
    for statement in parts(block):
        test, body = map(statement.child_by_field_name, ("condition", "consequence"))
        if test and body and statement.type in source.language.nodes.conditionals:
            last = parts(body)[-1:] if body.type in source.language.nodes.blocks else [body]
            if last and last[0].type in source.language.nodes.skips:
                found.append(Branch(test, False, statement.end_byte, block.end_byte))
    return found
