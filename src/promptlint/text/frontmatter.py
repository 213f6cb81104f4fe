"""Finds and parses the YAML header of a Markdown file. A Dialect says how one agent finds, repairs and refuses it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from promptlint.text.yaml_values import MAX_CHARACTERS, Quirk, parse_yaml

_ENTRY = r"(?m)^([A-Za-z_-]+):[ \t]+(\S(?:[^\r\n]*\S)?)"


class Dialect(NamedTuple):
    opening: str = r"\ufeff?---[ \t]*\r?\n"
    closing: str = r"---(?<=\n---)[ \t]*(?:\r?\n|\Z)"
    quotes: str = ""  # after a failure, one-line values that match this are quoted for a second try
    takes_tabs: bool = False  # as indentation
    refuses: tuple[Quirk, ...] = (Quirk.DUPLICATE_KEY,)


class Frontmatter(NamedTuple):
    data: Mapping[str, Any] = {}
    header: str = ""  # the YAML, as written
    line: int = 1  # where the YAML starts
    end: int = 0  # the offset of the text below it; 0 when there is no frontmatter
    error: str = ""  # why the YAML could not be parsed
    error_line: int = 1

    def text(self, key: str) -> str:
        """A scalar as text; empty for anything else."""
        value = self.data.get(key)
        if isinstance(value, bool):
            return json.dumps(value)
        return str(value) if isinstance(value, str | int | float) else ""

    def is_true(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "1")

    def items(self, key: str) -> list[str]:
        """A list, a comma-separated string, or a list of those. Commas in braces and brackets do not separate."""
        return _flatten_items(self.data.get(key))

    def patterns(self, key: str) -> list[str]:
        """The globs under a key. Also reads `[*.ts, *.js]`, which is not valid YAML and so arrives as a string."""
        written = self.text(key)
        is_bracketed = written.startswith("[") and written.endswith("]")
        items = split_commas(written[1:-1]) if is_bracketed else self.items(key)
        patterns = [item.strip("\"' ") for item in items]
        return [pattern for pattern in patterns if pattern]

    def line_of(self, key: str) -> int:
        """The line of a top-level key in the file, or 1 if the key is absent."""
        offset = ("\n" + self.header).find(f"\n{key}:")
        if offset < 0:
            return 1
        return self.line + self.header.count("\n", 0, offset)


STANDARD = Dialect()


def _flatten_items(value: Any) -> list[str]:
    if isinstance(value, str):
        return split_commas(value)
    items = []
    if isinstance(value, list):
        for inner in value:
            items += _flatten_items(inner)
    return items


def split_commas(text: str) -> list[str]:
    """Split at commas outside braces and parentheses: `*.{ts,js}, docs` gives `*.{ts,js}` and `docs`."""
    parts = re.findall(r"(?:\{[^{}]*\}|\([^()]*\)|[^,])+", text) if "," in text else [text]
    return [part.strip() for part in parts if part.strip()]


def find_frontmatter(text: str, dialect: Dialect = STANDARD) -> Frontmatter:
    """Locate the frontmatter without parsing it."""
    opening = re.match(dialect.opening, text)
    if not opening:
        return Frontmatter()
    closing = re.compile(dialect.closing).search(text, opening.end())
    if not closing:
        return Frontmatter()
    header = text[opening.end() : closing.start()]
    return Frontmatter(header=header, line=opening[0].count("\n") + 1, end=closing.end())


def find_misplaced_frontmatter(text: str) -> str:
    """Find frontmatter that has blank lines, comments, a title or a stray code fence above it.

    Returns the text from that frontmatter on, or "" if there is none.
    """
    above = re.match(r"\ufeff?(?:\s|<!--(?s:.*?)-->|`{3,}\w*|# [^\n]*+)++(?=---[ \t]*\r?\n[\w-]+:)", text)
    return text[above.end() :] if above else ""


def read_frontmatter(text: str, dialect: Dialect = STANDARD) -> Frontmatter:
    found = find_frontmatter(text, dialect)
    return parse_header(found, dialect) if found.header else found


def parse_header(found: Frontmatter, dialect: Dialect) -> Frontmatter:
    """Parse located frontmatter, with the dialect's repairs. If every attempt fails, report the first error."""
    failures = []
    for header in _iter_repairs(found.header.replace("\r\n", "\n"), dialect):
        parsed = parse_yaml(header)
        refused = [quirk for quirk in parsed.quirks if quirk in dialect.refuses]
        if not parsed.error and not refused:
            data = parsed.value if isinstance(parsed.value, dict) else {}
            return found._replace(data=data, error="")
        failures.append((parsed.error or refused[0].value, found.line + parsed.line))
    error, error_line = failures[0]
    return found._replace(data={}, error=error, error_line=error_line)


def _iter_repairs(header: str, dialect: Dialect) -> Iterator[str]:
    """Yield the header as written, then after each repair that the agent tries."""
    yield header
    if len(header) > MAX_CHARACTERS:
        return
    if dialect.takes_tabs:
        header = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), header)
        yield header
    if dialect.quotes:
        yield re.sub(_ENTRY, lambda entry: _quote_value(entry, dialect), header)


def _quote_value(entry: re.Match[str], dialect: Dialect) -> str:
    """Turn `description: Use when: asked` into `description: "Use when: asked"`."""
    key, value = entry.groups()
    is_quoted = value[0] in "'\"" and value[0] == value[-1]
    if is_quoted or not re.search(dialect.quotes, value):
        return entry[0]
    is_valid_list = value[0] == "[" and not parse_yaml(value).error
    if is_valid_list:
        return entry[0]
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def read_by_line(found: Frontmatter) -> Frontmatter:
    """Read a header as `key: value` lines, for agents that do not insist on YAML. Other lines continue a value."""
    lines: dict[str, list[str]] = {}
    current: list[str] = []
    for line in found.header.splitlines():
        entry = re.match(r"([\w-]+)[ \t]*:(.*)", line)
        if entry:
            key, value = entry[1], entry[2].strip()
            opens_block_scalar = re.fullmatch(r"[>|][-+]?", value)
            current = [] if opens_block_scalar else [value]
            lines[key] = current
        elif line.strip() and not line.lstrip().startswith("#"):
            current.append(line.strip())
        else:
            current = []
    return found._replace(data={key: _join_value_lines(parts) for key, parts in lines.items()}, error="")


def _join_value_lines(parts: list[str]) -> str | list[str]:
    """Join the lines of one value: into a list if they are `- item` lines below the key, else into a string."""
    if len(parts) > 1 and not parts[0] and all(part.startswith("- ") for part in parts[1:]):
        return [unquote(part[2:].strip()) for part in parts[1:]]
    return unquote(" ".join(parts).strip())


def unquote(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return value[1:-1]
    return value
