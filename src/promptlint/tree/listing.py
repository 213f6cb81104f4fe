"""Lists the files of a work tree that git does not ignore: through git, or without it by reading .gitignore files."""

import os
from collections.abc import Callable, Collection
from typing import NamedTuple

from promptlint.tree.git import Git, output


class Listing(NamedTuple):
    files: Collection[str]
    submodules: tuple[str, ...] = ()
    unstaged: tuple[str, ...] = ()  # changed, deleted or new; known only if the listing was asked to compare


def start_git_listing(git: Git, *, untracked: bool, compare: bool) -> Callable[[], Listing]:
    """Start git, which works while we do, and return the function that waits for its answer.

    To `compare` the files with the index is costly in a fresh clone, where git reads them all again.
    """
    others = git.start("ls-files", "-z", "--others", "--exclude-standard") if untracked else None
    staged = git.start("ls-files", "-z", "--stage", "-t")
    if compare:
        changed = git.start("diff-files", "-z", "--name-status", "--ignore-submodules=all", compares_files=True)
    else:
        changed = git.start("ls-files", "-z", "--deleted")

    def collect() -> Listing:
        # A row is "TAG MODE ID STAGE<tab>PATH". Tag S: outside a sparse checkout.
        index = output(staged)
        rows, start = index.split("\0")[:-1], index.find("\t") + 1
        files = dict.fromkeys([row[start:] for row in rows])
        odd = [row for row in rows if not row.startswith("H 100")]
        submodules = tuple(row[start:] for row in odd if row[2:8] == "160000")
        sparse = [row[start:] for row in odd if row[0] == "S"]
        fields = output(changed).split("\0")[:-1]
        changes = dict(zip(fields[1::2], fields[::2], strict=True)) if compare else dict.fromkeys(fields, "D")
        new = [path for path in output(others).split("\0") if path and not path.endswith("/")] if others else []
        files.update(dict.fromkeys(new))
        gone = [path for path, status in changes.items() if status == "D"]
        for path in (*submodules, *gone, *(path for path in sparse if not os.path.lexists(f"{git.root}/{path}"))):
            files.pop(path, None)
        return Listing(files.keys(), submodules, (*changes, *new))

    return collect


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
