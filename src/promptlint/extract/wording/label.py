"""What a moved text holds and when it is needed, as a skill's description and as the pointer to it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.pointer import write_pointer
from promptlint.errors import PromptlintError
from promptlint.extract.wording.headings import find_core
from promptlint.extract.wording.languages import HumanLanguage, load_languages
from promptlint.extract.wording.occasions import find_clause

MAX_DESCRIPTION = 1024  # the Agent Skills specification's limit
# In characters. A description and a pointer load on every request, so their lists are short.
FEW_TOPICS, MANY_TOPICS, MOST_TOPICS = 70, 125, 300
TOPICS_SHARE = 0.025  # of a long text, which earns a longer list
LONG_TEXT = 6000  # characters, which hold more than any heading tells


class Label(NamedTuple):
    language: HumanLanguage
    title: str  # its heading, as the author wrote it
    occasion: str  # a clause such as "when adding a payment method"
    subject: str  # to name it by
    full_occasion: str = ""  # with its files, for the description
    size: int = 0  # in characters
    context: str = ""  # the heading above it, or the name of its file
    summary: str = ""  # the author's first sentence
    topics: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # to name it by where its subject is missing, or in another script
    common_name: str = ""  # of its subject, if many projects write about that
    needs_context: bool = False  # its heading says too little without the one above
    has_more: bool = False  # than those topics
    is_named: bool = False  # the occasion names a part of the project, which says enough for a short text
    is_sure: bool = True  # the occasion is a task, which says enough without the topics
    is_specific: bool = True  # if not, nobody could tell when to read the text
    own_name: str = ""
    own_description: str = ""

    @property
    def description(self) -> str:
        """What it holds, then when to use it."""
        return self.own_description or self.language.space.join([*self._say_what_it_holds(), self.when_to_use])

    @property
    def when_to_use(self) -> str:
        return capitalise(self.language.use.format(self.full_occasion or self.occasion).replace("`", ""))

    def pointer(self, *paths: str, is_under_heading: bool = False, cited: Sequence[str] = ()) -> str:
        """The line that stays. `cited` are headings that other text tells its readers to look for here."""
        language, is_listed = self.language, paths[0].endswith("/SKILL.md")
        is_covered = self.is_sure or (self.is_named and is_under_heading and is_listed)
        says_enough = len(self.topics) == 1 or (is_covered and self.size < LONG_TEXT)
        topics = "" if says_enough else self._list_topics(FEW_TOPICS if is_listed or self.is_named else MANY_TOPICS)
        occasion, can_follow = self.occasion, language.occasion.endswith("{}")
        if can_follow and topics and self.topics[0] in occasion:
            topics = ""
        headings = [f'"{heading}"' for heading in cited if heading.casefold() not in f"{occasion} {topics}".casefold()]
        covered = language.comma.join([*headings, topics]) if topics else language.comma.join(headings)
        if headings and not topics:
            covered += language.more
        if covered and can_follow:
            return write_pointer(capitalise(f"{occasion} ({covered})"), paths, language.code)
        lead = language.covers.format(covered) + language.space if covered else ""
        return lead + write_pointer(capitalise(occasion), paths, language.code)

    @property
    def _is_title_said(self) -> bool:
        return self.title.casefold() in self.occasion.casefold()

    def _say_what_it_holds(self) -> list[str]:
        language, title = self.language, capitalise(self.title)
        earned = min(int(TOPICS_SHARE * self.size), MOST_TOPICS)
        topics = self._list_topics(max(earned, FEW_TOPICS if self.summary else MANY_TOPICS))
        sentences = [self.summary + language.stop] if self.summary else []
        if topics:
            sentences.append(language.covers.format(topics) if self.summary or not title else topics + language.stop)
        if not title or (not sentences and (self._is_title_said or (self.is_sure and not find_core(title)))):
            return sentences
        return [title + language.colon + sentences[0], *sentences[1:]] if sentences else [title + language.stop]

    def _list_topics(self, room: int) -> str:
        taken = _take(self.topics, room, self.language.comma)
        is_partial = self.has_more or len(taken) < len(self.topics)
        return self.language.comma.join(taken) + (self.language.more if taken and is_partial else "")


def overruled(label: Label, name: str | None, description: str | None) -> Label:
    """With the user's own words. Where their description names an occasion, the pointer names the same."""
    if description and description != label.description:
        label = label._replace(own_description=description)
        for language in (label.language, load_languages()["en"]):
            if occasion := find_clause(description, language):
                label = label._replace(language=language, occasion=occasion, is_sure=True)
                break
    return label._replace(own_name=name or "")


def check_description(description: str) -> None:
    if not description.strip() or len(description) > MAX_DESCRIPTION:
        raise PromptlintError(f"--description takes 1 to {MAX_DESCRIPTION:,} characters")


def capitalise(text: str) -> str:
    """Unless it opens with a name from the code, such as `useStore`."""
    return text[0].upper() + text[1:] if re.match(r"[^\W\d_A-Z]+(?:[ ,:-]|$)", text) else text


def _take(items: Sequence[str], room: int, comma: str) -> list[str]:
    taken: list[str] = []
    for item in items:
        if len(comma.join([*taken, item])) <= room:
            taken.append(item)
    return taken
