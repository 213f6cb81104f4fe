"""Reads files and notes what was read, so that a result is kept for exactly as long as its inputs stay the same."""

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cached_property
from typing import Any

from promptlint.apps.limits import MAX_FILES_READ, Skip
from promptlint.cache import digest, remember
from promptlint.tree import Tree


class Files:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.parsed: dict[str, Any] = {}  # by path, for the length of one run
        self._asked: dict[tuple[str, str], Any] = {}
        self._read: set[str] = set()

    def remember(self, job: str, compute: Callable[[], Any]) -> Any:
        """The JSON value of a job that learns about files only through this object."""

        def traced() -> list[Any]:
            self._asked, self._read = {}, set()
            return [compute(), [[*question, answer] for question, answer in self._asked.items()]]

        key = digest("apps", job)
        while True:
            value, inputs = remember(key, traced)
            answers = [getattr(self, question)(subject) for question, subject, _ in inputs]
            if answers == [answer for _, _, answer in inputs]:
                return value
            key = digest(key, answers)

    def read(self, path: str) -> bytes:
        self.use(path)
        return normalised(self.tree.read(path))

    def text(self, path: str) -> str:
        return self.read(path).decode(errors="replace")

    def use(self, path: str) -> None:
        """Note that the result depends on a file's content."""
        self._read.add(path)
        if len(self._read) > MAX_FILES_READ:
            raise Skip(f"needs more than {MAX_FILES_READ} other files")
        self._asked["stamp", path] = self.stamp(path)

    def real(self, path: str) -> str | None:
        """The file that a path leads to."""
        self._asked["real", path] = real = self.tree.real(path) if self.tree.is_file(path) else None
        return real

    def has(self, path: str) -> bool:
        """Whether a file is listed."""
        self._asked["has", path] = found = path in self.tree.files
        return found

    def ending(self, suffix: str) -> list[str]:
        """The listed files whose last parts are `suffix`."""
        named = self._by_name.get(suffix.rpartition("/")[2], ())
        self._asked["ending", suffix] = found = sorted(path for path in named if f"/{path}".endswith(f"/{suffix}"))
        return found

    def stamp(self, path: str) -> str:
        return self.tree.stamp(path)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.tree.files:
            by_name.setdefault(path[path.rfind("/") + 1 :], []).append(path)
        return by_name


def normalised(content: bytes) -> bytes:
    """A file without its BOM, and with line feeds, as Python and JavaScript read their own source."""
    content = content.removeprefix(BOM_UTF8)
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content
