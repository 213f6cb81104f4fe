"""Names and describes a skill in the terms of the section that it is made of."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from promptlint.advice.signals import split_code
from promptlint.advice.words import Words
from promptlint.errors import PromptlintError
from promptlint.text.outline import outline

MAX_NAME = 64  # the Agent Skills specification's limits
MAX_DESCRIPTION = 1024
NAME_WORDS = 5
MOST_TERMS = 5
TERM_CHARACTERS = 80
_ACTIVITY = r"(?i)[a-z]{3,}ing (?:a|an|the|new|on|with|to) |(?:adding|creating|writing|reviewing) (?!guide|tips)"
_FILLER = r"a|all|an|and|are|at|by|for|from|how|in|is|of|or|our|the|this|to|vs|when|with|you|your"


class Label(NamedTuple):
    """What a section is about."""

    subject: str
    context: str  # the heading above it, or the name of its file
    terms: tuple[str, ...]
    is_task: bool
    trigger: str = ""  # the occasion that its own first sentence names
    own_name: str = ""
    own_description: str = ""

    @property
    def occasion(self) -> str:
        """Completes "When ..."."""
        subject = self.subject
        if self.trigger:
            return self.trigger
        if re.match(r"(?i)when ", subject) and not re.match(r"(?i)when to ", subject):
            return subject[5:]
        if re.match(r"(?i)how to ", subject):
            return f"you need {subject[4:]}"
        if self.is_task and re.match(_ACTIVITY, subject):
            return subject
        if self.context.lower() not in subject.lower() and (" " not in subject or Words(subject).has("examples")):
            subject = f"{subject} ({self.context})"
        return f"a task involves {subject}" if self.is_task else f"you need details of {subject}"

    @property
    def description(self) -> str:
        covers = f"Covers {', '.join(self.terms)}. " if self.terms else ""
        named = (
            ""
            if self.subject.casefold() in self.occasion.casefold()
            else f"{self.subject[0].upper()}{self.subject[1:]}. "
        )
        return self.own_description or f"Use when {self.occasion}. {named}{covers}".strip()


def label_of(heading: str, context: str, body: str) -> Label:
    prose = split_code(body)[0]
    opening = re.match(r"\s*When ([^,.:\n]{8,90}),", prose)
    trigger = _plain(opening[1]) if opening and Words(opening[0]).opens_with("occasion") else ""
    subject = _as_running_text(_plain(heading) or _plain(context), prose) or "these instructions"
    is_task = Words(subject).has("recipe") or Words(subject).has("task")
    return Label(subject, _plain(context) if _plain(heading) else "", _terms(body, prose), is_task, trigger)


def overruled(label: Label, name: str | None, description: str | None) -> Label:
    """With the user's own words. Where their description names an occasion, the pointer names the same."""
    named = re.search(r"(?i)\bwhen ([^.;\n]{3,120})", description or "")
    trigger = _plain(named[1]) if named else label.trigger
    return label._replace(trigger=trigger, own_name=name or "", own_description=description or "")


def names(label: Label) -> Iterator[str]:
    """The user's own name or else valid names without end, the best first."""
    if label.own_name:
        yield label.own_name
        return
    words = _english(label.subject)
    if not words:
        words += [word for term in label.terms for word in _english(term)][:3]
    words = words or _english(label.context) or ["project"]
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


def check_description(description: str) -> None:
    if not description.strip() or len(description) > MAX_DESCRIPTION:
        raise PromptlintError(f"--description takes 1 to {MAX_DESCRIPTION:,} characters")


def _plain(text: str) -> str:
    """Without numbering, asides, emoji, and all that an agent or Markdown could take for syntax."""
    text = re.sub(r"^\W*(?:\d+\.)+\d*\s|\([^()]*\)|（[^（）]*）|-{2,}", " ", text)
    kept = (c if c in "./_+#&',:-" or unicodedata.category(c)[0] in "LMN" else " " for c in text.replace("\ufe0f", ""))
    return " ".join("".join(kept).split())[:80].strip(" ./:,_-")


def _as_running_text(heading: str, prose: str) -> str:
    """Title case ends, except for names: words that the prose has capitalised in mid-sentence, and never otherwise."""
    lower, capitalised = set(re.findall(r"\b[a-z]+\b", prose)), set(re.findall(r"\b[a-z]+,? ([A-Z][a-z]+)\b", prose))
    proper = {word for word in capitalised if word.lower() not in lower}
    return re.sub(r"\b[A-Z][a-z]+\b(?![.#+])", lambda word: word[0] if word[0] in proper else word[0].lower(), heading)


def _terms(body: str, prose: str) -> tuple[str, ...]:
    """Its subheadings or, where it has too few, what it most often sets in bold or as code."""
    terms = [span.heading for span in outline(body) if span.level and span.parent is None]
    if len(terms) < 2:
        marked = Counter(bold or code for bold, code in re.findall(r"\*\*([^*\n]+)\*\*|`([^`\n]+)`", prose))
        terms += [term for term, _ in marked.most_common() if 3 < len(term) < 30 and _plain(term) == term.strip("/:")]
    chosen: list[str] = []
    for term in filter(None, dict.fromkeys(map(_plain, terms))):
        if (
            len(chosen) < MOST_TERMS
            and sum(map(len, chosen)) + len(term) <= TERM_CHARACTERS
            and not Words(term).has("binding")
        ):
            chosen.append(term)
    return tuple(chosen)


def _english(text: str) -> list[str]:
    """The words of a heading in ASCII: Latin ones without their accents, and others that the glossary knows."""
    folded = text.casefold()
    found = []
    if not folded.isascii():
        import tomli

        with open(os.path.join(os.path.dirname(__file__), "data", "glossary.toml"), "rb") as file:
            for word, entries in tomli.load(file).items():
                found += [(folded.index(entry), word) for entry in entries.split(", ") if entry in folded][:1]
    for match in re.finditer(r"[0-9a-z\u00c0-\u024f\u1e00-\u1eff]+", folded.replace("c#", "csharp")):
        letters = match[0].translate(str.maketrans("đıłø", "dilo"))
        found.append((match.start(), unicodedata.normalize("NFKD", letters).encode("ascii", "ignore").decode()))
    return [word for _, word in sorted(found) if len(word) > 1 and not re.fullmatch(_FILLER, word)]


def _joined(words: list[str]) -> str:
    name = "-".join(list(dict.fromkeys(words))[:NAME_WORDS])[: MAX_NAME - 8]  # leaves room for a number
    return re.sub(r"-(?:on|not|)$", "", name)
