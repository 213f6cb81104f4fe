"""The files of a merge base, straight from git's objects: the work tree, overlaid with what differs.

What does not differ is read from the disk on both sides, so the cost follows the size of the change, and a sparse
checkout or a submodule cannot look like one.
"""

import os
import posixpath
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from subprocess import Popen
from typing import NamedTuple

from promptlint.errors import PromptlintError
from promptlint.tree.base import HEAD_BYTES, MAX_FILE_BYTES
from promptlint.tree.git import Git, GitError
from promptlint.tree.overlay import Change
from promptlint.tree.work import WorkTree

_ABSENT, _LINK, _SUBMODULE = "000000", "120000", "160000"
_DEEPEN = (
    "this clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give actions/checkout "
    "`fetch-depth: 2` with --base HEAD^1, or `fetch-depth: 0` with a branch"
)


class Revision(NamedTuple):
    commit: str  # empty before the first commit
    changes: dict[str, Change | None]  # what an Overlay needs to turn the work tree into the commit
    submodules: list[str]  # those that the commit has at another version


@contextmanager
def merge_base(work: WorkTree, revision: str) -> Iterator[Revision]:
    """Where the history of HEAD left that of `revision`. Its files can be read within the block."""
    if not work.in_git:
        raise PromptlintError(f"--base needs a git repository, and {work.root} is not in one")
    try:
        commit = _fork_point(work.git, revision)
        if not commit:
            yield Revision("", dict.fromkeys([*work.files, *work.listing.submodules]), [])
            return
        with ExitStack() as cleanup:
            yield _Reader(work, commit, cleanup).revision()
    except GitError as error:
        raise PromptlintError(f"cannot read the base {revision!r}: {error}") from error


def _fork_point(git: Git, revision: str) -> str:
    # During a merge the work tree already holds the other side's commits, which are no part of the change.
    for heads in (("HEAD", "MERGE_HEAD"), ("HEAD",)):
        with suppress(GitError):
            return git.run("merge-base", "--", revision, *heads).strip()
    shallow = git.run("rev-parse", "--is-shallow-repository").strip() == "true"
    if _is_commit(git, revision):
        cause = f"the base {revision!r} shares no history with HEAD"
        raise PromptlintError(f"{cause}; {_DEEPEN if shallow else 'name the branch that this one started from'}")
    if revision == "HEAD":
        return ""
    if _is_commit(git, f"origin/{revision}"):
        remedy = f"did you mean 'origin/{revision}'?"
    else:
        remedy = "check the name, or get the branch with `git fetch origin BRANCH:refs/remotes/origin/BRANCH`"
    if shallow:
        remedy = f"{_DEEPEN}; else {remedy}"
    raise PromptlintError(f"cannot find the base {revision!r}; {remedy}")


def _is_commit(git: Git, revision: str) -> bool:
    with suppress(GitError):
        return bool(git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"))
    return False


class _Reader:
    def __init__(self, work: WorkTree, commit: str, cleanup: ExitStack) -> None:
        self._work = work
        self._commit = commit
        self._cleanup = cleanup
        self._blobs: dict[str, tuple[int, bytes]] = {}
        self._added: dict[str, str] = {}  # extension -> a file that the commit lacks

    def revision(self) -> Revision:
        work, commit, unstaged = self._work, self._commit, set(self._work.listing.unstaged)
        against = () if unstaged else ("--cached",)  # spares a second look at every file on the disk
        command = ("diff-index", "-z", "--ignore-submodules=dirty", *against, commit, "--")
        fields = work.git.run(*command, compares_files=True).split("\0")
        found = Revision(commit, dict.fromkeys(unstaged.difference(work.listing.submodules)), [])
        # A row is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then the path.
        for row, path in zip(fields[::2], fields[1::2], strict=False):
            mode, new_mode, blob, _, status = row[1:].split()
            if mode == _SUBMODULE:
                found.submodules.append(path)
            elif path not in work.files and path not in unstaged and status != "D" and new_mode != _SUBMODULE:
                continue  # outside a sparse checkout
            elif mode == _ABSENT:
                found.changes[path] = None
            else:
                # With core.symlinks off, a link is checked out as a plain file.
                is_link = mode == _LINK and (new_mode != _LINK or work.is_link(path))
                content, size = partial(self._content, path, blob), partial(self._size, path, blob)
                found.changes[path] = Change(content, is_link, size)
        self._added = {posixpath.splitext(path)[1]: path for path, old in found.changes.items() if old is None}
        return found

    def _size(self, path: str, blob: str) -> int:
        content = self._content(path, blob)
        return max(len(content), self._blobs[blob][0])

    def _content(self, path: str, blob: str) -> bytes:
        if blob not in self._blobs:
            found = self._object(blob)
            if found is None:
                raise GitError(
                    f"this clone lacks its {path}, as a partial one does; get it with `git diff --stat {self._commit}`"
                )
            self._blobs[blob] = found
        content = self._blobs[blob][1]
        # A file that is gone may have been renamed, so a new one of its type shows what git would have checked out.
        twin = path if path in self._work.files else self._added.get(posixpath.splitext(path)[1])
        if twin and b"\r" not in content and self._git_converts_to_crlf(twin):
            return content.replace(b"\n", b"\r\n")
        return content

    def _git_converts_to_crlf(self, path: str) -> bool:
        with suppress(PromptlintError):
            if b"\r\n" in self._work.read(path) and "\n" not in path:
                staged = self._object(f":0:{path}")
                return staged is None or b"\r\n" not in staged[1]
        return False

    def _object(self, name: str) -> tuple[int, bytes] | None:
        """The size and the content; of a file that is too large to count, only the start."""
        questions, answers = self._process.stdin, self._process.stdout
        assert questions is not None
        assert answers is not None
        os.write(questions.fileno(), os.fsencode(name) + b"\n")
        last_word = answers.readline().rpartition(b" ")[2].strip()
        if not last_word.isdigit():
            return None
        size = int(last_word)
        if size <= MAX_FILE_BYTES:
            return size, answers.read(size + 1)[:size]
        head = answers.read(HEAD_BYTES)
        self._process.kill()
        del self._process
        return size, head

    @cached_property
    def _process(self) -> Popen[bytes]:
        return self._cleanup.enter_context(self._work.git.start("cat-file", "--batch"))
