"""One folder of the editor's workspace, with its open files and its report."""

import os
import traceback
from collections.abc import Iterable
from typing import NamedTuple

from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from promptlint.errors import ConfigError, FileError, PromptlintError
from promptlint.model import Report
from promptlint.options import Options
from promptlint.project import Project
from promptlint.server.documents import LONGEST_MARK, Buffer, EditorFile, decode_as_shown, encode_as_saved
from promptlint.tree import MAX_FILE_BYTES
from promptlint.tree.targets import contains


class Failure(NamedTuple):
    """Why a folder has no report."""

    message: str
    path: str = ""  # of the file that is at fault, if one is
    line: int = 1


class Folder:
    """A folder of the workspace, checked as `promptlint check` would check it from there."""

    def __init__(self, location: str, codec: PositionCodec) -> None:
        self._codec = codec
        self._saved = Project.open(Options(cache=False), location)
        self._shown_root = _spell_root(location, self._saved)
        self._buffers: dict[str, list[Buffer]] = {}  # by real path; a link lets one file be open twice
        self.project = self._saved  # with the buffers
        self.report = Report("", ())
        self.failure: Failure | None = None

    def refresh(self) -> None:
        """Look at the disk again."""
        self._saved = self._saved.refreshed()

    def check(self, buffers: Iterable[Buffer]) -> None:
        """Make a new report. Of two buffers of one file, the later counts."""
        self._buffers = {}
        for buffer in buffers:
            if path := self.path_of(buffer.uri):
                self._buffers.setdefault(path, []).append(buffer)
        self.report, self.failure = Report("", ()), None
        try:
            self.project = self._saved.with_files({path: self._unsaved_content(path) for path in self._buffers})
            self.report = self.project.check()
            self.project.cache.start_next_run()
        except ConfigError as error:
            self.failure = Failure(str(error), error.path, error.line)
        except FileError as error:
            self.failure = Failure(str(error), error.path)
        except PromptlintError as error:  # such as an unknown rule or agent
            self.failure = Failure(str(error), self._find_config())
        except Exception as error:
            traceback.print_exc()
            self.failure = Failure(f"internal error: {error!r}. Please report it; the log has the traceback.")

    def path_of(self, uri: str) -> str | None:
        """The real path of a file in the tree. None for anything else, such as a link that leads out of it."""
        location = to_fs_path(uri)
        if not location:
            return None
        real = os.path.realpath(location)
        if not contains(self.project.root, real) or os.path.isdir(real):
            return None
        parts = os.path.relpath(real, self.project.root).split(os.sep)
        return None if ".git" in parts else "/".join(parts)

    @property
    def open_paths(self) -> Iterable[str]:
        return self._buffers.keys()

    def documents(self, path: str) -> list[EditorFile]:
        """The buffers that hold the checked text of a file or, if it is not open, the file on disk."""
        if buffers := self._buffers.get(path):
            current = [buffer for buffer in reversed(buffers) if buffer.text == buffers[-1].text]
            return [EditorFile(buffer.uri, buffer.text, buffer.version, self._codec) for buffer in current]
        uri = from_fs_path(os.path.join(self._shown_root, *path.split("/"))) or ""
        return [EditorFile(uri, decode_as_shown(self._read_saved(path, MAX_FILE_BYTES)), None, self._codec)]

    def _find_config(self) -> str:
        try:
            return self.project.config.path
        except PromptlintError:
            return ""

    def _unsaved_content(self, path: str) -> bytes:
        return encode_as_saved(self._buffers[path][-1].text, self._read_saved(path, LONGEST_MARK))

    def _read_saved(self, path: str, limit: int) -> bytes:
        """The start of a file on disk; nothing for one that is new, gone or unreadable."""
        disk = self._saved.disk
        try:
            return disk.content(path, limit) if disk.real(path) == path and disk.is_file(path) else b""
        except PromptlintError:
            return b""


def _spell_root(location: str, project: Project) -> str:
    """The root by the editor's path, which may pass through a link. The editor would not know a file by another."""
    root = os.path.normpath(location)
    for _ in filter(None, project.start.split("/")):
        root = os.path.dirname(root)
    return root if os.path.realpath(root) == project.root else project.root
