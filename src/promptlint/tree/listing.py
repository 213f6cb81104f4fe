"""Lists the files of a work tree that git does not ignore: through git, or without it by reading .gitignore files."""

import os
from collections.abc import Collection
from typing import NamedTuple

from promptlint.tree.git import Git, output
from promptlint.tree.objects import SUBMODULE, Stored


class Index(NamedTuple):
    files: list[str]
    submodules: dict[str, str]  # folder -> commit
    sparse: dict[str, Stored]  # the files that a sparse checkout leaves off the disk


class Listing(NamedTuple):
    files: Collection[str]
    unstaged: tuple[str, ...] = ()  # changed, deleted or new; known only if the listing was asked to compare


class GitListing:
    def __init__(self, git: Git, *, untracked: bool, compare: bool) -> None:
        """Starts git, which works while we do.

        To `compare` the files with the index is costly in a fresh clone, where git reads them all again.
        """
        self._root = git.root
        self._compare = compare
        self._staged = git.start("ls-files", "-z", "--stage", "-t")
        self._others = git.start("ls-files", "-z", "--others", "--exclude-standard") if untracked else None
        if compare:
            command = ("diff-files", "-z", "--name-status", "--ignore-submodules=all")
            self._changed = git.start(*command, compares_files=True)
        else:
            self._changed = git.start("ls-files", "-z", "--deleted")

    def read_index(self) -> Index:
        # A row is "TAG MODE ID STAGE<tab>PATH". Tag S: outside a sparse checkout.
        printed = output(self._staged)
        rows, start = printed.split("\0")[:-1], printed.find("\t") + 1
        index = Index([row[start:] for row in rows], {}, {})
        for row in [row for row in rows if not row.startswith("H 100")]:
            tag, mode, name, _ = row[:start].split()
            path = row[start:]
            if mode == SUBMODULE:
                index.submodules[path] = name
            elif tag == "S" and not os.path.lexists(f"{self._root}/{path}"):
                index.sparse[path] = Stored(mode, name)
        return index

    def read_listing(self, index: Index) -> Listing:
        fields = output(self._changed).split("\0")[:-1]
        changes = dict(zip(fields[1::2], fields[::2], strict=True)) if self._compare else dict.fromkeys(fields, "D")
        others = output(self._others).split("\0") if self._others else []
        new = [path for path in others if path and not path.endswith("/")]
        files = dict.fromkeys([*index.files, *new])
        gone = [path for path, status in changes.items() if status == "D" and path not in index.sparse]
        for path in (*index.submodules, *gone):
            files.pop(path, None)
        return Listing(files.keys(), (*changes, *new))


def walk_listing(root: str) -> Listing:
    from promptlint.text.globs import IgnoreFile

    files: dict[str, None] = {}
    pending: list[tuple[str, tuple[tuple[str, IgnoreFile], ...]]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = sorted(os.scandir(os.path.join(root, folder)), key=lambda entry: entry.name)
            for entry in entries:
                if entry.name == ".gitignore" and entry.is_file(follow_symlinks=False):
                    with open(entry.path, encoding="utf-8-sig", errors="replace") as file:
                        ignores = ((folder, IgnoreFile(file.read().splitlines())), *ignores)
        except OSError:
            continue  # as git does; a folder that an agent reads is opened again, and fails loudly then
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = f"{folder}{entry.name}/" if is_folder else folder + entry.name
            verdicts = (ignore.verdict(path[len(base) :]) for base, ignore in ignores)
            if entry.name == ".git" or next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                files[path] = None
    return Listing(files.keys())
