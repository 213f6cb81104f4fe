"""Works out the edits that make frontmatter say what its author meant."""

import json
import re
from collections.abc import Iterator

from promptlint.model import Edit
from promptlint.text.frontmatter import Dialect, Frontmatter, parse_header, unquote
from promptlint.text.yaml_values import MAX_CHARACTERS, parse_yaml

_KEY = r"([\w-]+):(?:\s|$)"
_GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
_LIST_KEYS = ("tools", "allowed-tools", "disallowedTools", "skills")
_OPENS_WITH_QUOTATION = r"""(["'])[^"']*+(?<!\s)\1(?=[\s,]).*\s\1"""  # as in: "ship" or "deploy"


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def repair_header(path: str, front: Frontmatter, dialect: Dialect) -> tuple[Frontmatter, list[Edit]]:
    """Quote the faulty values. Return the new frontmatter and the edits; no edits unless they make it parse."""
    if len(front.header) > MAX_CHARACTERS:
        return front, []
    lines = front.header.replace("\r\n", "\n").split("\n")
    starts = [at for at, line in enumerate(lines) if re.match(_KEY, line)]
    edits = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if parse_yaml("\n".join(lines[start:end])).error:
            for at, new in _quote_entry(lines[start:end]):
                edits.append(Edit(path, front.line + start + at, lines[start + at], new))
                lines[start + at] = new
    mended = parse_header(front._replace(header="\n".join(lines)), dialect)
    return (front, []) if mended.error else (front._replace(data=mended.data, error=""), edits)


def find_start_of_body(front: Frontmatter) -> int:
    """The line where prose starts in frontmatter that lacks its end, and so runs on to some later ---; or 0."""
    key = ""
    for at, line in enumerate(front.header.split("\n")):
        if entry := re.match(_KEY, line):
            key = entry[1]
        elif key and re.match(r"[^\s#-]", line):
            return 0 if key == "description" else front.line + at  # a description may just run on
    return 0


def read_patterns(path: str, front: Frontmatter, dialect: Dialect, key: str) -> list[str]:
    """The patterns of a key, as a repair would write them."""
    front = repair_header(path, front, dialect)[0] if front.error else front
    return [_split_comment(pattern)[0].removeprefix("./") for pattern in front.patterns(key)]


def add_scope_key(path: str, front: Frontmatter, dialect: Dialect, key: str, present: str) -> list[Edit]:
    """The edits that give `key` the patterns of the `present` key, which stays."""
    front, edits = repair_header(path, front, dialect) if front.error else (front, [])
    patterns = read_patterns(path, front, dialect, present)
    if not patterns:
        return edits
    if key == "paths":
        entry = "paths:" + "".join(f"\n  - {quote(pattern)}" for pattern in patterns)
    else:
        entry = f"{key}: {quote(','.join(patterns))}"
    if key in front.data:
        empty = re.search(rf"(?m)^{key}:[ \t]*+(?:\[\]|\"\"|'')?(?=[ \t]*\r?$)(?!\s*\n[ \t-])", front.header)
        return [*edits, Edit(path, front.line_of(key), empty[0], entry)] if empty else edits
    line = front.line_of(present)  # which may have an edit already
    here = next((edit for edit in edits if edit.line == line), Edit(path, line, present, present))
    return [*(edit for edit in edits if edit.line != line), here._replace(new=f"{entry}\n{here.new}")]


def quote_value(path: str, front: Frontmatter, key: str) -> list[Edit]:
    """The edit that quotes the one-line value of a key."""
    line = re.search(rf"(?m)^{re.escape(key)}:[ \t]+(\S(?:[^\r\n]*\S)?)[ \t]*\r?$(?!\n[ \t])", front.header)
    if not line:
        return []
    return [Edit(path, front.line_of(key), line[0].rstrip(), f"{key}: {quote(line[1])}")]


def _quote_entry(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Given the lines of one key and its value, yield the index and the new text of each line to change."""
    key, _, value = (part.strip() for part in lines[0].partition(":"))
    below = [line for line in lines[1:] if line.strip() and not line.startswith("#")]
    if not value:
        for at, line in enumerate(lines[1:], 1):
            item = re.fullmatch(r"([ \t]*- +|[ \t]+[\w-]+: +)(\S.*)", line.rstrip())
            if item and parse_yaml(line.strip()).error:
                text, comment = _split_comment(item[2]) if key in _GLOB_KEYS else (item[2], "")
                yield at, item[1] + quote(text) + comment
    elif below:
        if all(line.startswith(" ") for line in below) and value[0] not in "'\"|>[":
            indent = " " * min(len(line) - len(line.lstrip()) for line in below)
            yield 0, f"{key}: >-\n{indent}{value}"
    elif key in _GLOB_KEYS:
        globs, comment = _split_comment(value)
        yield 0, f"{key}: {_quote_globs(globs)}{comment}"
    elif key in _LIST_KEYS and re.fullmatch(r"\[[^][()]+\]", value):
        items = (unquote(item.strip()) for item in value[1:-1].split(",") if item.strip())
        yield 0, f"{key}: [{', '.join(map(quote, items))}]"
    else:
        yield 0, f"{key}: {quote(value if re.match(_OPENS_WITH_QUOTATION, value) else unquote(value))}"


def _quote_globs(value: str) -> str:
    if value[0] not in "'\"[":
        return quote(value)
    return f"[{', '.join(map(quote, Frontmatter({'globs': value}).patterns('globs')))}]"


def _split_comment(value: str) -> tuple[str, str]:
    """Within quotes, a comment would become part of the glob, which would then match nothing."""
    start = re.search(r"(?<![ \t])[ \t]++#", value)
    return (value[: start.start()], value[start.start() :]) if start else (value, "")
