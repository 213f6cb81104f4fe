"""Draws a bounded, repeatable sample of texts from a repository, for fitting and testing the token estimate."""

import gettext
import json
import os
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

MAX_CHARACTERS = 16_000  # of one file
KINDS = {
    "Markdown": ".md .mdx .mdc .markdown .txt .rst .prompty .mo",
    "JSON": ".json .snap .jsonl .ipynb",
    "code": ".py .ts .tsx .js .go .rs .java .cs .rb .c .cpp .php .sh .ps1 .sql .css .html .swift .kt",
    "data": ".yaml .yml .toml .xml .csv .lock .svg",
    "logs": ".log",
}
_KIND_OF = {suffix: kind for kind, suffixes in KINDS.items() for suffix in suffixes.split()}
# A repository often holds one text in dozens of languages, and most of those are written in Latin letters.
_SHARES = {"Markdown": 2, "accented Latin": 10}


class Sample(NamedTuple):
    path: str
    group: str  # the writing system or, for plain Latin text, the kind of file
    text: str


def draw(root: Path, characters: int, shortest: int) -> Iterator[Sample]:
    """Files in an arbitrary but fixed order, up to about `characters` for each group."""
    paths = [
        Path(folder, name).relative_to(root).as_posix()
        for folder, _, names in os.walk(root)
        for name in names
        if os.path.splitext(name)[1] in _KIND_OF and not Path(folder, name).is_symlink()
    ]
    taken, seen = Counter[str](), set()
    for path in sorted(paths, key=lambda path: (zlib.crc32(path.encode()), path))[:5000]:
        text = _read(root / path)
        if len(text) < shortest or text in seen:
            continue
        seen.add(text)
        group = script_of(text) or _KIND_OF[os.path.splitext(path)[1]]
        if taken[group] < characters * _SHARES.get(group, 1):
            taken[group] += len(text)
            yield Sample(path, group, text)


def script_of(text: str) -> str:
    """The writing system that stands out in a text, or "" for plain Latin letters."""
    if text.isascii():
        return ""
    scripts = Counter[str]()
    for character, times in Counter(text).items():
        scripts[_script(character)] += times
    scripts.pop("", None)
    if scripts["Hiragana"] + scripts["Katakana"] > scripts["Cjk"] / 5:
        scripts["Japanese"] = sum(scripts.pop(name, 0) for name in ("Hiragana", "Katakana", "Cjk"))
    for name, times in scripts.most_common(1):
        if times > len(text) * (0.003 if name == "Latin" else 0.05):
            return {"Latin": "accented Latin", "Cjk": "Chinese", "Hangul": "Korean"}.get(name, name)
    return ""


@cache
def _script(character: str) -> str:
    is_letter = not character.isascii() and unicodedata.category(character) in ("Lu", "Ll", "Lo", "Mn", "Mc")
    return unicodedata.name(character, " ").split(" ")[0].title() if is_letter else ""


def _read(path: Path) -> str:
    """The start of a file, or "" if it is not text. A third of JSON files are put on one line, as APIs send them."""
    with suppress(OSError, ValueError, LookupError):
        if path.suffix == ".mo":
            with path.open("rb") as file:
                messages = gettext.GNUTranslations(file)._catalog
            return "\n".join(message for key, message in messages.items() if key)[:MAX_CHARACTERS]
        text = path.read_bytes().decode()
        if path.suffix in (".json", ".snap") and len(text) % 3 == 0:
            text = json.dumps(json.loads(text), separators=(",", ":") if len(text) % 2 else None)
        return text[:MAX_CHARACTERS]
    return ""
