"""The files on disk."""

import os
import stat
import time
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from promptlint.cache import digest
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
        self._statuses: dict[str, os.stat_result | None] = {}  # each from before the path was first read
        self._looked_at: dict[str, None] = {}
        self._opened_at = time.time_ns()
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
        status = self._look_at(path)
        signature = self._signature(status) if status and stat.S_ISREG(status.st_mode) else ""
        return signature or super().stamp(path)

    def looked_at(self) -> list[str]:
        """The files and folders on which the answers so far depend, besides the listing."""
        return list(self._looked_at)

    def state_of(self, paths: Iterable[str]) -> str | None:
        """Changes whenever one of the paths or the listing does; None while one is too new to tell."""
        signatures = [self._signature(status) if (status := self._status(path)) else "absent" for path in paths]
        if "" in signatures:
            return None
        return digest("\0".join(signatures), "\0".join(self.files), self.listing.submodules)

    def entries(self, folder: str) -> Mapping[str, Entry]:
        if folder not in self._entries:
            self._look_at(folder)
            try:
                found = sorted((entry.name, _kind(entry)) for entry in os.scandir(os.path.join(self.root, folder)))
            except OSError as error:
                raise _unreadable(folder or ".", error) from error
            self._entries[folder] = {
                name: kind for name, kind in found if kind and name != ".git" and self._shows(join(folder, name), kind)
            }
        return self._entries[folder]

    def entry(self, folder: str, name: str) -> Entry | None:
        status = self._statuses[path] if (path := join(folder, name)) in self._looked_at else None
        is_known_file = status is not None and stat.S_ISREG(status.st_mode)
        return "file" if is_known_file else super().entry(folder, name)  # spares listing its folder

    def content(self, path: str, limit: int | None = None) -> bytes:
        self._look_at(path)
        absolute = os.path.join(self.root, path)
        try:
            if self.is_link(path):
                return os.readlink(os.fsencode(absolute))
            with open(absolute, "rb", buffering=0) as file:
                return file.read(limit or -1)
        except OSError as error:
            raise _unreadable(path, error) from error

    def content_size(self, path: str) -> int:
        if status := self._look_at(path):
            return status.st_size
        raise PromptlintError(f"cannot read {path}: it is gone, or its folder may not be entered")

    def _look_at(self, path: str) -> os.stat_result | None:
        self._looked_at[path] = None
        return self._status(path)

    def _status(self, path: str) -> os.stat_result | None:
        if path not in self._statuses:
            try:
                self._statuses[path] = os.lstat(f"{self.root}/{path}")
            except OSError:
                self._statuses[path] = None
        return self._statuses[path]

    def _signature(self, status: os.stat_result) -> str:
        """Empty for what is so new that another write could get the same time."""
        changed = max(status.st_ctime_ns, status.st_mtime_ns)
        if self._opened_at - changed < (FINE_TICK_NS if changed % 10**9 else COARSE_TICK_NS):
            return ""
        return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"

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


def _kind(entry: os.DirEntry[str]) -> Entry | None:
    """None for pipes and devices, which could block a read for ever."""
    if entry.is_symlink():
        return "link"
    if entry.is_file():
        return "file"
    return "folder" if entry.is_dir() else None


def _unreadable(path: str, error: OSError) -> PromptlintError:
    return PromptlintError(f"cannot read {path}: {error.strerror}")
