"""Tells files that a clone lacks on purpose from those that are missing by mistake."""

import posixpath
import re
from functools import lru_cache

from promptlint.text.globs import IgnoreFile
from promptlint.tree.base import Tree, folders_down_to, inside, join

_LARGEST_READ = 2**20


def is_absent_on_purpose(tree: Tree, path: str) -> bool:
    """Whether each user makes or generates it, or it lies in a submodule that is not checked out."""
    if ".local." in path or find_missing_submodule(tree, list_submodules(tree), path):
        return True
    for folder in folders_down_to(posixpath.dirname(path)):
        if tree.is_file(ignore := join(folder, ".gitignore")):
            text, below = tree.excerpt(ignore, _LARGEST_READ)[0], path[len(folder) :].lstrip("/")
            if _ignores(text, below) or _ignores(text, f"{below}/"):
                return True
    return False


def find_missing_submodule(tree: Tree, folders: list[str], path: str) -> str | None:
    """The one of the submodules that a path leads into, if this clone lacks its files."""
    if not folders:
        return None
    destination = tree.destination(path)
    return next((folder for folder in folders if inside(destination, folder) and not tree.children(folder)), None)


def list_submodules(tree: Tree) -> list[str]:
    text = tree.excerpt(".gitmodules", _LARGEST_READ)[0] if tree.is_file(".gitmodules") else ""
    return [path.strip('"') for path in re.findall(r"(?m)^[ \t]*+path[ \t]*+=[ \t]*+(.*\S)", text)]


def _ignores(gitignore: str, path: str) -> bool:
    return bool(_ignore_file(gitignore).verdict(path))


@lru_cache(maxsize=16)
def _ignore_file(text: str) -> IgnoreFile:
    return IgnoreFile(text.removeprefix("\ufeff").splitlines())
