"""Turns what a git filter stored, such as an LFS pointer, back into text.

A filter is a command, and a repository that came as an archive brings its own .git/config. So a command runs only if
the user's global or system config defines it, or it is a known offline decoder. LFS is read from its store instead,
since its filter would download.
"""

import os
import re
import shlex
import subprocess
from typing import NamedTuple

from promptlint.tree.base import MAX_FILE_BYTES
from promptlint.tree.git import Git, GitError, find_program

LFS_POINTER_BYTES = range(120, 140)  # the sizes of a pointer with no extensions
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,19})\s*"
)
_GIT_CRYPT_HEADER = b"\0GITCRYPT\0"
_OFFLINE_DECODER = re.compile(
    r"git-crypt smudge(?: --key-name=[\w-]+)?|(?:gzip|gunzip|bzip2|xz|zstd|base64)(?: -[cdnq]+| --decode)*|cat"
)
_SHELL_SYNTAX = re.compile(r"[|&;<>$`\n]")
_TIMEOUT_SECONDS = 30


class MissingText(Exception):
    """The text of a file cannot be had from this clone. The message says why, as a clause."""


class LfsPointer(NamedTuple):
    sha256: str
    size: int


def lfs_pointer(content: bytes) -> LfsPointer | None:
    found = _LFS_POINTER.fullmatch(content)
    return LfsPointer(found[1].decode(), int(found[2])) if found else None


def is_filtered(content: bytes) -> bool:
    return content.startswith(_GIT_CRYPT_HEADER) or lfs_pointer(content) is not None


def text_of_checked_out(git: Git, content: bytes) -> bytes:
    """A file on disk is its own text, unless it was checked out with its filter off. This runs no filter."""
    if content.startswith(_GIT_CRYPT_HEADER):
        raise MissingText("git-crypt has it locked; run `git-crypt unlock`")
    pointer = lfs_pointer(content)
    return _read_lfs_object(git, pointer) if pointer else content


def text_of_stored(git: Git, path: str, content: bytes, filter_name: str) -> bytes:
    """What git would check out for a blob, but for line ends."""
    if filter_name and filter_name != "lfs" and not lfs_pointer(content):
        content = _smudge(git, path, content, filter_name)
    return text_of_checked_out(git, content)


def _read_lfs_object(git: Git, pointer: LfsPointer) -> bytes:
    if pointer.size > MAX_FILE_BYTES:
        raise MissingText("it is in Git LFS, and too large to count")
    name = pointer.sha256
    try:
        storage = git.config["lfs.storage"].value if "lfs.storage" in git.config else "lfs"
        objects = os.path.join(git.path_of("--git-common-dir"), storage, "objects")
        with open(os.path.join(objects, name[:2], name[2:4], name), "rb") as file:
            return file.read(pointer.size)
    except (OSError, GitError) as error:
        raise MissingText("Git LFS has not downloaded it; run `git lfs fetch origin REVISION`") from error


def _smudge(git: Git, path: str, content: bytes, name: str) -> bytes:
    smudge = git.config.get(f"filter.{name}.smudge")
    if smudge is None or not smudge.value:
        if f"filter.{name}.process" in git.config:
            raise MissingText(f"promptlint does not run its git filter, {name}")
        return content  # as git does
    command = _allowed_command(git, smudge.value, is_users=smudge.scope in ("system", "global"))
    if command is None:
        raise MissingText(f"promptlint does not run its git filter, {name}")
    # Outside the work tree, a relative path in the command cannot name a script of the repository.
    git_dir = git.path_of("--git-dir")
    try:
        return subprocess.run(
            [word.replace("%f", path) for word in command],
            input=content,
            cwd=git_dir,
            env=os.environ | {"GIT_DIR": git_dir, "GIT_ALLOW_PROTOCOL": ""},
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise MissingText(f"its git filter, {name}, failed") from error


def _allowed_command(git: Git, command: str, *, is_users: bool) -> list[str] | None:
    """The words of a command that may run. There is no shell, and the program comes from outside the repository."""
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        return None
    name = os.path.basename(program).removesuffix(".exe")
    if is_users and not _SHELL_SYNTAX.search(command):
        name = program if os.path.isabs(program) else name
    elif not _OFFLINE_DECODER.fullmatch(" ".join([name, *arguments])):
        return None
    found = find_program(name.removesuffix(".exe"), git.outer_root)
    return [found, *arguments] if found else None
