"""Has git search the files on disk, in the background."""

from collections.abc import Sequence
from functools import cached_property

from promptlint.tree.git import Git, GitError, read_output

# No setting of the repository may change what is read or printed, or name a program to run.
# --untracked also keeps git from reading the index's copy of a file that is marked as unchanged.
_OPTIONS = (
    *("--files-without-match", "-z", "--text", "--untracked", "--perl-regexp"),
    *("--no-textconv", "--no-recurse-submodules", "--no-color", "--full-name"),
)
# The bytes of these files are not their text: UTF-16, git-crypt's and the pointers of Git LFS.
_NOT_PLAIN = r"|\x00|oid sha256:"


class Grep:
    def __init__(self, git: Git, pattern: str, pathspecs: Sequence[str]) -> None:
        self._process = git.start("grep", *_OPTIONS, "-e", pattern + _NOT_PLAIN, "--", *pathspecs, prints_much=True)

    @cached_property
    def without_match(self) -> frozenset[str]:
        """The files that git has read to their end with no match. None if it fails, as it does without PCRE."""
        try:
            return frozenset(read_output(self._process).split("\0"))
        except GitError:
            return frozenset()
