"""Works out the quoting that makes frontmatter say what its author meant."""

import json
import re
from collections.abc import Iterator

from promptlint.agents._loader import Source
from promptlint.model import Edit
from promptlint.text.frontmatter import Dialect, Frontmatter, parse_header, split_commas, unquote
from promptlint.text.yaml_values import MAX_CHARACTERS, parse_yaml

_GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def repaired(source: Source, front: Frontmatter, dialect: Dialect) -> tuple[Frontmatter, list[Edit]]:
    """The frontmatter with its faulty values quoted, and the edits for that; no edits unless they make it parse."""
    if len(front.header) > MAX_CHARACTERS:
        return front, []
    lines = front.header.replace("\r\n", "\n").split("\n")
    starts = [at for at, line in enumerate(lines) if re.match(r"[\w-]+:(?:\s|$)", line)]
    edits = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if parse_yaml("\n".join(lines[start:end])).error:
            for at, new in _quoted_entry(lines[start:end]):
                edits.append(Edit(source.real, front.line + start + at, lines[start + at], new))
                lines[start + at] = new
    mended = parse_header(front._replace(header="\n".join(lines)), dialect)
    return (front, []) if mended.error else (mended, edits)


def quoted_value(source: Source, front: Frontmatter, key: str) -> list[Edit]:
    """The edit that quotes the one-line value of a key."""
    line = re.search(rf"(?m)^{re.escape(key)}:[ \t]+(\S(?:[^\r\n]*\S)?)[ \t]*\r?$(?!\n[ \t])", front.header)
    if not line:
        return []
    return [Edit(source.real, front.line_of(key), line[0].rstrip(), f"{key}: {quote(line[1])}")]


def _quoted_entry(lines: list[str]) -> Iterator[tuple[int, str]]:
    key, _, value = (part.strip() for part in lines[0].partition(":"))
    below = [line for line in lines[1:] if line.strip() and not line.startswith("#")]
    if not value:
        for at, line in enumerate(lines[1:], 1):
            item = re.fullmatch(r"([ \t]*- +|[ \t]+[\w-]+: +)(\S.*)", line.rstrip())
            if item and parse_yaml(line.strip()).error:
                yield at, item[1] + quote(item[2])
    elif below:
        if all(line.startswith(" ") for line in below) and value[0] not in "'\"|>[":
            indent = " " * min(len(line) - len(line.lstrip()) for line in below)
            yield 0, f"{key}: >-\n{indent}{value}"
    elif key in _GLOB_KEYS and value[0] in "'\"[":
        listed = value[1:-1] if value[0] + value[-1] == "[]" else value
        yield 0, f"{key}: [{', '.join(quote(unquote(item)) for item in split_commas(listed))}]"
    else:
        yield 0, f"{key}: {quote(unquote(value))}"
