"""Asks git and the disk what may be written in this checkout."""

import os
from weakref import WeakKeyDictionary

from promptlint.text.globs import IgnoreFile
from promptlint.tree import WorkTree, folders_down_to
from promptlint.tree.git import GitError
from promptlint.writing import why_unwritable

# A run asks about the same folders again and again. The answers go with their tree, of which a server opens many.
_ANSWERS: WeakKeyDictionary[WorkTree, dict[tuple[str, ...], str | None]] = WeakKeyDictionary()


def why_not_replaceable(disk: WorkTree, path: str) -> str:
    """Why a file of the tree must stay as it is, as words that follow its name; empty if it may be replaced."""
    return "is not checked out" if disk.is_absent(path) else why_unwritable(os.path.join(disk.root, path))


def would_be_ignored(disk: WorkTree, path: str) -> bool:
    """Whether git would ignore a new file. One in a submodule is no part of this repository either."""
    if disk.submodule_of(path):
        return True
    return _ask(disk, "check-ignore", "--quiet", "--", f"./{path}") is not None


def is_outside_sparse_checkout(disk: WorkTree, path: str) -> bool:
    """`git add` passes over such a file, so a commit would hold the pointer without the text."""
    if _ask(disk, "config", "--bool", "core.sparseCheckout") != "true\n":
        return False
    # `git sparse-checkout check-rules` would say, but needs git 2.41.
    file = os.path.join(disk.root, (_ask(disk, "rev-parse", "--git-path", "info/sparse-checkout") or "").strip())
    if not os.path.isfile(file):
        return False
    with open(file, encoding="utf-8", errors="replace") as opened:
        patterns = IgnoreFile(opened.read().splitlines())
    nearest_first = [path, *(f"{folder}/" for folder in reversed(folders_down_to(path)[1:-1]))]
    verdicts = (patterns.verdict(place) for place in nearest_first)
    return not next((verdict for verdict in verdicts if verdict is not None), False)


def tracked_names(disk: WorkTree, folder: str) -> set[str]:
    """The names that git has in a folder, whether or not they are on disk."""
    paths = (_ask(disk, "ls-files", "-z", "--", f":(icase,literal){folder}/") or "").split("\0")[:-1]
    return {path.split("/")[folder.count("/") + 1] for path in paths if path.count("/") > folder.count("/")}


def _ask(disk: WorkTree, *arguments: str) -> str | None:
    """None when git fails, which is how it says no."""
    answers = _ANSWERS.setdefault(disk, {})
    if arguments not in answers:
        try:
            answers[arguments] = disk.git.run(*arguments) if disk.in_git else None
        except GitError:
            answers[arguments] = None
    return answers[arguments]
