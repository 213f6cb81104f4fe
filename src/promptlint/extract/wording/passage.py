"""Puts a passage into words: its subject, the occasion that calls for it, and its topics."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from promptlint.extract.wording import headings, occasions, terms
from promptlint.extract.wording.headings import find_core, is_statement, mentions
from promptlint.extract.wording.languages import Language

LONGEST_CONTEXT = 3  # words of the heading above, which can be added to a subject
LONG_TEXT = 6000  # characters, from which a text earns a longer description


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


TOPICS, MANY_TOPICS, ACTIVITIES, FILES = Limit(5, 110), Limit(9, 190), Limit(5, 170), Limit(2, 60)
LEADS, IDENTIFIERS = Limit(4, 90), Limit(3, 70)


class Passage(NamedTuple):
    """A section or a whole file that moves."""

    heading: str
    above: str  # the heading above it, or the name of its file
    body: str
    path: str = ""  # if it is a whole file


class Wording:
    def __init__(self, passage: Passage, document: str, language: Language) -> None:
        self.passage, self.body, self.document, self.language = passage, passage.body, document, language
        self.is_english = language.code == "en"
        self.context = self._phrase(passage.above)
        self.subject = self._qualify(self._phrase(passage.heading)) + self._tell_from_twins()

    def write_occasion(self) -> str:
        """From the best evidence that there is: an activity that it names, a common topic, or its subject and files."""
        if self.is_english and (activity := occasions.find_activity(self.subject)):
            return activity + self._add_context()
        if self.is_english and (activities := self._list_activities()):
            return activities
        return occasions.find_common_occasion(self.subject, self.language) or self._name_the_work()

    def choose_topics(self, occasion: str) -> list[str]:
        """What it covers, beyond what its subject and the occasion say."""
        said = f"{self.subject} {occasion}".casefold()
        new = [topic for topic in self._topics if _reword(topic).casefold() not in said]
        is_left_out = is_statement(self.subject) and _reword(self.subject).casefold() not in occasion.casefold()
        limit = MANY_TOPICS if len(self.body) > LONG_TEXT else TOPICS
        return limit.take([self.subject, *new] if is_left_out else new)

    def find_keywords(self) -> list[str]:
        """The name of its main file, or else an aside in its heading. With no subject, its first topics."""
        if not self.subject and self.is_english and self._topics:
            return self._topics[:2]
        stems = [PurePosixPath(path).stem for path in self._files[:1]]
        aside = re.findall(r"[A-Za-z]{3,}", headings.find_aside(self.passage.heading))
        return stems or aside

    @cached_property
    def _topics(self) -> list[str]:
        """Its subheadings and, where it has too few, its bold leads and identifiers."""
        topics = [self._phrase(heading) for heading in terms.find_subheadings(self.body)]
        if len(topics) < 2:
            leads = terms.find_leads(self.body, self.document)
            # One word that never occurs in lower case may well be a name.
            leads = [self._phrase(lead) if " " in lead or lead.lower() in self.document else lead for lead in leads]
            topics += LEADS.take(leads) + IDENTIFIERS.take(terms.find_identifiers(self.body, self.document))
        return [topic for topic in dict.fromkeys(topics) if len(topic) <= terms.LONGEST_TERM]

    @cached_property
    def _files(self) -> list[str]:
        own_folder = terms.find_own_folder(self.passage.path)
        return own_folder or FILES.take(terms.find_files(self.passage.heading, self.body, self.document))

    def _phrase(self, heading: str) -> str:
        cleaned = headings.clean_heading(heading)
        return headings.to_running_text(cleaned, self.document) if self.is_english else cleaned

    def _qualify(self, subject: str) -> str:
        """Add the heading above to one that says little: "Models" under "Backend" is about backend models."""
        core, above = find_core(subject), find_core(self.context)
        if not subject:
            return self.context
        says_enough = " " in core or (core and not self.is_english)
        if says_enough or not above or above.casefold() in subject.casefold() or is_statement(above):
            return subject
        if core and core.casefold() in above.casefold():
            return self.context
        reads_as_one = not core or (len(above.split()) < LONGEST_CONTEXT and core.islower())
        return f"{above} {subject}" if reads_as_one else subject

    def _tell_from_twins(self) -> str:
        """The aside of its heading, where that is all that differs from another: "Builds (iOS)", "Builds (web)"."""
        name = self.passage.heading.partition("(")[0].strip()
        aside = headings.remove_syntax(headings.find_aside(self.passage.heading))
        has_twins = name and self.document.count(f"# {name} (") > 1
        return f" ({aside})" if has_twins and aside else ""

    def _add_context(self) -> str:
        """The heading above in brackets, if it is a name that the subject lacks."""
        above = find_core(self.context)
        is_common = occasions.find_common_occasion(above, self.language) or occasions.find_activity(above)
        is_a_name = len(above.split()) <= LONGEST_CONTEXT and not is_common
        return f" ({above})" if is_a_name and not mentions(self.subject, above) else ""

    def _list_activities(self) -> str:
        """For a heading such as "Common tasks", most of whose parts are activities."""
        parts = terms.find_subheadings(self.body)
        parts = parts or terms.find_leads(self.body, self.document, headings.LONGEST_SUBJECT)
        found = [occasions.find_activity(self._phrase(part)) for part in parts]
        activities = [clause.removeprefix("when ") for clause in found if re.match(r"when \w+ing", clause)]
        if len(activities) < 2 or 3 * len(activities) < 2 * len(parts):
            return ""
        listed = ACTIVITIES.take(activities)
        if not mentions(" ".join(listed), self.subject) and not is_statement(self.subject):
            listed.append(f"working on {headings.to_object(self.subject, self.document)}")
        return f"when {self.language.list_options(listed)}"

    def _name_the_work(self) -> str:
        things = self._name_subject() + [f"`{path}`" for path in self._files if path not in self.subject]
        occasion = self.language.occasion.format(self.language.list_options(things))
        if not self.is_english:
            return occasion
        if opening := occasions.find_opening_occasion(self.body):
            return opening if mentions(opening, self.subject) else f"{opening}, or {occasion.removeprefix('when ')}"
        commands = [] if self._files else terms.find_commands(self.body, self.document)
        return f"{occasion} or running `{commands[0]}`" if commands else occasion

    def _name_subject(self) -> list[str]:
        """Its subject or, where that is a sentence or says nothing, the heading above it or its topics."""
        if _is_a_thing(self.subject):
            return [self._to_object(self.subject) + (self._add_context() if self.is_english else "")]
        if _is_a_thing(self.context):
            return [self._to_object(self.context)]
        things = TOPICS.take([topic for topic in self._topics if _is_a_thing(topic)])
        return things or [f'"{self.subject or "these instructions"}"']

    def _to_object(self, subject: str) -> str:
        return headings.to_object(subject, self.document) if self.is_english else self.language.subject.format(subject)


def _is_a_thing(phrase: str) -> bool:
    """Whether it can follow "working on"."""
    return bool(find_core(phrase)) and not is_statement(phrase) and not occasions.find_activity(phrase)


def _reword(topic: str) -> str:
    """As an occasion would say it."""
    return occasions.find_activity(topic).removeprefix("when ") or find_core(topic)
