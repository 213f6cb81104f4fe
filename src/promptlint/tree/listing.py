"""Lists the files of a work tree that git does not ignore: through git, or without it by reading .gitignore files."""

import os
from collections.abc import Callable
from typing import NamedTuple

from promptlint.tree.git import Git, output


class Listing(NamedTuple):
    files: dict[str, str]  # path -> blob id, or "" when the file may differ from the index
    submodules: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # what the index holds as symlinks
    unstaged: tuple[str, ...] = ()  # changed, deleted or new


def start_git_listing(git: Git, *, untracked: bool) -> Callable[[], Listing]:
    """Start git, which works while we do, and return the function that waits for its answer."""
    others = git.start("ls-files", "-z", "--others", "--exclude-standard") if untracked else None
    staged = git.start("ls-files", "-z", "--stage", "-v")
    changed = git.start("diff-files", "-z", "--name-status", "--ignore-submodules=all", compares_files=True)

    def collect() -> Listing:
        index, changes, new = output(staged), output(changed).split("\0"), output(others) if others else ""
        # A row is "TAG MODE ID STAGE<tab>PATH". Tag H: git compares the file with the index.
        rows = index.split("\0")[:-1]
        tab = index.find("\t")
        files = {row[tab + 1 :]: row[9 : tab - 2] for row in rows}
        odd = [(row[0], row[2:8], row[tab + 1 :]) for row in rows if not row.startswith("H 100")]
        submodules = tuple(path for _, mode, path in odd if mode == "160000")
        for tag, _, path in odd:
            if tag != "H":
                files[path] = ""
        sparse = (path for tag, _, path in odd if tag in "Ss")
        gone = [*submodules, *(path for path in sparse if not os.path.lexists(os.path.join(git.root, path)))]
        unstaged = [*changes[1::2], *(path for path in new.split("\0") if path and not path.endswith("/"))]
        files.update(dict.fromkeys(unstaged, ""))
        gone += [path for status, path in zip(changes[::2], changes[1::2], strict=False) if status == "D"]
        for path in gone:
            files.pop(path, None)
        return Listing(files, submodules, tuple(path for _, mode, path in odd if mode == "120000"), tuple(unstaged))

    return collect


def walk_listing(root: str) -> Listing:
    from promptlint.text.globs import IgnoreFile

    files: dict[str, str] = {}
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
            path = folder + entry.name + "/" * is_folder
            verdicts = (ignore.verdict(path[len(base) :]) for base, ignore in ignores)
            if entry.name == ".git" or next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                files[path] = ""
    return Listing(files)
