"""What a run was asked to do, and the two things that it needs first: the cache and the files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from promptlint import cache
from promptlint.tree import WorkTree
from promptlint.tree.targets import locate


class Options(NamedTuple):
    """From the command line or the Python API. Paths are as the user typed them."""

    paths: Sequence[str] = ()
    agents: Sequence[str] = ()
    model: str | None = None
    tokenizer: str | None = None
    skip_ignored: bool = False
    config: str | None = None
    cache: bool = True
    touch: Sequence[str] = ()
    base: str | None = None
    apps: bool = True  # naming agents turns this off too


@contextmanager
def session(options: Options) -> Iterator[None]:
    """Keeps the cache open. Pieces are counted when first asked, so print a report within the session that made it."""
    with cache.opened(locate(options.paths).root, persist=options.cache):
        yield


def open_tree(options: Options) -> WorkTree:
    """Git starts to list the files at once, so call this before importing what reads them."""
    # pre-commit hides unstaged edits from a hook, but not untracked files, which are no part of the commit either.
    in_hook = os.environ.get("PRE_COMMIT") == "1" and options.skip_ignored
    has_base = options.base is not None
    root = locate(options.paths).root
    return WorkTree(root, skip_ignored=options.skip_ignored or has_base, skip_untracked=in_hook, compare=has_base)
