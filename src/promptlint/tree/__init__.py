"""Read-only files of a work tree, a git revision or a planned change, behind one interface."""

from promptlint.tree.base import (
    MAX_FILE_BYTES,
    LinkProblem,
    Tree,
    folders_down_to,
    inside,
    is_vendored_or_fixture,
    join,
)
from promptlint.tree.work import WorkTree, find_root

__all__ = [
    "MAX_FILE_BYTES",
    "LinkProblem",
    "Tree",
    "WorkTree",
    "find_root",
    "folders_down_to",
    "inside",
    "is_vendored_or_fixture",
    "join",
]
