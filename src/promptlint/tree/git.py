"""Runs git so that it only reads: no command from the repository's config, no lock, no fetch."""

import os
import subprocess
from functools import cached_property

# Under a hook these describe the repository being committed to, which may not be ours.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_SETTINGS = (("core.fsmonitor", "false"), ("protocol.allow", "never"))


class GitError(Exception):
    """git is not installed, or it failed. The message is git's own."""


class Git:
    def __init__(self, root: str, *, is_current: bool) -> None:
        """`is_current`: the process started in this repository, so git's variables are about it."""
        self.root = root
        self._answers: dict[tuple[str, ...], str] = {}
        self._inherited = {
            name: os.path.abspath(value) if name in _LOCATING_VARIABLES else value
            for name, value in os.environ.items()
            if is_current or name not in _LOCATING_VARIABLES
        }

    def start(self, *arguments: str, compares_files: bool = False) -> subprocess.Popen[bytes]:
        """Start a command. One that `compares_files` with the index would run the configured filters on them."""
        settings = (*_SETTINGS, *self._filters_off) if compares_files else _SETTINGS
        first = int(self._inherited.get("GIT_CONFIG_COUNT") or 0)
        env = self._inherited | {
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "",
            "GIT_WORK_TREE": self.root,
            "GIT_CONFIG_COUNT": str(first + len(settings)),
        }
        for number, (key, value) in enumerate(settings, first):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        pipe = subprocess.PIPE
        try:
            command = ["git", "-C", self.root, *arguments]
            return subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise GitError("git is not installed") from error

    def run(self, *arguments: str, compares_files: bool = False) -> str:
        """What a command prints. A run sees one state of the repository, so each question is asked once."""
        if arguments not in self._answers:
            self._answers[arguments] = output(self.start(*arguments, compares_files=compares_files))
        return self._answers[arguments]

    @cached_property
    def _filters_off(self) -> list[tuple[str, str]]:
        keys = self.run("config", "--list", "--name-only", "-z").split("\0")
        return [(key, "") for key in keys if key.startswith("filter.")]


def output(process: subprocess.Popen[bytes]) -> str:
    """Wait for a command, and return what it printed."""
    printed, complaint = process.communicate()
    if process.returncode:
        raise GitError(os.fsdecode(complaint).strip().partition("\n")[0].removeprefix("fatal: "))
    return os.fsdecode(printed)
