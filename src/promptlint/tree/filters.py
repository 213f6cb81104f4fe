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
_OFFLINE_DECODER = (
    r"git-crypt smudge(?: --key-name=[\w-]+)?|(?:gzip|gunzip|bzip2|xz|zstd|base64)(?: -[cdnq]+| --decode)*|cat"
)
_SHELL_SYNTAX = r"[|&;<>$`\n]"
_TIMEOUT_SECONDS = 30


class MissingText(Exception):
    """This clone cannot provide the text of a file. The message says why, and follows "cannot read PATH: "."""


class LfsPointer(NamedTuple):
    sha256: str
    size: int


def parse_lfs_pointer(content: bytes) -> LfsPointer | None:
    found = _LFS_POINTER.fullmatch(content)
    return LfsPointer(found[1].decode(), int(found[2])) if found else None


def is_filtered(content: bytes) -> bool:
    return content.startswith(_GIT_CRYPT_HEADER) or parse_lfs_pointer(content) is not None


def decode_checked_out(git: Git, content: bytes) -> bytes:
    """Return the text of a file on disk, which may be an LFS pointer or locked by git-crypt. Runs no filter."""
    if content.startswith(_GIT_CRYPT_HEADER):
        raise MissingText("git-crypt has it locked; run `git-crypt unlock`")
    pointer = parse_lfs_pointer(content)
    return _read_lfs_object(git, pointer) if pointer else content


def decode_stored(git: Git, path: str, content: bytes, filter_name: str) -> bytes:
    """Return what git would check out for a blob, without converting line endings."""
    if filter_name and filter_name != "lfs" and not parse_lfs_pointer(content):
        content = _run_smudge_filter(git, path, content, filter_name)
    return decode_checked_out(git, content)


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


def _run_smudge_filter(git: Git, path: str, content: bytes, name: str) -> bytes:
    smudge = git.config.get(f"filter.{name}.smudge")
    if smudge is None or not smudge.value:
        if f"filter.{name}.process" in git.config:
            raise MissingText(f"promptlint does not run its git filter, {name}")
        return content  # as git does
    command = _parse_allowed_command(git, smudge.value, from_user_config=smudge.scope in ("system", "global"))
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


def _parse_allowed_command(git: Git, command: str, *, from_user_config: bool) -> list[str] | None:
    """Split a filter's command into arguments, or return None if it may not run.

    It runs without a shell, and its program must come from outside the repository.
    """
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        return None
    name = os.path.basename(program).removesuffix(".exe")
    if from_user_config and not re.search(_SHELL_SYNTAX, command):
        name = program if os.path.isabs(program) else name
    elif not re.fullmatch(_OFFLINE_DECODER, " ".join([name, *arguments])):
        return None
    found = find_program(name.removesuffix(".exe"), git.outer_root)
    return [found, *arguments] if found else None
