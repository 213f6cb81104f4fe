"""Turns the PATH arguments into a root, start folders and files."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.errors import PromptlintError
from promptlint.tree import find_root


class Targets(NamedTuple):
    root: str  # absolute
    starts: tuple[str, ...]  # at least one
    files: tuple[str, ...]  # findings are limited to these, unless there are none


def locate(paths: Sequence[str]) -> Targets:
    here = os.getcwd()
    places = [_place(path) for path in paths or ["."]]
    folders = [place for place, is_folder in places if is_folder]
    files = [place for place, is_folder in places if not is_folder]
    homes = [*folders, *map(os.path.dirname, files)]
    roots = set(map(find_root, homes))
    if len(roots) > 1:
        raise PromptlintError("the paths are in different repositories; check each on its own")
    root = roots.pop()
    if root is None:
        below_here = not folders and all(contains(here, home) for home in homes)
        root = here if below_here else os.path.commonpath(homes)
    starts = folders or [here if contains(root, here) else root]
    limited_to = [] if folders and all(any(contains(f, file) for f in folders) for file in files) else files
    if folders and limited_to:
        raise PromptlintError("name either folders or files, not both")
    return Targets(
        root,
        tuple(dict.fromkeys(relative(start, root) for start in starts)),
        tuple(relative(file, root) for file in limited_to),
    )


def relative(path: str, root: str) -> str:
    """A path on disk as the tree names it. Its last part may be a link, or not exist."""
    absolute = _in_its_real_folder(path)
    if not contains(root, absolute):
        raise PromptlintError(f"{path} is outside the repository")
    return absolute[len(root) :].strip(os.sep).replace(os.sep, "/")


def _place(path: str) -> tuple[str, bool]:
    """The real place of a folder; of a file, only its folder's, since a link must not lead us out of the root."""
    if os.path.isdir(path):
        return os.path.realpath(path), True
    if not os.path.lexists(path):
        raise PromptlintError(f"{path}: no such file or folder")
    return _in_its_real_folder(path), False


def _in_its_real_folder(path: str) -> str:
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def contains(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)
