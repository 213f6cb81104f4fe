"""Sets budgets in a config file, and keeps every other byte of it.

TOML can write a table in many ways, so the parser is asked where each budget stands, and whether an edit worked.
"""

import json
import re
from collections.abc import Iterator, Mapping

from promptlint.config.load import parse_config
from promptlint.errors import PromptlintError

Span = tuple[int, int]

_INTEGER_VALUE = r"=[ \t]*(\+?\d\w*)(?=[ \t]*(?:[,}#\r\n]|\Z))"
_EMPTY_TABLE = r"""budgets["']?[ \t]*(?:(\][^\r\n]*)|=[ \t]*\{)"""
_DOTTED_PREFIX = r"""[ \t]*(?:(?:[\w"'. \t]*\.[ \t]*)?["']?budgets["']?[ \t]*\.)?"""


def set_budgets(content: bytes, path: str, budgets: Mapping[str, int]) -> bytes:
    """Change the budgets that the file has, and add the others after its last one."""
    text = content.decode()
    old = _read_budgets(text, path) or {}
    spans = _locate_budgets(text, path)
    for key, (start, end) in sorted(spans.items(), key=lambda item: item[1], reverse=True):
        if key in budgets:
            text = f"{text[:start]}{budgets[key]}{text[end:]}"
    entries = [f"{format_key(key)} = {budget}" for key, budget in budgets.items() if key not in old]
    for candidate in _insert_in_each_way(text, path, entries) if entries else [text]:
        if _read_budgets(candidate, path) == {**old, **budgets}:
            return candidate.encode()
    raise PromptlintError(f"{path} is laid out in a way that cannot be updated; give the budgets a table of their own")


def format_key(key: str) -> str:
    return key if key.isascii() and key.isalpha() else json.dumps(key, ensure_ascii=False)


def append_block(text: str, block: str) -> str:
    """Add lines after a blank one, with the line ends that the file already has."""
    if text:
        block = ("\n" if text.endswith("\n") else "\n\n") + block
    return text + block.replace("\n", _find_line_end(text))


def _read_budgets(text: str, path: str) -> Mapping[str, int] | None:
    try:
        config = parse_config(text.encode(), path)
    except PromptlintError:
        return None
    return config.budgets if config else None


def _locate_budgets(text: str, path: str) -> dict[str, Span]:
    """Find the value of each budget: replace every number with its own offset, and read the budgets back."""
    spans = {match.start(1): match.span(1) for match in re.finditer(_INTEGER_VALUE, text)}
    offsets = _read_budgets(re.sub(_INTEGER_VALUE, lambda match: f"={match.start(1)}", text), path) or {}
    return {key: spans[offset] for key, offset in offsets.items() if offset in spans}


def _insert_in_each_way(text: str, path: str, entries: list[str]) -> Iterator[str]:
    """Yield the text with the entries added as each of TOML's forms of a table would need."""
    line_end = _find_line_end(text)

    def insert(at: int, addition: str) -> str:
        return text[:at] + addition + text[at:]

    if spans := _locate_budgets(text, path):
        _, end = max(spans.values())
        line_start = text.rfind("\n", 0, end) + 1
        line = re.split(r"\r?\n", text[line_start:], maxsplit=1)[0]
        prefix = re.findall(_DOTTED_PREFIX, line)[0]
        yield insert(line_start + len(line), "".join(f"{line_end}{prefix}{entry}" for entry in entries))
        yield insert(end, "".join(f", {entry}" for entry in entries))
    for table in re.finditer(_EMPTY_TABLE, text):
        yield insert(table.end(), "".join(line_end + entry for entry in entries) if table[1] else ", ".join(entries))
    for name in ("tool.promptlint.budgets", "budgets"):
        yield append_block(text, "".join(f"{line}\n" for line in (f"[{name}]", *entries)))


def _find_line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
