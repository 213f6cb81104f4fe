"""Says what a section is about, in its own terms: for the pointer to it, and for its skill's description."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.pointer import pointer
from promptlint.advice.signals import split_code
from promptlint.advice.vocabulary import Words
from promptlint.errors import PromptlintError
from promptlint.text.outline import outline

MAX_DESCRIPTION = 1024  # the Agent Skills specification's limit
MOST_TERMS = 5
TERM_CHARACTERS = 80
_ACTIVITY = r"(?i)[a-z]{3,}ing (?:a|an|the|new|on|with|to) |(?:adding|creating|writing|reviewing) (?!guide|tips)"


class Passage(NamedTuple):
    """A section or a whole file that moves."""

    heading: str
    above: str  # the heading above it, or the name of its file
    body: str


class Label(NamedTuple):
    """What a section is about."""

    subject: str
    context: str  # the heading above it, or the name of its file
    terms: tuple[str, ...]
    keywords: tuple[str, ...]  # the words in Latin letters that its text uses most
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
        sentences = [f"Use when {self.occasion}."]
        if self.subject.casefold() not in self.occasion.casefold():
            sentences.append(f"{self.subject[0].upper()}{self.subject[1:]}.")
        if self.terms:
            sentences.append(f"Covers {', '.join(self.terms)}.")
        return self.own_description or " ".join(sentences)

    def pointer(self, *paths: str) -> str:
        return pointer(self.occasion, *paths)


def label_sections(passages: Sequence[Passage], document: str) -> Label:
    """One label for passages that move together. `document` is the whole file that they come from."""
    heading = ", ".join(passage.heading for passage in passages)
    return label_of(heading, passages[0].above, "\n".join(passage.body for passage in passages) or document)


def label_of(heading: str, context: str, body: str) -> Label:
    prose = split_code(body)[0]
    opening = re.match(r"\s*When ([^,.:\n]{8,90}),", prose)
    trigger = _plain(opening[1]) if opening and Words(opening[0]).opens_with("occasion") else ""
    subject = _as_running_text(_plain(heading) or _plain(context), prose) or "these instructions"
    is_task = Words(subject).has("recipe") or Words(subject).has("task")
    keywords = tuple(word for word, _ in Counter(re.findall(r"[a-z]{4,}", body.lower())).most_common(MOST_TERMS))
    return Label(subject, _plain(context) if _plain(heading) else "", _terms(body, prose), keywords, is_task, trigger)


def overruled(label: Label, name: str | None, description: str | None) -> Label:
    """With the user's own words. Where their description names an occasion, the pointer names the same."""
    named = re.search(r"(?i)\bwhen ([^.;\n]{3,120})", description or "")
    trigger = _plain(named[1]) if named else label.trigger
    return label._replace(trigger=trigger, own_name=name or "", own_description=description or "")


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
