"""Reads from git which files each recent commit touched."""

from promptlint.model.history import History
from promptlint.tree.base import inside
from promptlint.tree.git import Git, GitError, read_output
from promptlint.tree.work import WorkTree

MAX_COMMITS = 200
MIN_COMMITS = 3  # fewer say nothing about the next one
MIN_COMMITS_IF_SHALLOW = 20  # a few commits out of many would be a poor sample


def read_history(disk: WorkTree, folder: str = "") -> History:
    """The recent commits that touched a folder or, if there are too few, its files."""
    if not disk.in_git:
        return _list_files(disk, folder, "this is not a git repository")
    try:
        is_shallow = disk.git.run("rev-parse", "--is-shallow-repository").strip() == "true"
        commits = _read_commits(disk.git, folder)
    except GitError as error:
        return _list_files(disk, folder, f"git cannot read the history: {error}")
    if is_shallow and len(commits) < MIN_COMMITS_IF_SHALLOW:
        return _list_files(disk, folder, "this is a shallow clone")
    if len(commits) < MIN_COMMITS:
        return _list_files(disk, folder, "there are too few commits")
    return History(commits, "commits")


def _read_commits(git: Git, folder: str) -> tuple[tuple[str, ...], ...]:
    """Merges are left out, as is a commit with no parent, which seems to touch every file.

    Unlike `git log`, these two commands read no settings that change their output or run a program.
    """
    paths = ("--", f":(literal){folder}") if folder else ("--",)
    selection = (f"--max-count={MAX_COMMITS}", "--min-parents=1", "--max-parents=1", "--ignore-missing", "HEAD")
    hashes = git.run("rev-list", *selection, *paths)
    diffs = git.start("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", *paths)
    known = set(hashes.split())
    commits: list[list[str]] = []
    for entry in read_output(diffs, hashes.encode()).split("\0")[:-1]:
        if entry in known:
            commits.append([])
        else:
            commits[-1].append(entry)
    return tuple(map(tuple, commits))


def _list_files(disk: WorkTree, folder: str, why: str) -> History:
    return History(tuple((path,) for path in disk.files if inside(path, folder)), "files", why)
