"""Reads the files of a merge base from git's objects, as changes to lay over the work tree.

Unchanged files are read from the work tree for both sides, so the cost depends only on the size of the change.
"""

import hashlib
import os
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import NamedTuple

from promptlint.errors import FileError, PromptlintError
from promptlint.tree.absent import is_checked_out
from promptlint.tree.base import join
from promptlint.tree.filters import MissingText, parse_lfs_pointer
from promptlint.tree.git import Git, GitError
from promptlint.tree.merging import Version, as_version, commits_being_merged, find_merged_files, merge_texts
from promptlint.tree.objects import LINK, SUBMODULE, Blob, Objects, Stored, parse_differences
from promptlint.tree.overlay import Change
from promptlint.tree.stored import MissingObject, Store, open_submodule
from promptlint.tree.work import WorkTree

_SHALLOW_CLONE_HELP = (
    "this clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give actions/checkout "
    "`fetch-depth: 2` with --base HEAD^1, or `fetch-depth: 0` with a branch"
)


class Revision(NamedTuple):
    commit: str  # empty before the first commit
    changes: dict[str, Change | None]  # what an Overlay needs to turn the work tree into the commit
    staged: set[str]  # the files and submodules that surely differ; another of the changes may only have been touched
    unknown_submodules: set[str]  # those that the commit has at a version which this clone lacks


class MissingFromBase(FileError):
    """This clone cannot give the text that a file had."""


@contextmanager
def merge_base(work: WorkTree, revision: str) -> Iterator[Revision]:
    """Find the merge base of HEAD and `revision`. Its files can be read within the `with` block."""
    if not work.in_git:
        raise PromptlintError(f"--base needs a git repository, and {work.root} is not in one")
    try:
        merging = commits_being_merged(work.git)
        commit = _find_merge_base(work.git, revision, merging)
        if not commit:
            everything = [*work.files, *work.index.submodules]
            yield Revision("", dict.fromkeys(everything), set(everything), set())
        else:
            # HEAD means "before my commit". A branch that HEAD happens to be at means "what the merge brings to it".
            merged = find_merged_files(work.git, merging) if revision in ("HEAD", "@") else {}
            yield _RevisionReader(work, commit, merged).revision()
    except GitError as error:
        raise PromptlintError(f"cannot read the base {revision!r}: {error}") from error


def _find_merge_base(git: Git, revision: str, merging: list[str]) -> str:
    """Return the merge base, or "" before the first commit. If there is none, raise an error that says what to do."""
    # During a merge the work tree already holds the other side's commits, which are no part of the change.
    with suppress(GitError):
        return git.run("merge-base", "--", revision, "HEAD", *merging).strip()
    shallow = git.run("rev-parse", "--is-shallow-repository").strip() == "true"
    if _is_commit(git, revision):
        remedy = _SHALLOW_CLONE_HELP if shallow else "name the branch that this one started from"
        raise PromptlintError(f"the base {revision!r} shares no history with HEAD; {remedy}")
    if revision == "HEAD":
        return ""
    if _is_commit(git, f"origin/{revision}"):
        remedy = f"did you mean 'origin/{revision}'?"
    else:
        remedy = "check the name, or get the branch with `git fetch origin BRANCH:refs/remotes/origin/BRANCH`"
    if shallow:
        remedy = f"{_SHALLOW_CLONE_HELP}; else {remedy}"
    raise PromptlintError(f"cannot find the base {revision!r}; {remedy}")


