"""The YAML header of a Markdown file. Each agent finds, repairs and refuses it in its own way: a Dialect."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from promptlint.text.yaml_values import DUPLICATE_KEY, MAX_CHARACTERS, parse_yaml

_ENTRY = r"(?m)^([A-Za-z_-]+):[ \t]+(\S(?:[^\r\n]*\S)?)"


class Dialect(NamedTuple):
    opening: str = r"\ufeff?---[ \t]*\r?\n"
    closing: str = r"---(?<=\n---)[ \t]*(?:\r?\n|\Z)"
    quotes: str = ""  # after a failure, one-line values that match this are quoted for a second try
    takes_tabs: bool = False  # as indentation
    refuses: tuple[str, ...] = (DUPLICATE_KEY,)


class Frontmatter(NamedTuple):
    data: Mapping[str, Any] = {}
    header: str = ""  # the YAML, as written
    line: int = 1  # where the YAML starts
    end: int = 0  # the offset of the text below it; 0 when there is no frontmatter
    error: str = ""  # why the data is lost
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
        return _items(self.data.get(key))

    def patterns(self, key: str) -> list[str]:
        """The items of a key that holds globs, which may be a list in brackets that was not read as YAML."""
        written = self.text(key)
        items = split_commas(written[1:-1]) if written.startswith("[") and written.endswith("]") else self.items(key)
        return [pattern for item in items if (pattern := item.strip("\"' "))]

    def line_of(self, key: str) -> int:
        at = ("\n" + self.header).find(f"\n{key}:")
        return self.line + self.header.count("\n", 0, at) if at >= 0 else 1


STANDARD = Dialect()


def _items(value: Any) -> list[str]:
    if isinstance(value, list):
        return [item for inner in value for item in _items(inner)]
    return split_commas(value) if isinstance(value, str) else []


def split_commas(text: str) -> list[str]:
    parts = re.findall(r"(?:\{[^{}]*\}|\([^()]*\)|[^,])+", text) if "," in text else [text]
    return [part.strip() for part in parts if part.strip()]


def find_frontmatter(text: str, dialect: Dialect = STANDARD) -> Frontmatter:
    """Where the frontmatter is, without parsing it."""
    opening = re.match(dialect.opening, text)
    closing = opening and re.compile(dialect.closing).search(text, opening.end())
    if not opening or not closing:
        return Frontmatter()
    return Frontmatter({}, text[opening.end() : closing.start()], opening[0].count("\n") + 1, closing.end())


def misplaced_header(text: str) -> str:
    """The text from its frontmatter on, if only blank lines, comments or a stray opening fence stand above that."""
    above = re.match(r"\ufeff?(?:\s|<!--(?s:.*?)-->|`{3,}\w*)++(?=---[ \t]*\r?\n[\w-]+:)", text)
    return text[above.end() :] if above else ""


def read_frontmatter(text: str, dialect: Dialect = STANDARD) -> Frontmatter:
    found = find_frontmatter(text, dialect)
    return parse_header(found, dialect) if found.header else found


def parse_header(found: Frontmatter, dialect: Dialect) -> Frontmatter:
    """Fill in the data or, if every try fails, the error of the first."""
    failures = []
    for header in _tries(found.header.replace("\r\n", "\n"), dialect):
        parsed = parse_yaml(header)
        error = parsed.error or next((oddity for oddity in parsed.oddities if oddity in dialect.refuses), "")
        if not error:
            return found._replace(data=parsed.value if isinstance(parsed.value, dict) else {}, error="")
        failures.append((error, found.line + parsed.line))
    return found._replace(data={}, error=failures[0][0], error_line=failures[0][1])


def _tries(header: str, dialect: Dialect) -> Iterator[str]:
    def quoted(match: re.Match[str]) -> str:
        key, value = match.groups()
        is_quoted = value[0] in "'\"" and value[0] == value[-1]
        if is_quoted or not re.search(dialect.quotes, value) or (value[0] == "[" and not parse_yaml(value).error):
            return match[0]
        return f"{key}: {json.dumps(value, ensure_ascii=False)}"

    yield header
    if len(header) > MAX_CHARACTERS:
        return
    if dialect.takes_tabs:
        header = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), header)
        yield header
    if dialect.quotes:
        yield re.sub(_ENTRY, quoted, header)


def read_by_line(found: Frontmatter) -> Frontmatter:
    """Read a header as `key: value` lines, for agents that do not insist on YAML. Other lines continue a value."""
    lines: dict[str, list[str]] = {}
    current: list[str] = []
    for line in found.header.splitlines():
        if entry := re.match(r"([\w-]+)[ \t]*:(.*)", line):
            current = lines[entry[1]] = [] if re.fullmatch(r"[>|][-+]?", entry[2].strip()) else [entry[2].strip()]
        elif line.strip() and not line.lstrip().startswith("#"):
            current.append(line.strip())
        else:
            current = []
    return found._replace(data={key: _plain_value(parts) for key, parts in lines.items()}, error="")


def _plain_value(parts: list[str]) -> str | list[str]:
    if len(parts) > 1 and not parts[0] and all(part.startswith("- ") for part in parts[1:]):
        return [unquote(part[2:].strip()) for part in parts[1:]]
    return unquote(" ".join(parts).strip())


def unquote(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value
