"""Makes the repository's text safe to print to a terminal or a CI log, and lays it out in columns."""

import unicodedata
from collections.abc import Sequence

from click import unstyle


def plain(text: str) -> str:
    """One line, with control characters shown as escapes and nothing that a CI runner takes for a command."""
    if not text.isprintable():
        text = "".join(_visible(character) for character in text)
    text = text.replace("##[", "#\\#[").replace("##vso[", "#\\#vso[")
    return "\\" + text if text.lstrip().startswith("::") else text


def plain_lines(text: str) -> str:
    """For a patch or a prompt shown on a terminal: tabs and line ends stay."""
    return "".join(character if character in "\t\r\n" else _visible(character) for character in text)


def _visible(character: str) -> str:
    is_harmless = character.isprintable() or unicodedata.category(character) == "Zs" or character in "\u200c\u200d"
    return character if is_harmless else ascii(character)[1:-1]


def shortened(label: str, most: int) -> str:
    """Plain, and without its middle if it is too long: the end of a path says the most."""
    return plain(label if len(label) <= most else f"{label[: most // 4]}…{label[-most * 3 // 4 + 1 :]}")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Rows of styled cells, each column aligned by its `<` or `>`."""
    widths = [max(_width(row[column]) for row in rows) for column in range(len(align))]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if side == ">" else cell + gap

    return ["   ".join(map(padded, row, widths, align)).rstrip() for row in rows]


def _width(cell: str) -> int:
    text = unstyle(cell)
    return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text))
