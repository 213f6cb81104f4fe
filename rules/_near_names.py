"""Finds the file or folder that a misspelt or slightly renamed one stands for."""

lazy from difflib import get_close_matches

from promptlint.tree import Tree, folders_down_to, join

_LIKENESS = 0.85  # "apii" is like "api", but "app" is not
_MAX_NAMES = 1000  # a folder with more is not searched


def find_missing_part(tree: Tree, path: str) -> str:
    """The path up to its first name that is missing; empty if all of it is there."""
    return next((part for part in folders_down_to(path) if tree.real(part) is None), "")


def correct_spelling(tree: Tree, folder: str, path: str) -> str:
    """The path or glob, with its first name that is missing below `folder` replaced by the only one like it."""
    names = path.split("/")
    for at, name in enumerate(names):
        if tree.real(join(folder, name)) is None:
            there = tree.children(folder)
            alike = get_close_matches(name, there, cutoff=_LIKENESS) if len(there) <= _MAX_NAMES else []
            if len(alike) == 1 and "*" not in name and alike[0] != f".{name}":  # .agents is no slip for agents
                names[at] = alike[0]
            break
        folder = join(folder, name)
    return "/".join(names)