def _is_commit(git: Git, revision: str) -> bool:
    with suppress(GitError):
        return bool(git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"))
    return False


class _RevisionReader:
    """Compares one repository's work tree with a commit. Each checked-out submodule gets a reader of its own."""

    def __init__(self, work: WorkTree, commit: str, merged: dict[str, Version | None], folder: str = "") -> None:
        """`folder`: where this repository lies in the outermost one, if it is a submodule."""
        self._work = work
        self._commit = commit
        self._folder = folder
        unstaged = work.listing.unstaged
        staged = self._diff_index("--cached")
        # Without --cached git takes a second look at every file on the disk.
        changed = self._diff_index() if unstaged else staged
        # The commit's version of each path that may differ; None where the commit has no such file.
        self._old: dict[str, Version | None] = dict.fromkeys(unstaged)
        self._old.update(changed)
        self._old.update(merged)
        self._store = Store(work.git, commit, list(self._old))
        self._added_by_suffix = {posixpath.splitext(path)[1]: path for path, old in self._old.items() if old is None}
        self._found = Revision(commit, {}, {join(folder, path) for path in staged}, set())

    def revision(self) -> Revision:
        work = self._work
        moved = {}
        for path, old in self._old.items():
            if old and old.stored.mode == SUBMODULE:
                moved[path] = old.stored.id
            else:
                self._found.changes[join(self._folder, path)] = old and self._build_change(path, old)
        for path, commit in moved.items():
            self._compare_submodule(path, commit)
        for path, commit in work.index.submodules.items():
            # A submodule may have uncommitted edits. Under a hook, they are not part of the commit.
            may_differ = path not in self._old and work.has_listed(path) and not work.skip_untracked
            if may_differ and is_checked_out(work.root, path):
                self._compare_submodule(path, commit)
        return self._found

    def _diff_index(self, *options: str) -> dict[str, Version | None]:
        command = ("diff-index", "-z", "--ignore-submodules=dirty", *options, self._commit, "--")
        rows = parse_differences(self._work.git.run(*command, compares_files=True))
        return {row.old_path: as_version(row.old) for row in rows}

    def _compare_submodule(self, path: str, old_commit: str) -> None:
        work, folder = self._work, join(self._folder, path)
        try:
            if path in work.index.submodules and is_checked_out(work.root, path):
                inner = WorkTree(
                    os.path.join(work.root, path),
                    skip_untracked=work.skip_untracked,
                    compare=True,
                    outer_root=work.git.outer_root,
                )
                found = _RevisionReader(inner, old_commit, {}, folder).revision()
            else:
                found = self._compare_stored_submodule(path, old_commit)
        except GitError:
            if path in self._old:
                self._found.unknown_submodules.add(folder)
            return
        self._found.changes.update(found.changes)
        self._found.staged.update(found.staged)
        self._found.unknown_submodules.update(found.unknown_submodules)

    def _compare_stored_submodule(self, path: str, old_commit: str) -> Revision:
        """The files of a submodule that was removed, or is not checked out."""
        git = open_submodule(self._work.git, path, self._commit)
        if git is None:
            raise GitError(f"the submodule {path} was never cloned")
        old = Objects(git).files_of(old_commit)
        new_commit = self._work.index.submodules.get(path)
        new = Objects(git).files_of(new_commit) if new_commit else {}
        store = Store(git, old_commit, list(old))
        found = Revision(old_commit, {}, set(), set())
        for name in old.keys() | new.keys():
            place, stored = join(self._folder, path, name), old.get(name)
            if stored == new.get(name):
                continue
            found.staged.add(place)
            if stored is None:
                found.changes[place] = None
            elif stored.mode == SUBMODULE:
                found.unknown_submodules.add(place)
            else:
                read = partial(store.text, name, stored)
                found.changes[place] = _build_lazy_change(place, read, is_link=stored.mode == LINK, in_submodule=True)
        return found

    def _build_change(self, path: str, old: Version) -> Change:
        work = self._work
        is_link = old.stored.mode == LINK
        if is_link and self._has_symlinks_off():
            is_link = work.is_link(path) or not work.is_file(path)  # it is checked out as a plain file
        read = partial(self._read, path, old)
        return _build_lazy_change(join(self._folder, path), read, is_link=is_link, in_submodule=bool(self._folder))

    def _has_symlinks_off(self) -> bool:
        setting = self._work.git.config.get("core.symlinks")
        return setting is not None and setting.value == "false"

    def _read(self, path: str, old: Version) -> Blob:
        """Read a file's old version as git would check it out, with the edits of a merge in progress."""
        content, size = self._read_stored(path, old.stored)
        if size > len(content):
            return Blob(content, size)
        for ancestor, theirs in old.merges:
            common = self._read_stored(path, ancestor).content if ancestor else b""
            content = merge_texts(self._work.git, content, common, self._read_stored(path, theirs).content)
        # A file that is gone may have been renamed, so a new one of its type shows what git would have checked out.
        sample = path if path in self._work.files else self._added_by_suffix.get(posixpath.splitext(path)[1])
        if sample and b"\r" not in content and self._git_converts_to_crlf(sample):
            content = content.replace(b"\n", b"\r\n")
        return Blob(content, len(content))

    def _read_stored(self, path: str, stored: Stored) -> Blob:
        try:
            return self._store.text(path, stored)
        except MissingObject as error:
            if self._folder or path in self._work.index.sparse:
                raise
            remedy = f"get it with `git diff --stat {self._commit}`"
            raise GitError(f"this clone lacks its {path}, as a partial one does; {remedy}") from error
        except MissingText:
            if unchanged := self._read_lfs_text_from_disk(path, stored):
                return unchanged
            raise

    def _read_lfs_text_from_disk(self, path: str, stored: Stored) -> Blob | None:
        """Return the file on disk if the stored file is an LFS pointer to exactly that text."""
        blob = self._store.objects.read(stored.id)
        pointer = parse_lfs_pointer(blob.content) if blob else None
        if pointer is None:
            return None
        with suppress(PromptlintError):
            content = self._work.read(path)
            if hashlib.sha256(content).hexdigest() == pointer.sha256:
                return Blob(content, len(content))
        return None

    def _git_converts_to_crlf(self, path: str) -> bool:
        with suppress(PromptlintError):
            if b"\r\n" in self._work.read(path) and "\n" not in path:
                staged = self._store.objects.read(f":0:{path}")
                return staged is None or not (b"\r\n" in staged.content or parse_lfs_pointer(staged.content))
        return False


def _build_lazy_change(path: str, read: Callable[[], Blob], *, is_link: bool, in_submodule: bool) -> Change:
    @cache
    def blob() -> Blob:
        try:
            return read()
        except MissingText as missing:
            raise MissingFromBase(path, f"cannot read {path}: {missing}") from missing

    return Change(lambda: blob().content, is_link, lambda: blob().size, in_submodule)
