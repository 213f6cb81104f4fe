"""The files on disk."""

import os
import stat
import time
from bisect import bisect_left
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property

from promptlint.errors import PromptlintError
from promptlint.tree.base import Entry, Tree, inside, join
from promptlint.tree.git import Git, GitError
from promptlint.tree.listing import Listing, start_git_listing, walk_listing

# Two writes this close together may get the same time: on most file systems, and on those that count in seconds.
FINE_TICK_NS = 50 * 10**6
COARSE_TICK_NS = 2 * 10**9


def find_root(folder: str) -> str | None:
    """The git top level above a real, absolute folder."""
    while not _is_top_level(folder):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def _is_top_level(folder: str) -> bool:
    dot_git = os.path.join(folder, ".git")
    return os.path.isfile(dot_git) or os.path.isfile(os.path.join(dot_git, "HEAD"))


class WorkTree(Tree):
    def __init__(
        self, root: str, *, skip_ignored: bool = False, skip_untracked: bool = False, compare: bool = False
    ) -> None:
        super().__init__(root, in_git=_is_top_level(root))
        self.git = Git(root, is_current=self.in_git and find_root(os.getcwd()) == root)
        self._listed_only = skip_ignored or skip_untracked
        self._entries: dict[str, Mapping[str, Entry]] = {}
        self._stamps: dict[str, str] = {}
        self._collect = None
        if self.in_git:
            with suppress(GitError):
                self._collect = start_git_listing(self.git, untracked=not skip_untracked, compare=compare)

    @cached_property
    def listing(self) -> Listing:
        if self._collect:
            with suppress(GitError):  # such as a checkout that belongs to another user, in a container
                return self._collect()
        return walk_listing(self.root)

    @property
    def files(self) -> Collection[str]:
        return self.listing.files

    def is_ignored(self, path: str) -> bool:
        return path not in self.files and not self._in_submodule(path)

    def stamp(self, path: str) -> str:
        if path not in self._stamps:
            self._stamps[path] = _signature(f"{self.root}/{path}") or super().stamp(path)
        return self._stamps[path]

    def entries(self, folder: str) -> Mapping[str, Entry]:
        if folder not in self._entries:
            try:
                found = sorted((entry.name, _kind(entry)) for entry in os.scandir(os.path.join(self.root, folder)))
            except OSError as error:
                raise _unreadable(folder or ".", error) from error
            self._entries[folder] = {
                name: kind for name, kind in found if kind and name != ".git" and self._shows(join(folder, name), kind)
            }
        return self._entries[folder]

    def content(self, path: str, limit: int | None = None) -> bytes:
        absolute = os.path.join(self.root, path)
        try:
            if self.is_link(path):
                return os.readlink(os.fsencode(absolute))
            with open(absolute, "rb", buffering=0) as file:
                return file.read(limit or -1)
        except OSError as error:
            raise _unreadable(path, error) from error

    def content_size(self, path: str) -> int:
        try:
            return os.lstat(os.path.join(self.root, path)).st_size
        except OSError as error:
            raise _unreadable(path, error) from error

    def _shows(self, path: str, kind: Entry) -> bool:
        if not self._listed_only or not self.is_ignored(path):
            return True
        if kind != "folder":
            return False
        after = bisect_left(self._sorted_paths, path + "/")
        return after < len(self._sorted_paths) and inside(self._sorted_paths[after], path)

    def _in_submodule(self, path: str) -> bool:
        return any(inside(path, submodule) for submodule in self.listing.submodules)

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted([*self.files, *self.listing.submodules])


def _signature(path: str) -> str | None:
    """What the file system says of a plain file, unless it is so new that another write could get the same time."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    changed = max(status.st_ctime_ns, status.st_mtime_ns)
    tick = FINE_TICK_NS if changed % 10**9 else COARSE_TICK_NS
    if time.time_ns() - changed < tick or not stat.S_ISREG(status.st_mode):
        return None
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def _kind(entry: os.DirEntry[str]) -> Entry | None:
    """None for pipes and devices, which could block a read for ever."""
    if entry.is_symlink():
        return "link"
    return "file" if entry.is_file() else "folder" if entry.is_dir() else None


def _unreadable(path: str, error: OSError) -> PromptlintError:
    return PromptlintError(f"cannot read {path}: {error.strerror}")
