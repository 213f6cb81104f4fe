"""Names a skill after the section that it is made of."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from promptlint.errors import PromptlintError
from promptlint.extract.label import Label

MAX_NAME = 64  # the Agent Skills specification's limit
NAME_WORDS = 5
_FILLER = r"a|all|an|and|are|at|by|for|from|how|in|is|of|or|our|the|this|to|vs|when|with|you|your"


def names(label: Label) -> Iterator[str]:
    """The user's own name or else valid names without end, the best first."""
    if label.own_name:
        yield label.own_name
        return
    words = _english(label.subject) or [word for term in label.terms for word in _english(term)][:3]
    words = words or _romanised(label.subject)
    words = words or _english(" ".join(label.keywords))[:3] or _english(label.context) or ["project"]
    kind = "guide" if label.is_task else "reference"
    if len(set(words)) == 1:
        words = [*_english(label.context)[:2], words[0]]
    if len(set(words)) == 1:
        words = ["project", kind] if words[0] == kind else [words[0], kind]
    yield _joined(words)
    yield _joined([*_english(label.context)[:2], *words] if _english(label.context) else ["project", *words])
    yield from (f"{_joined(words)}-{number}" for number in count(2))


def check_name(name: str) -> None:
    if len(name) > MAX_NAME or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name):
        raise PromptlintError(f"--name takes up to {MAX_NAME} lower-case letters, digits and inner hyphens: {name!r}")


def _english(text: str) -> list[str]:
    """The words of a heading in ASCII: Latin ones without their accents, and others that the glossary knows."""
    folded = text.casefold()
    found = []
    if not folded.isascii():
        for word, entries in _data("glossary").items():
            found += [(folded.index(entry), word) for entry in entries.split(", ") if entry in folded][:1]
    for match in re.finditer(r"[0-9a-z\u00c0-\u024f\u1e00-\u1eff]+", folded.replace("c#", "csharp")):
        letters = match[0].translate(str.maketrans("đıłø", "dilo"))
        found.append((match.start(), unicodedata.normalize("NFKD", letters).encode("ascii", "ignore").decode()))
    return [word for _, word in sorted(found) if len(word) > 1 and not re.fullmatch(_FILLER, word)]


def _romanised(text: str) -> list[str]:
    """The words of a heading in an alphabet that has a usual spelling in Latin letters."""
    spellings = dict(pair.split("=") for pairs in _data("alphabets").values() for pair in pairs.split())
    bare = (letter for letter in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(letter))
    return _english("".join(spellings.get(letter, letter) for letter in bare))


def _data(name: str) -> dict[str, str]:
    import tomli

    with open(os.path.join(os.path.dirname(__file__), "data", f"{name}.toml"), "rb") as file:
        return tomli.load(file)


def _joined(words: list[str]) -> str:
    name = "-".join(list(dict.fromkeys(words))[:NAME_WORDS])[: MAX_NAME - 8]  # leaves room for a number
    return re.sub(r"-(?:on|not|)$", "", name)
