"""Puts a passage into words: its title, its subject, its topics and its files."""

import re
from functools import cached_property
from typing import NamedTuple

from promptlint.advice.globs.path_index import PathIndex
from promptlint.extract.wording import files, headings, terms
from promptlint.extract.wording.headings import find_core, is_statement, mentions
from promptlint.extract.wording.languages import HumanLanguage
from promptlint.extract.wording.subjects import Subject, find_subject

LONGEST_CONTEXT = 4  # words of the heading above, which can be added to a title
SHORT_SUBJECT = 2  # words, which may need the heading above to be understood
_FOR_A_KIND = r"(?i) (?:patterns?|guidelines|conventions|rules|standards)$"  # "Form component rules"
_CAPTION = r"(?i)\W*(?:do|don.t|good|bad)\W*:"  # "Do: add value"


class Passage(NamedTuple):
    """A section or a whole file that moves."""

    heading: str
    above: str  # the heading above it, or the name of its file
    body: str
    path: str = ""  # if it is a whole file


class Wording:
    def __init__(self, passage: Passage, document: str, index: PathIndex, language: HumanLanguage) -> None:
        self.passage, self.body, self.document = passage, passage.body, document
        self.index, self.language, self.is_english = index, language, language.code == "en"
        self.context = self.phrase(passage.above)
        self.own_subject = self.phrase(passage.heading)
        self.subject = self._choose_subject(self.own_subject)

    @cached_property
    def title(self) -> str:
        """Its heading, after the one above if it needs that."""
        own, above = headings.to_title(self.passage.heading), headings.clean_heading(self.passage.above)
        if not own or self.passage.path:
            return self.subject if own.islower() else own or above
        return f"{above} – {own}" if self.needs_context else own

    @cached_property
    def needs_context(self) -> bool:
        """Whether the heading above says what a short heading is a part of."""
        if self.subject != self.own_subject:
            return True
        is_short = self.common or len(find_core(self.subject).split()) <= SHORT_SUBJECT
        is_a_name = is_a_thing(self.context) and len(self.context.split()) <= LONGEST_CONTEXT
        return bool(is_short and is_a_name) and not (self.passage.path or mentions(self.subject, self.context))

    @cached_property
    def thing(self) -> str:
        """Its subject as it can follow "working on", if that is certain."""
        thing = headings.to_object(self.subject) if self.is_english and is_a_thing(self.subject) else ""
        plural = f"{thing.removeprefix('the ')}s"
        is_a_kind = thing and re.search(_FOR_A_KIND, self.subject) and plural.lower() in self.document.lower()
        return plural if is_a_kind else thing

    @cached_property
    def noun(self) -> str:
        """Its subject as it can follow "involves", if it can."""
        return self.thing or (headings.to_noun(self.subject, self.document) if self.is_english else "")

    @cached_property
    def common(self) -> Subject | None:
        return None if is_statement(self.subject) else find_subject(self.subject, self.body, self.language)

    @property
    def common_name(self) -> str:
        return self.common.name if self.common else ""

    @cached_property
    def common_above(self) -> Subject | None:
        return find_subject(self.context, self.document, self.language)

    @cached_property
    def topics(self) -> terms.Topics:
        """Its subheadings or else its labels or the rows of its table. A lone subheading is the last resort."""
        subheadings = self._reword(terms.find_subheadings(self.body))
        others = (terms.find_leads(self.body, self.document), terms.find_rows(self.body))
        enough = (each for each in (subheadings, *map(self._reword, others)) if len(each.items) >= terms.FEWEST_TOPICS)
        return next(enough, subheadings._replace(has_more=True))

    @cached_property
    def names(self) -> list[str]:
        """Those that it explains one by one, or else its routes or its commands."""
        return terms.find_defined_names(self.body) or terms.find_routes(self.body) or terms.find_commands(self.body)

    @cached_property
    def own_names(self) -> list[str]:
        """Those of its names from the code that the rest of the document hardly uses."""
        said = f"{self.title} {' '.join(self.files)}".casefold()
        return [name for name in terms.find_own_names(self.body, self.document) if name.casefold() not in said]

    @cached_property
    def files(self) -> list[str]:
        found = files.find_own_folder(self.passage.path)
        found = found or files.find_files(find_core(self.subject), self.body, self.document, self.index)
        return [path for path in found if path.rstrip("/") not in self.title]

    def phrase(self, heading: str) -> str:
        """A heading as it would stand in a sentence."""
        cleaned = headings.clean_heading(heading)
        return headings.to_running_text(cleaned, self.document).replace(" & ", " and ") if self.is_english else cleaned

    def _reword(self, topics: terms.Topics) -> terms.Topics:
        items = [label if label.islower() or _is_a_constant(label) else self.phrase(label) for label in topics.items]
        return topics._replace(items=[item for item in dict.fromkeys(items) if item.lower() not in self.title.lower()])

    def _choose_subject(self, heading: str) -> str:
        """The heading above stands in for one that says nothing: "Format" under "Changelog" is about the changelog."""
        core, above = find_core(heading), find_core(self.context)
        if self.passage.path and find_subject(heading, self.body, self.language):
            return heading
        if above and re.match(_CAPTION, self.passage.heading):
            return self.context
        if mentions(self.passage.heading.partition("(")[0], above) and not mentions(heading, above):
            return self.context  # "Shop: deploy", in deploy.md
        return self.context if not heading or (above and not core and not is_statement(above)) else heading


def _is_a_constant(label: str) -> bool:
    return label.isupper() and " " not in label


def is_a_thing(phrase: str) -> bool:
    """Unlike "Other notes" or "Never round twice"."""
    return bool(find_core(phrase)) and not is_statement(phrase)
