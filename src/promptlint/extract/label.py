"""Says what a moved text is about and when it is needed: for its skill's description, and for the pointer to it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from promptlint.advice.pointer import write_pointer
from promptlint.advice.vocabulary import Words
from promptlint.errors import PromptlintError
from promptlint.extract import occasions, terms
from promptlint.extract.cut import without_frontmatter
from promptlint.extract.headings import (
    LONGEST_SUBJECT,
    clean_heading,
    find_aside,
    find_core,
    is_statement,
    to_object,
    to_running_text,
)
from promptlint.extract.languages import Language, detect_language
from promptlint.text.frontmatter import read_frontmatter

MAX_DESCRIPTION = 1024  # the Agent Skills specification's limit
MOST_TOPICS = 5
TOPIC_CHARACTERS = 110  # a description loads on every request
MOST_ACTIVITIES = 5
ACTIVITY_CHARACTERS = 170
LONGEST_CONTEXT = 3  # words of the heading above, which can be added to a subject
MOST_FILES = 2
FILE_CHARACTERS = 60


class Passage(NamedTuple):
    """A section or a whole file that moves."""

    heading: str
    above: str  # the heading above it, or the name of its file
    body: str


class Label(NamedTuple):
    language: Language
    subject: str
    context: str  # the heading above it, or the name of its file
    topics: tuple[str, ...]  # what it covers, beyond what the subject and the occasion say
    occasion: str  # a clause such as "when adding a payment method"
    keywords: tuple[str, ...]  # in Latin letters, to name it by where its subject is in another script
    own_name: str = ""
    own_description: str = ""

    @property
    def is_task(self) -> bool:
        return Words(self.subject).has("recipe") or Words(self.subject).has("task")

    @property
    def description(self) -> str:
        """When to use it, then what it covers."""
        if self.own_description:
            return self.own_description
        covers = self.language.covers.format(self.language.comma.join(self.topics)) if self.topics else ""
        return f"{self.when_to_use}{self.language.space}{covers}".strip()

    @property
    def when_to_use(self) -> str:
        return _capitalise(self.language.use.format(self.occasion).replace("`", ""))

    def pointer(self, *paths: str) -> str:
        """The line that stays. Where no description is listed beside it, it names the topics too."""
        occasion = self.occasion
        if self.topics and not self.own_description and not paths[0].endswith("/SKILL.md"):
            occasion += f" ({self.language.comma.join(self.topics)})"
        return write_pointer(_capitalise(occasion), paths, self.language.code)


def label_sections(passages: Sequence[Passage], document: str) -> Label:
    """One label for passages that move together. `document` is the whole file that they come from."""
    passage = passages[0] if len(passages) == 1 else _merge(passages)
    body = without_frontmatter(passage.body)
    writer = _Writer(detect_language(without_frontmatter(document)), passage._replace(body=body), document)
    context = writer.phrase(passage.above)
    subject = _qualify(writer.phrase(passage.heading), context, writer.language)
    is_whole = body.strip() == without_frontmatter(document).strip()
    stated = " ".join(read_frontmatter(document).text("description").split()) if is_whole else ""
    own_occasion = writer.find_stated_occasion(stated)
    occasion = own_occasion or writer.write_occasion(subject)
    topics = writer.choose_topics(f"{subject} {occasion}")
    if (own_occasion and not _mentions(occasion, subject)) or _is_left_out(subject, occasion):
        topics = (subject, *topics)
    label = Label(writer.language, subject, context, topics, occasion, writer.find_keywords())
    return _with_stated_description(label, stated)


def overruled(label: Label, name: str | None, description: str | None) -> Label:
    """With the user's own words. Where their description names an occasion, the pointer names the same."""
    if description and description != label.description:
        occasion = occasions.find_clause(description, label.language) or label.occasion
        label = label._replace(occasion=occasion, own_description=description)
    return label._replace(own_name=name or "")


def check_description(description: str) -> None:
    if not description.strip() or len(description) > MAX_DESCRIPTION:
        raise PromptlintError(f"--description takes 1 to {MAX_DESCRIPTION:,} characters")


