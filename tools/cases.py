"""Small repositories whose loading was recorded from the real agents, one JSON object a line.

docs/conformance.md describes the keys.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parents[1] / "tests"


class AfterRead(NamedTuple):
    path: str
    loaded: list[str]
    not_loaded: list[str]

    def mismatches(self, text: str) -> list[str]:
        """How the text sent after the read differs from the recording."""
        missing = [f"{marker} missing after the read" for marker in self.loaded if marker not in text]
        return missing + [f"{marker} loaded after the read" for marker in self.not_loaded if marker in text]


class Case(NamedTuple):
    agent: str
    name: str
    files: dict[str, str]
    symlinks: dict[str, str]
    cwd: str
    loaded: list[str]
    not_loaded: list[str]
    counts: dict[str, int] | None = None
    after_read: AfterRead | None = None
    in_order: bool = False
    baseline: dict[str, str] | None = None
    plugin: str = ""  # NAME@MARKETPLACE, installed from the repository

    @property
    def selection(self) -> tuple[str, str]:
        """The option of `promptlint show` that leaves only this case's context."""
        return ("--context", f"plugin {self.plugin.partition('@')[0]}") if self.plugin else ("--agent", self.agent)

    @property
    def id(self) -> str:
        return f"{self.agent}/{self.name}"

    @property
    def touched(self) -> str | None:
        """The file that the agent reads, as seen from the folder where it starts."""
        return os.path.relpath(self.after_read.path, self.cwd or ".") if self.after_read else None

    def lay_out(self, root: Path) -> Path:
        """Make `root` a git repository of this case's files. Returns the folder where the agent starts."""
        (root / self.cwd).mkdir(parents=True, exist_ok=True)
        for name in [*self.files, *self.symlinks]:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (root / name).write_bytes(text.encode())
        for name, target in self.symlinks.items():
            (root / name).symlink_to(target)
        subprocess.run(["git", "init", "-q", root], check=True)
        return root / self.cwd

    def mismatches(self, text: str) -> list[str]:
        """How the text of a first request differs from the recording."""
        wanted = dict.fromkeys(self.loaded, 1) | dict.fromkeys(self.not_loaded, 0) | (self.counts or {})
        wrong = [f"{mark} {text.count(mark)} times, not {n}" for mark, n in wanted.items() if text.count(mark) != n]
        order = sorted(self.loaded, key=text.find)
        if self.in_order and not wrong and order != self.loaded:
            wrong.append(f"the order is {', '.join(order)}")
        return wrong


def read_cases() -> list[Case]:
    files = [path for path in (TESTS / "cases.jsonl", TESTS / "more_cases.jsonl") if path.exists()]
    return [_case(line) for path in files for line in path.read_bytes().splitlines()]


def _case(line: bytes) -> Case:
    row = json.loads(line)
    after_read = row.pop("after_read", None)
    return Case(**row, after_read=AfterRead(**after_read) if after_read else None)
