"""Names a skill after the section that it is made of."""

import re
from collections.abc import Iterator
from itertools import count

from anyascii import anyascii

from promptlint.advice.vocabulary import Words
from promptlint.errors import PromptlintError
from promptlint.extract.wording.headings import find_core, is_statement, strip_filler
from promptlint.extract.wording.label import Label
from promptlint.extract.wording.languages import read_data

MAX_NAME = 64  # the Agent Skills specification's limit
NAME_WORDS = 5
_LATIN_WORD = r"[0-9a-z\u00c0-\u024f\u1e00-\u1eff]+"
_SPELLED_SCRIPTS = r"[\u0370-\u058f\u10a0-\u10ff]"  # Greek, Cyrillic, Armenian and Georgian
_UNSPELLED_SCRIPTS = r"[\u2e80-\ud7ff]{5}"  # a phrase in Chinese, Japanese or Korean
_FILLER = (
    "a|all|an|and|are|at|by|de|del|for|from|how|in|instructions|is|of|or|our|the|this|to|via|vs|when|with|you|your"
)


def names(label: Label) -> Iterator[str]:
    """The user's own name or else valid names without end, the best first."""
    if label.own_name:
        yield label.own_name
        return
    words = _choose_words(label)
    above = _translate(find_core(label.context))[:2]
    if len(set(words)) == 1:
        words = [*above, words[0]]
    if len(set(words)) == 1:
        words = label.common_name.split("-") if label.common_name else _with_its_kind(words[0], label.subject)
    yield _join(words)
    topic = [word for topic in label.topics[:1] for word in _translate(topic)]
    yield _join([*words[:3], *topic] if topic and not above else [*(above or ["project"]), *words])
    yield from (f"{_join(words)}-{number}" for number in count(2))


def _with_its_kind(word: str, subject: str) -> list[str]:
    """One word says enough if it names a task, or says already what kind of text it is."""
    if word == "examples" or Words(subject).has("recipe") or Words(subject).has("task"):
        return [word]
    return ["project" if word == "reference" else word, "reference"]


def check_name(name: str) -> None:
    if len(name) > MAX_NAME or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name):
        raise PromptlintError(f"--name takes up to {MAX_NAME} lower-case letters, digits and inner hyphens: {name!r}")


def _choose_words(label: Label) -> list[str]:
    """From its subject if that can be put in English or spelled out, and else from its text."""
    written = re.findall("[a-z0-9]+", re.sub(r"\b(?:the|an?|our|your) |'s?\b", "", _fold(label.subject)))
    if label.subject.isascii() and 1 < len(written) <= NAME_WORDS and not is_statement(label.subject):
        return written
    from_text = _split(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(label.keywords)))[:3]
    if not label.common_name and not find_core(label.subject) and from_text:
        return from_text
    core = _translate(strip_filler(label.subject))
    words = core if len(core) > 1 else _translate(label.subject)
    is_a_better_name = label.is_sure and "-" in label.common_name
    if label.common_name and len(words) <= 1 and (not label.subject.isascii() or is_a_better_name):
        return label.common_name.split("-")
    if len(words) == 1 and re.search(_UNSPELLED_SCRIPTS, label.subject):  # the glossary knew only a part of it
        return [*from_text, *words]
    from_topics = [word for topic in label.topics[:2] for word in _translate(topic)]
    return words or _spell(label.subject) or from_text or from_topics or _spell_anyhow(label) or ["project"]


def _translate(text: str) -> list[str]:
    """The words of a heading in ASCII: Latin ones without their accents, and others that the glossary knows."""
    folded = _fold(text)
    found = []
    if not folded.isascii():
        for word, entries in read_data("glossary").items():
            found += [(folded.index(entry), word) for entry in entries.split(", ") if entry in folded][:1]
    found += [(match.start(), anyascii(match[0])) for match in re.finditer(_LATIN_WORD, folded)]
    return _split(" ".join(word for _, word in sorted(found)))


def _fold(text: str) -> str:
    return text.casefold().replace("c#", "csharp").replace("c++", "cpp")


def _spell(text: str) -> list[str]:
    """The words of a heading in Latin letters, for the scripts in which that can still be read."""
    return _split(anyascii(text)) if re.search(_SPELLED_SCRIPTS, text) else []


def _spell_anyhow(label: Label) -> list[str]:
    """In any script, except the characters of Japanese, which would get their Chinese readings."""
    subject = re.sub(r"[\u3400-\u9fff]", " ", label.subject) if label.language.code == "ja" else label.subject
    return _split(anyascii(subject))


def _split(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))
    return [word for word in words if len(word) > 1 and not re.fullmatch(_FILLER, word)]


def _join(words: list[str]) -> str:
    name = "-".join(list(dict.fromkeys(words))[:NAME_WORDS])[: MAX_NAME - 8]  # leaves room for a number
    return re.sub(r"-(?:on|not|and|to|for|of|with|)$", "", name)
