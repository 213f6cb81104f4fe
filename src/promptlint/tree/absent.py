"""The tracked files that are not on disk: outside a sparse checkout, or in a submodule that is not checked out."""

import os
from contextlib import suppress
from functools import cached_property

from promptlint.tree.base import Entry, folders_down_to, join
from promptlint.tree.filters import MissingText
from promptlint.tree.git import Git, GitError
from promptlint.tree.listing import GitIndex
from promptlint.tree.objects import LINK, SUBMODULE, Blob, Objects, Stored
from promptlint.tree.stored import Store, open_submodule


class AbsentFiles:
    """Lists and reads those files from git's objects. A submodule is listed only when something looks into it."""

    def __init__(self, git: Git, index: GitIndex) -> None:
        self._git = git
        self._index = index
        self._files: dict[str, tuple[Store, str, Stored]] = {}  # with the path that each has in its own repository
        self._folders: dict[str, dict[str, Entry]] = {}
        self._unopened = {folder for folder in index.submodules if not is_checked_out(git.root, folder)}
        self._add("", git, "HEAD", index.sparse)
        for folder in self._unopened:
            self._add_name(folder, "folder")

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def has_folder(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        return self._folders.get(parent, {}).get(name) == "folder"

    def entries(self, folder: str) -> dict[str, Entry]:
        if folder in self._unopened:
            self._unopened.remove(folder)
            with suppress(GitError):  # the folder stays empty
                if git := open_submodule(self._git, folder):
                    commit = self._index.submodules[folder]
                    self._add(folder, git, commit, Objects(git).files_of(commit))
        return self._folders.get(folder, {})

    def stamp(self, path: str) -> str:
        return "missing" if self._is_unfetched(path) else self._files[path][2].id

    def read(self, path: str) -> Blob:
        """Read a file from git's objects. Raises MissingText if this clone lacks it."""
        if self._is_unfetched(path):
            raise MissingText("it is outside the sparse checkout, and this partial clone has not fetched it")
        store, own_path, stored = self._files[path]
        return store.text(own_path, stored)

    def _is_unfetched(self, path: str) -> bool:
        return path in self._index.sparse and self._index.sparse[path].id not in self._fetched

    @cached_property
    def _fetched(self) -> set[str]:
        return Objects(self._git).present(stored.id for stored in self._index.sparse.values())

    def _add(self, folder: str, git: Git, commit: str, files: dict[str, Stored]) -> None:
        store = Store(git, commit, list(files))
        for own_path, stored in files.items():
            path = join(folder, own_path)
            if stored.mode == SUBMODULE:
                self._add_name(path, "folder")
            else:
                self._files[path] = (store, own_path, stored)
                can_follow = stored.mode == LINK and not self._is_unfetched(path)
                self._add_name(path, "link" if can_follow else "file")

    def _add_name(self, path: str, kind: Entry) -> None:
        """Enter a path in its folder's entries, and each folder above it in its parent's."""
        for folder, name in zip(folders_down_to(path), path.split("/"), strict=False):
            self._folders.setdefault(folder, {})[name] = kind if join(folder, name) == path else "folder"


def is_checked_out(root: str, submodule: str) -> bool:
    return os.path.lexists(os.path.join(root, submodule, ".git"))
