"""Gives the answer of the last run again, when nothing that it looked at has changed."""

import os
from collections.abc import Callable
from typing import NamedTuple

from promptlint import cache
from promptlint.options import Options
from promptlint.targets import locate
from promptlint.tree import WorkTree


class Answer(NamedTuple):
    printed: str
    fails: bool
    is_repeatable: bool = True  # False when a plugin, which may look anywhere, had a say


def answered(tree: WorkTree, options: Options, question: object, compute: Callable[[], Answer]) -> Answer:
    """`question` holds whatever decides the answer, besides the options and the tree."""
    if not options.cache or options.base is not None or options.config or options.tokenizer == "api":
        return compute()
    key = cache.digest("answer", question, options, locate(options.paths), os.getcwd(), os.environ.get("PRE_COMMIT"))
    if last := cache.recall(key):
        paths, state, printed, fails = last
        if tree.state_of(paths) == state:
            return Answer(printed, fails)
    answer = compute()
    if answer.is_repeatable and (state := tree.state_of(paths := tree.looked_at())):
        cache.keep(key, [paths, state, answer.printed, answer.fails])
    return answer
