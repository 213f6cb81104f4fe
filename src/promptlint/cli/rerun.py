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
    if not options.cache or options.config or options.tokenizer == "api":
        return compute()
    key = cache.digest("answer", question, options, locate(options.paths), os.getcwd(), os.environ.get("PRE_COMMIT"))
    base = _state_of_base(tree, options.base)
    if last := cache.recall(key):
        paths, state, printed, fails = last
        if [base, tree.state_of(paths)] == state:
            return Answer(printed, fails)
    answer = compute()
    if answer.is_repeatable and (state := tree.state_of(paths := tree.looked_at())):
        cache.keep(key, [paths, [base, state], answer.printed, answer.fails])
    return answer


def _state_of_base(tree: WorkTree, revision: str | None) -> str:
    if revision is None:
        return ""
    from promptlint.tree.revision import merge_base

    with merge_base(tree, revision) as found:
        return cache.digest(found.commit, sorted(found.changes), found.submodules)
