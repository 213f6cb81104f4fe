"""Puts a passage into words: its subject, its topics and its files."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from promptlint.extract.wording import headings, occasions, terms
from promptlint.extract.wording.headings import find_core, is_statement, mentions
from promptlint.extract.wording.languages import HumanLanguage
from promptlint.extract.wording.subjects import Subject, find_subject

LONGEST_CONTEXT = 3  # words of the heading above, which can be added to an occasion
FEWEST_TOPICS = 2  # one alone would pass for all that the text holds
LONG_TEXT = 6000  # characters, from which a text earns a longer description
_STOCK_TOPIC = r"(?:testing|documentation|performance) (?:requirements|considerations|standards)"


class Limit(NamedTuple):
    """A description loads on every request, so each list in it is short."""

    items: int
    characters: int

    def take(self, candidates: list[str]) -> list[str]:
        taken: list[str] = []
        for item in candidates:
            if len(taken) < self.items and sum(map(len, taken)) + len(item) <= self.characters:
                taken.append(item)
        return taken


TOPICS, MANY_TOPICS, ACTIVITIES, FILES = Limit(4, 100), Limit(6, 150), Limit(4, 150), Limit(1, 45)
LEADS, IDENTIFIERS = Limit(4, 90), Limit(3, 70)


class Passage(NamedTuple):
    """A section or a whole file that moves."""

    heading: str
    above: str  # the heading above it, or the name of its file
    body: str
    path: str = ""  # if it is a whole file


class Wording:
    def __init__(self, passage: Passage, document: str, language: HumanLanguage) -> None:
        self.passage, self.body, self.document, self.language = passage, passage.body, document, language
        self.is_english = language.code == "en"
        self.context = self._phrase(passage.above)
        self.subject = self._choose_subject(self._phrase(passage.heading))

    @cached_property
    def things(self) -> list[str]:
        """What it is about: its subject or, where that is a sentence or says nothing, the heading above or topics."""
        for phrase in (self.subject, self.context):
            if is_a_thing(phrase):
                return [self._to_object(phrase) + self.tell_from_twins()]
        if is_statement(self.subject):
            return []  # its parts would not tell when the statement applies
        nouns = [topic for topic in self._topics if is_a_thing(topic) and not occasions.find_activity(topic)]
        topics = TOPICS.take(nouns)
        return [self.language.subject.format(topic) for topic in topics] if len(topics) >= FEWEST_TOPICS else []

    @property
    def common_name(self) -> str:
        return self.common.name if self.common else ""

    def choose_topics(self, occasion: str) -> list[str]:
        """What it covers, beyond what its subject and the occasion say."""
        said = f"{self.subject} {occasion}".casefold()
        new = [topic for topic in self._topics if _reword(topic).casefold() not in said]
        if is_statement(self.subject) and _reword(self.subject).casefold() not in occasion.casefold():
            return TOPICS.take([self.subject, *new])
        taken = (MANY_TOPICS if len(self.body) > LONG_TEXT else TOPICS).take(new)
        return taken if len(taken) >= FEWEST_TOPICS else []

    def find_keywords(self) -> list[str]:
        """The name of its main file, or else an aside in its heading. With a vague subject, the best there is."""
        if not find_core(self.subject) and self.is_english and self._topics:
            if self.activities:
                return ["development tasks"]
            return [self.subject] if " " in self.subject else self._topics[:2]
        stems = [PurePosixPath(path).stem for path in self.files[:1]]
        aside = re.findall(r"[A-Za-z]{3,}", headings.find_aside(self.passage.heading))
        return stems or aside

    @cached_property
    def common(self) -> Subject | None:
        return find_subject(self.subject, self.body, self.language)

    @cached_property
    def _topics(self) -> list[str]:
        """Its subheadings or, where it has too few, its identifiers. Bold leads serve only where nothing else tells."""
        topics = [self._phrase(heading) for heading in terms.find_subheadings(self.body)]
        if len(topics) < FEWEST_TOPICS and not find_core(self.subject):
            topics += LEADS.take([self._phrase(lead) for lead in terms.find_leads(self.body, self.document)])
        if len(topics) < FEWEST_TOPICS:
            topics += IDENTIFIERS.take(terms.find_identifiers(self.body, self.document))
        topics = [topic for topic in topics if not re.match(_STOCK_TOPIC, topic)]
        return [topic for topic in dict.fromkeys(topics) if len(topic) <= terms.LONGEST_TERM]

    @cached_property
    def files(self) -> list[str]:
        own_folder = terms.find_own_folder(self.passage.path)
        return own_folder or FILES.take(terms.find_files(self.passage.heading, self.body, self.document))

    def _phrase(self, heading: str) -> str:
        cleaned = headings.clean_heading(heading)
        keeps_case = self.language.subject != "{}" or self.language.code == "ko"
        if keeps_case:
            return cleaned
        running = headings.to_running_text(cleaned, self.document)
        return running.replace(" & ", " and ") if self.is_english else running

    def _choose_subject(self, heading: str) -> str:
        """The heading above stands in for one that says nothing: "Format" under "Changelog" is about the changelog."""
        core, above = find_core(heading), find_core(self.context)
        if self.passage.path and find_subject(heading, self.body, self.language):
            return heading
        if mentions(self.passage.heading, above) and not mentions(heading, above):
            return self.context  # "Shop: deploy", in deploy.md
        if not heading or (above and not core and not is_statement(above)):
            return self.context
        is_one_word = core.isalpha() and core.islower() and above.isalpha() and not mentions(heading, above)
        common = find_subject(heading, self.body, self.language)
        is_common = common and common.name
        if self.is_english and is_one_word and not (self.passage.path or is_common or above.endswith(("s", "ing"))):
            return f"{above} {heading}"  # "Models" under "Backend"
        return heading

    def tell_from_twins(self) -> str:
        """The aside of its heading, where that is all that differs from another: "Builds (iOS)", "Builds (web)"."""
        name = self.passage.heading.partition("(")[0].strip()
        aside = headings.remove_syntax(headings.find_aside(self.passage.heading))
        has_twins = name and len(set(re.findall(rf"# {re.escape(name)} \(.*", self.document))) > 1
        return f" ({aside})" if has_twins and aside else ""

    @cached_property
    def part_above(self) -> str:
        """The part of the project that the heading above names, if the subject does not: "the fare engine"."""
        above = find_core(self.context)
        is_a_name = is_a_thing(above) and len(above.split()) <= LONGEST_CONTEXT and not occasions.find_activity(above)
        if not self.is_english or not is_a_name or mentions(self.subject, above):
            return ""
        is_its_title = self.passage.path and self.common
        common = find_subject(self.context, self.document, self.language)
        return "" if is_its_title or common else self._to_object(self.context)

    @cached_property
    def activities(self) -> str:
        """For a heading such as "Common tasks", many of whose parts are activities."""
        parts = terms.find_subheadings(self.body)
        parts = parts or terms.find_leads(self.body, self.document, headings.LONGEST_SUBJECT)
        found = [occasions.find_activity(self._phrase(part)) for part in parts]
        activities = [clause.removeprefix("when ") for clause in found if re.match(r"when \w+ing", clause)]
        is_vague = not is_a_thing(self.subject)
        if len(activities) < FEWEST_TOPICS or 3 * len(activities) < (1 if is_vague else 2) * len(parts):
            return ""
        listed = ACTIVITIES.take(activities)
        is_whole = is_vague or mentions(" ".join(listed), self.subject)
        return f"when {self.language.list_options(listed)}" if listed and is_whole else ""

    def _to_object(self, subject: str) -> str:
        if self.is_english:
            return headings.to_object(subject, self.document)
        return self.language.subject.format(find_core(subject))


def is_a_thing(phrase: str) -> bool:
    """Whether it can follow "work that involves"."""
    return bool(find_core(phrase)) and not is_statement(phrase)


def _reword(topic: str) -> str:
    """Word a topic so that it can follow "when", or else reduce it to its main words."""
    return occasions.find_activity(topic).removeprefix("when ") or find_core(topic)
