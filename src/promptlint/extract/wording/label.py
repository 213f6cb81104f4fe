"""Says what a moved text is about and when it is needed: for its skill's description, and for the pointer to it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.pointer import write_pointer
from promptlint.advice.vocabulary import Words
from promptlint.errors import PromptlintError
from promptlint.extract.markdown.cut import without_frontmatter
from promptlint.extract.wording.headings import find_core, mentions
from promptlint.extract.wording.languages import HumanLanguage, detect_language
from promptlint.extract.wording.occasions import LONGEST_CLAUSE, find_clause, find_stated_occasion
from promptlint.extract.wording.passage import Limit, Passage, Wording
from promptlint.extract.wording.tasks import find_task, name_the_subject, name_the_work
from promptlint.text.frontmatter import read_frontmatter

MAX_DESCRIPTION = 1024  # the Agent Skills specification's limit
MOST_OCCASIONS = 3  # in one sentence
FEW_TOPICS = Limit(4, 70)  # in a pointer, or after the author's own trigger
_DATE = r"\b20\d\d-\d\d"
_BROAD_SUBJECTS = ("architecture", "commands", "gotchas", "project-structure")


class Label(NamedTuple):
    language: HumanLanguage
    subject: str
    context: str  # the heading above it, or the name of its file
    topics: tuple[str, ...]  # what it covers, beyond what the subject and the occasion say
    occasion: str  # a clause such as "when adding a payment method"
    keywords: tuple[str, ...]  # to name it by where its subject is missing, or in another script
    common_name: str = ""  # of its subject, if many projects write about that
    is_sure: bool = True  # the occasion is a task, which says enough without the topics
    is_specific: bool = True  # if not, nobody could tell from the occasion when to read the text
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
        """The line that stays. Where no description is listed beside it, the topics make up for an unsure occasion."""
        occasion = self.occasion
        is_listed = paths[0].endswith("/SKILL.md")
        topics = FEW_TOPICS.take(list(self.topics))
        can_follow = self.language.occasion.endswith("{}") and not re.search("[(`]", occasion)
        if topics and can_follow and not (is_listed or self.is_sure or self.own_description):
            occasion += f" ({self.language.comma.join(topics)})"
        return write_pointer(_capitalise(occasion), paths, self.language.code)


def label_sections(passages: Sequence[Passage], document: str, main_text: str = "") -> Label:
    """One label for passages that move together.

    `document` is the whole file that they come from, and `main_text` the project's main instructions.
    """
    text = without_frontmatter(document)
    language = detect_language(text, main_text)
    if len(passages) > 1:
        return _label_group(passages, document, language)
    body = without_frontmatter(passages[0].body)
    wording = Wording(passages[0]._replace(body=body), document, language)
    stated = read_frontmatter(document).text("description") if body.strip() == text.strip() else ""
    below_title = re.sub(r"\A\s*#.*", "", body)
    label = _label(wording)
    if occasion := find_stated_occasion(stated, language) or find_stated_occasion(below_title, language):
        unsaid = [] if mentions(occasion, wording.subject) else [wording.subject]
        topics = FEW_TOPICS.take(list(dict.fromkeys(unsaid + wording.choose_topics(occasion))))
        label = label._replace(occasion=occasion, topics=tuple(topics), is_sure=True, is_specific=True)
    return _with_stated_description(label, " ".join(stated.split()))


def overruled(label: Label, name: str | None, description: str | None) -> Label:
    """With the user's own words. Where their description names an occasion, the pointer names the same."""
    if description and description != label.description:
        occasion = find_clause(description, label.language) or label.occasion
        label = label._replace(occasion=occasion, own_description=description)
    return label._replace(own_name=name or "")


def check_description(description: str) -> None:
    if not description.strip() or len(description) > MAX_DESCRIPTION:
        raise PromptlintError(f"--description takes 1 to {MAX_DESCRIPTION:,} characters")


def _label(wording: Wording) -> Label:
    task = find_task(wording)
    occasion = task or name_the_subject(wording)
    return Label(
        language=wording.language,
        subject=wording.subject,
        context=wording.context,
        topics=tuple(wording.choose_topics(occasion)),
        occasion=occasion,
        keywords=tuple(wording.find_keywords()),
        common_name=wording.common_name,
        is_sure=bool(task),
        is_specific=bool(task or wording.things),
    )


def _label_group(passages: Sequence[Passage], document: str, language: HumanLanguage) -> Label:
    """By the heading that they share. If that says too little of them, as "Architecture" does, by their own."""
    shared = passages[0].above if len({passage.above for passage in passages}) == 1 else ""
    if not find_core(shared) and all(re.search(_DATE, passage.heading) for passage in passages):
        shared = "History"
    parts = (f"# {passage.heading}\n\n{re.sub(r'(?m)^#(?= )', '##', passage.body)}" for passage in passages)
    whole = Wording(Passage(shared, "", "\n\n".join(parts)), document, language)
    if whole.common_name not in _BROAD_SUBJECTS and (whole.common_name or find_core(whole.subject)):
        return _label(whole)
    members = [Wording(passage, document, language) for passage in passages]
    tasks = {member: find_task(member) for member in members}
    clauses = list(dict.fromkeys(filter(None, tasks.values())))
    things = [thing for member in members if not tasks[member] for thing in member.things]
    if len(clauses) + bool(things) > MOST_OCCASIONS:
        clauses, things = [], [thing for member in members for thing in member.things]
    if things:
        clauses.append(name_the_work(list(dict.fromkeys(things)), whole.body, language))
    occasion = language.list_occasions(clauses)
    if not 0 < len(occasion) <= LONGEST_CLAUSE:
        return _label(whole)
    largest = _label(max(members, key=lambda member: len(member.body)))
    subject = " ".join(word for member in members[:2] for word in find_core(member.subject).split()[:2])
    return largest._replace(subject=subject, occasion=occasion, topics=(), is_specific=True)


def _with_stated_description(label: Label, stated: str) -> Label:
    """A rule's own description is kept, and gains an occasion if it names none."""
    if not stated:
        return label
    language, label = label.language, label._replace(is_specific=True)
    if not find_clause(stated, language):
        stated = stated.rstrip(".。") + language.stop + language.space + label.when_to_use
    return label._replace(own_description=stated) if len(stated) <= MAX_DESCRIPTION else label


def _capitalise(text: str) -> str:
    """Unless it opens with a name from the code, such as `useStore`."""
    return text[0].upper() + text[1:] if re.match(r"[^\W\d_A-Z]+(?:[ ,:-]|$)", text) else text