class _Writer(NamedTuple):
    language: Language
    passage: Passage
    document: str

    @property
    def body(self) -> str:
        return self.passage.body

    def phrase(self, heading: str) -> str:
        cleaned = clean_heading(heading)
        return to_running_text(cleaned, self.document) if self.language.code == "en" else cleaned

    def find_stated_occasion(self, description: str) -> str:
        below_title = re.sub(r"\A\s*#.*", "", self.body)
        in_description = occasions.find_stated_occasion(description, self.language)
        return in_description or occasions.find_stated_occasion(below_title, self.language)

    def write_occasion(self, subject: str) -> str:
        """From the best evidence that there is: an activity that it names, a common topic, or its subject and files."""
        if self.language.code == "en" and (
            activity := occasions.find_activity(subject) or self._list_activities(subject)
        ):
            return activity
        return occasions.find_common_occasion(subject, self.language) or self._name_the_work(subject)

    def choose_topics(self, said: str) -> tuple[str, ...]:
        """Its subheadings or, where it has too few, its bold leads and identifiers. None repeats what is `said`."""
        topics = [self.phrase(heading) for heading in terms.find_subheadings(self.body)]
        if len(topics) < 2:
            leads = terms.find_leads(self.body, self.document)
            leads = [self.phrase(lead) if " " in lead else lead for lead in leads]  # one word may well be a name
            topics += leads[: MOST_TOPICS - 1] + terms.find_identifiers(self.body, self.document)[:3]
        new = [topic for topic in dict.fromkeys(topics) if not _is_said(topic, said)]
        return tuple(_take([topic for topic in new if len(topic) <= terms.LONGEST_TERM], MOST_TOPICS, TOPIC_CHARACTERS))

    def find_keywords(self) -> tuple[str, ...]:
        """From an aside in its heading, or else its main file, or its main identifier."""
        files = terms.find_files(self.passage.heading, self.body, self.document)
        stems = [PurePosixPath(path).stem for path in files[:1]]
        aside = re.findall(r"[A-Za-z]{3,}", "" if stems else find_aside(self.passage.heading))
        identifiers = terms.find_identifiers(self.body, self.document)[:1]
        return tuple(stems or aside or identifiers)

    def _list_activities(self, subject: str) -> str:
        """For a heading such as "Common tasks", most of whose subheadings are activities."""
        parts = terms.find_subheadings(self.body) or terms.find_leads(self.body, self.document, LONGEST_SUBJECT)
        headings = [self.phrase(heading) for heading in parts]
        activities = [found[5:] for found in map(occasions.find_activity, headings) if re.match(r"when \w+ing", found)]
        if len(activities) < 2 or 3 * len(activities) < 2 * len(headings):
            return ""
        listed = _take(activities, MOST_ACTIVITIES, ACTIVITY_CHARACTERS)
        if not _mentions(" ".join(listed), subject) and not is_statement(subject):
            listed.append(f"working on {to_object(subject, self.document)}")
        return f"when {self.language.list_options(listed)}"

    def _name_the_work(self, subject: str) -> str:
        files = _take(terms.find_files(self.passage.heading, self.body, self.document), MOST_FILES, FILE_CHARACTERS)
        things = self._name_subject(subject) + [f"`{path}`" for path in files if path not in subject]
        occasion = self.language.occasion.format(self.language.list_options(things))
        if self.language.code != "en":
            return occasion
        if opening := occasions.find_opening_occasion(self.body):
            return opening if _mentions(opening, subject) else f"{opening}, or {occasion.removeprefix('when ')}"
        commands = [] if files else terms.find_commands(self.body, self.document)
        return f"{occasion} or running `{commands[0]}`" if commands else occasion

    def _name_subject(self, subject: str) -> list[str]:
        """Its subject or, where that is a sentence or says nothing, the heading above it or its topics."""
        above = find_core(self.phrase(self.passage.above))
        if not find_core(subject) or is_statement(subject):
            wider = [self.language.subject.format(above)] if above and not is_statement(above) else []
            return wider or list(self.choose_topics("")[:3]) or [f'"{subject or "these instructions"}"']
        if self.language.code != "en":
            return [self.language.subject.format(subject)]
        is_a_name = len(above.split()) <= LONGEST_CONTEXT and not occasions.find_common_occasion(above, self.language)
        return [
            to_object(subject, self.document) + (f" ({above})" if is_a_name and not _mentions(subject, above) else "")
        ]


def _merge(passages: Sequence[Passage]) -> Passage:
    """Several passages as the subsections of one, under the heading above them if they share it."""
    aboves = {passage.above for passage in passages}
    parts = (f"# {passage.heading}\n\n{re.sub(r'(?m)^#(?= )', '##', passage.body)}" for passage in passages)
    return Passage(aboves.pop() if len(aboves) == 1 else "", "", "\n\n".join(parts))


def _qualify(subject: str, context: str, language: Language) -> str:
    """Add the heading above to one that says little: "Models" under "Backend" is about backend models."""
    core, above = find_core(subject), find_core(context)
    if not subject:
        return context
    says_enough = " " in core or (language.code != "en" and core)
    if says_enough or not above or above.casefold() in subject.casefold() or is_statement(above):
        return subject
    if core.casefold() in above.casefold() and core:
        return context
    return f"{above} {subject}" if not core or (len(above.split()) < LONGEST_CONTEXT and core.islower()) else subject


def _with_stated_description(label: Label, stated: str) -> Label:
    """A rule's own description is kept, and gains an occasion if it names none."""
    if not stated:
        return label
    language = label.language
    if not occasions.find_clause(stated, language):
        stated = stated.rstrip(".。") + language.stop + language.space + label.when_to_use
    return label._replace(own_description=stated) if len(stated) <= MAX_DESCRIPTION else label


def _is_left_out(subject: str, occasion: str) -> bool:
    return is_statement(subject) and not occasions.find_activity(subject) and subject not in occasion


def _is_said(topic: str, said: str) -> bool:
    wording = occasions.find_activity(topic).removeprefix("when ") or find_core(topic)
    return wording.casefold() in said.casefold()


def _mentions(text: str, subject: str) -> bool:
    """Whether it has a word of the subject, in any form. A subject that says nothing is always mentioned."""
    stems = [word.removesuffix("s")[: terms.STEM] for word in find_core(subject).lower().split()]
    return not stems or any(stem in text.lower() for stem in stems)


def _take(items: list[str], most: int, characters: int) -> list[str]:
    """The first of them, within both limits."""
    taken: list[str] = []
    for item in items:
        if len(taken) < most and sum(map(len, taken)) + len(item) <= characters:
            taken.append(item)
    return taken


def _capitalise(text: str) -> str:
    """Unless it opens with a name from the code, such as `useStore`."""
    return text[0].upper() + text[1:] if re.match(r"[^\W\d_A-Z]+(?:[ ,:-]|$)", text) else text
