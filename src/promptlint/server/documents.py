"""Converts between files, which are bytes, and the text and positions that an editor sees."""

import codecs
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

# An editor hides a byte order mark and writes it back on saving. UTF-32's marks come first: one starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
LONGEST_MARK = 4


class Buffer(NamedTuple):
    """A file that is open in the editor."""

    uri: str
    text: str
    version: int


def encode_as_saved(text: str, start_on_disk: bytes) -> bytes:
    """Return what saving a buffer would write to a file that now starts with these bytes."""
    for mark, encoding in _MARKS.items():
        if start_on_disk.startswith(mark):
            return mark + text.removeprefix("\ufeff").encode(encoding, errors="replace")
    return text.encode(errors="replace")


def decode_as_shown(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


class EditorFile:
    """A file's text as the editor shows it. Lines count from 1, and columns in characters from 0."""

    def __init__(self, uri: str, text: str, version: int | None, codec: PositionCodec) -> None:
        self.uri = uri
        self.text = text
        self.version = version  # None if the file is not open
        self._codec = codec

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")  # not splitlines(), which also breaks at form feeds and the like

    def line(self, number: int) -> str:
        """A line without its ending. Past the end of the file, the last line."""
        return self._lines[self._index(number)].removesuffix("\r")

    def position(self, number: int, column: int) -> types.Position:
        return types.Position(self._index(number), self._codec.client_num_units(self.line(number)[:column]))

    def end_of_line(self, number: int) -> types.Position:
        return self.position(number, len(self.line(number)))

    def range(self, number: int, start: int, end: int) -> types.Range:
        return types.Range(self.position(number, start), self.position(number, end))

    def edit_to(self, new_text: str) -> types.TextEdit:
        """One edit that gives the new text. It spares the lines that both texts start and end with."""
        old, new = self._lines, new_text.split("\n")
        shortest = min(len(old), len(new))
        head = 0
        while head < shortest - 1 and old[head] == new[head]:
            head += 1
        tail = 0
        while tail < shortest - head and old[-1 - tail] == new[-1 - tail]:
            tail += 1
        start = types.Position(head, 0)
        if not tail:
            return types.TextEdit(types.Range(start, self.end_of_line(len(old))), "\n".join(new[head:]))
        end = types.Position(len(old) - tail, 0)
        return types.TextEdit(types.Range(start, end), "".join(line + "\n" for line in new[head:-tail]))

    def _index(self, number: int) -> int:
        return min(max(number, 1), len(self._lines)) - 1
