"""Turns the PATH arguments into a root, start folders and files."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.errors import PromptlintError
from promptlint.tree.work import find_root


class Targets(NamedTuple):
    root: str  # absolute
    cwd: str  # absolute; what the user's paths are relative to
    starts: tuple[str, ...]  # at least one
    files: tuple[str, ...]  # findings are limited to these, unless there are none

    def path_to(self, folder: str) -> str:
        """A folder as the user would type it. From outside the repository it starts at the root, to stay portable."""
        origin = self.cwd if contains(self.root, self.cwd) else self.root
        path = os.path.relpath(os.path.join(self.root, folder), origin)
        return os.path.join(os.curdir, path) if path.startswith("-") else path


def locate(paths: Sequence[str], cwd: str) -> Targets:
    """Find the repository that the paths are in, the folders to start from and the files to report on."""
    folders, files = _split_folders_and_files(paths or ["."], cwd)
    root = _find_common_root(folders, files, cwd)
    if folders:
        if not all(any(contains(folder, file) for folder in folders) for file in files):
            raise PromptlintError("name either folders or files, not both")
        starts, files = folders, []
    else:
        starts = [cwd if contains(root, cwd) else root]
    return Targets(
        root,
        cwd,
        tuple(dict.fromkeys(relative(start, root, cwd) for start in starts)),
        tuple(relative(file, root, cwd) for file in files),
    )


def relative(path: str, root: str, cwd: str) -> str:
    """Convert a path on disk to a path of the tree. Its last part may be a link, or not exist."""
    absolute = _resolve_parent(os.path.join(cwd, path))
    if not contains(root, absolute):
        raise PromptlintError(f"{path} is outside the repository")
    return absolute[len(root) :].strip(os.sep).replace(os.sep, "/")


def contains(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def _split_folders_and_files(paths: Sequence[str], cwd: str) -> tuple[list[str], list[str]]:
    """Split the paths into absolute folders and files. A link to a file is not followed: it could leave the root."""
    folders, files = [], []
    for path in paths:
        absolute = os.path.join(cwd, path)
        if not path or not os.path.lexists(absolute):
            raise PromptlintError(f"{path}: no such file or folder")
        if os.path.isdir(absolute):
            folders.append(os.path.realpath(absolute))
        else:
            files.append(_resolve_parent(absolute))
    return folders, files


def _find_common_root(folders: list[str], files: list[str], cwd: str) -> str:
    """The git top level or, outside git, a folder that holds all the paths."""
    places = [*folders, *map(os.path.dirname, files)]
    roots = set(map(find_root, places))
    if len(roots) > 1:
        raise PromptlintError("the paths are in different repositories; check each on its own")
    if root := roots.pop():
        return root
    if not folders and all(contains(cwd, place) for place in places):
        return cwd
    return os.path.commonpath(places)


def _resolve_parent(path: str) -> str:
    folder, name = os.path.split(os.path.normpath(path))
    return os.path.join(os.path.realpath(folder), name)
