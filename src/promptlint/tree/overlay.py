"""A tree with some files changed, without touching the disk."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

from promptlint.tree.base import Entry, Tree, folders_down_to, join


class Change(NamedTuple):
    """The new state of a file. The content of a link is its target."""

    content: Callable[[], bytes]
    is_link: bool = False
    size: Callable[[], int] | None = None  # where that is cheaper to learn than the content
    in_submodule: bool = False  # so it is neither listed nor ignored


def written(content: bytes, *, is_link: bool = False) -> Change:
    """Make a Change from content that is already in memory."""
    return Change(lambda: content, is_link)


class Overlay(Tree):
    def __init__(self, below: Tree, changes: Mapping[str, Change | None]) -> None:
        """`changes` is keyed by real path; None removes the file."""
        super().__init__(below.root, in_git=below.in_git)
        self._below = below
        self._changes = changes
        self._entries: dict[str, Mapping[str, Entry]] = {}
        self._changed_names: dict[str, set[str]] = {}
        for path in changes:
            for folder, name in zip(folders_down_to(path), path.split("/"), strict=False):
                self._changed_names.setdefault(folder, set()).add(name)

    @cached_property
    def files(self) -> Collection[str]:
        listed = self._below.files
        if all(change and path in listed for path, change in self._changes.items()):
            return listed
        files = dict.fromkeys(listed)
        for path, change in self._changes.items():
            if change is None:
                files.pop(path, None)
            elif not change.in_submodule and not self._is_ignored_file_below(path):
                files[path] = None
        return files

    def derive[T](self, compute: Callable[..., T], *arguments: Hashable) -> T:
        # The tree below outlives this one, and would keep every overlay that is part of a key.
        if self.files is self._below.files and self not in arguments:
            return self._below.derive(compute, *arguments)
        return super().derive(compute, *arguments)

    def is_ignored(self, path: str) -> bool:
        change = self._changes.get(path)
        if change and change.in_submodule:
            return False
        return path not in self.files and self._below.is_ignored(path)

    def why_missing(self, path: str) -> str:
        return "" if path in self._changes else self._below.why_missing(path)

    def stamp(self, path: str) -> str:
        return super().stamp(path) if path in self._changes else self._below.stamp(path)

    def entries(self, folder: str) -> Mapping[str, Entry]:
        if folder not in self._changed_names:
            return self._below.entries(folder)
        if folder not in self._entries:
            self._entries[folder] = self._list_changed_folder(folder)
        return self._entries[folder]

    def _list_changed_folder(self, folder: str) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        if self._below.real(folder) == folder:
            entries.update(self._below.children(folder))
        for name in self._changed_names[folder]:
            path = join(folder, name)
            change = self._changes.get(path)
            if change:
                entries[name] = "link" if change.is_link else "file"
            elif path in self._changed_names and self.entries(path):
                entries[name] = "folder"
            else:
                entries.pop(name, None)
        return dict(sorted(entries.items()))

    def content(self, path: str, limit: int | None = None) -> bytes:
        change = self._changes.get(path)
        return change.content()[:limit] if change else self._below.content(path, limit)

    def content_size(self, path: str) -> int:
        change = self._changes.get(path)
        if not change:
            return self._below.content_size(path)
        return change.size() if change.size else len(change.content())

    def _is_ignored_file_below(self, path: str) -> bool:
        return self._below.is_ignored(path) and self._below.real(path) == path and self._below.is_file(path)
