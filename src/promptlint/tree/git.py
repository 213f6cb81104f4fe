"""Runs git so that it only reads: no command from the repository's config, no lock, no fetch."""

import os
import subprocess
from functools import cached_property
from typing import NamedTuple

# Under a hook these describe the repository being committed to, which may not be ours.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_SETTINGS = (("core.fsmonitor", "false"), ("core.hooksPath", os.devnull), ("protocol.allow", "never"))
_LARGE_PIPE_BYTES = 2**20  # the most that Linux allows by default


class GitError(Exception):
    """git is not installed, or it failed. The message is git's own."""


class Setting(NamedTuple):
    value: str
    scope: str  # system, global, local, worktree or command


def find_program(name: str, root: str) -> str | None:
    """A program on PATH, never one of the repository at `root`.

    Windows and `shutil.which` would look in the current folder first, and a relative entry leads there on any system.
    """
    file_name = f"{name}.exe" if os.name == "nt" else name
    for entry in os.get_exec_path():
        program = os.path.join(entry.strip('"'), file_name)
        is_program = os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK)
        if is_program and not _is_in_repository(program, root):
            return program
    return None


def _is_in_repository(program: str, root: str) -> bool:
    # A repository of dotfiles, or one at the top of a container, also holds programs that the user installed.
    if root in (os.path.dirname(root), os.path.realpath(os.path.expanduser("~"))):
        return False
    return os.path.normcase(os.path.realpath(program)).startswith(os.path.normcase(root + os.sep))


class Git:
    def __init__(self, root: str, *, is_current: bool = False, git_dir: str = "", outer_root: str = "") -> None:
        """`is_current`: the process started in this repository, so git's variables are about it.

        A submodule has an `outer_root` and, if it is not checked out, a `git_dir`.
        """
        self.root = root
        self.outer_root = outer_root or root
        self._outputs: dict[tuple[str, ...], str] = {}
        self._inherited = {
            name: os.path.abspath(value) if name in _LOCATING_VARIABLES else value
            for name, value in os.environ.items()
            if is_current or name not in _LOCATING_VARIABLES
        }
        if git_dir:
            self._inherited["GIT_DIR"] = git_dir

    def start(
        self, *arguments: str, compares_files: bool = False, index_file: str = "", prints_much: bool = False
    ) -> subprocess.Popen[bytes]:
        """Start a command.

        Set `compares_files` if it compares files with the index: that turns off the filters that git would run on them.
        One that `prints_much` gets a large pipe where the system has them, so that it need not wait for its reader.
        """
        if self._program is None:
            raise GitError("git is not installed, or not on PATH outside the repository")
        settings = (*_SETTINGS, *self._filters_off) if compares_files else _SETTINGS
        first = int(self._inherited.get("GIT_CONFIG_COUNT") or 0)
        env = self._inherited | {
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "",
            "GIT_WORK_TREE": self.root,
            "GIT_CONFIG_COUNT": str(first + len(settings)),
        }
        if index_file:
            env["GIT_INDEX_FILE"] = index_file
        for number, (key, value) in enumerate(settings, first):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        pipe = subprocess.PIPE
        try:
            command = [self._program, "-C", self.root, *arguments]
            size = _LARGE_PIPE_BYTES if prints_much else -1
            return subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe, pipesize=size)
        except OSError as error:
            raise GitError(f"cannot run git: {error.strerror}") from error

    def run(self, *arguments: str, compares_files: bool = False) -> str:
        """Run a command and return its output. Results are remembered, since a run sees one state of the repository."""
        if arguments not in self._outputs:
            self._outputs[arguments] = read_output(self.start(*arguments, compares_files=compares_files))
        return self._outputs[arguments]

    def path_of(self, option: str) -> str:
        """The absolute path that `rev-parse` gives for an option such as --git-dir."""
        return os.path.join(self.root, self.run("rev-parse", option).removesuffix("\n"))

    @cached_property
    def config(self) -> dict[str, Setting]:
        fields = self.run("config", "--list", "--show-scope", "-z").split("\0")
        settings = {}
        for scope, entry in zip(fields[::2], fields[1::2], strict=False):
            key, _, value = entry.partition("\n")
            settings[key] = Setting(value, scope)
        return settings

    @cached_property
    def _program(self) -> str | None:
        return find_program("git", self.outer_root)

    @property
    def _filters_off(self) -> list[tuple[str, str]]:
        return [(key, "") for key in self.config if key.startswith("filter.")]


def read_output(process: subprocess.Popen[bytes], stdin: bytes = b"") -> str:
    """Wait for a command, and return what it printed."""
    stdout, stderr = process.communicate(stdin)
    if process.returncode:
        raise GitError(os.fsdecode(stderr).strip().partition("\n")[0].removeprefix("fatal: "))
    return os.fsdecode(stdout)
