"""Works out the label of the passages that move together."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from promptlint.advice.globs.path_index import PathIndex
from promptlint.advice.triggers import find_trigger
from promptlint.extract.markdown.cut import without_frontmatter
from promptlint.extract.wording.headings import clean_heading, find_aside, find_core, is_statement, mentions
from promptlint.extract.wording.label import MAX_DESCRIPTION, Label
from promptlint.extract.wording.languages import HumanLanguage, detect_language
from promptlint.extract.wording.occasions import find_clause, find_stated_occasion
from promptlint.extract.wording.opening import find_summary
from promptlint.extract.wording.passage import Passage, Wording, is_a_thing
from promptlint.extract.wording.subjects import BROAD_SUBJECTS, NO_TASK
from promptlint.extract.wording.tasks import find_task, name_the_subject
from promptlint.extract.wording.terms import FEWEST_TOPICS, Topics
from promptlint.text.frontmatter import find_frontmatter, read_by_line, read_frontmatter
from promptlint.text.globs import Globs

MOST_OCCASIONS = 2  # in one sentence
MOST_TITLES, MOST_SUBJECTS = 4, 8
MOST_GLOBS = 5
_GLOB_KEYS = ("paths", "globs", "applyTo")
_PLAIN_GLOB = r"[\w./*{},()\[\]-]{1,80}"
_MISCELLANY = r"(?i)\b(?:gotchas|pitfalls|lessons)\b"
_DATE = r"\b20\d\d-\d\d"


def label_sections(passages: Sequence[Passage], document: str, index: PathIndex, main_text: str = "") -> Label:
    """`document` is the whole file that they come from, and `main_text` the project's main instructions."""
    text = without_frontmatter(document)
    language = detect_language(text, main_text)
    members = [
        Wording(each._replace(body=without_frontmatter(each.body)), document, index, language) for each in passages
    ]
    if len(members) > 1:
        return _label_group(members)
    body, label = members[0].body, _label(members[0])
    is_whole = bool(passages[0].path) or body.strip() == text.strip()
    stated = read_frontmatter(document).text("description") if is_whole else ""
    below_title = re.sub(r"\A\s*#.*", "", body)
    occasion = find_stated_occasion(stated, language) or find_stated_occasion(below_title, language)
    if occasion := occasion or (_name_its_own_globs(document, index, language) if is_whole else ""):
        label = label._replace(occasion=occasion, full_occasion="", is_sure=True, is_specific=True)
    return _with_stated_description(label, " ".join(stated.split()))


def _name_its_own_globs(document: str, index: PathIndex, language: HumanLanguage) -> str:
    """The occasion of a rule whose author says which files it is for."""
    front = read_by_line(find_frontmatter(document))
    globs = [glob for key in _GLOB_KEYS for glob in front.patterns(key) if glob.strip("*/.")]
    if not 0 < len(globs) <= MOST_GLOBS or not all(re.fullmatch(_PLAIN_GLOB, glob) for glob in globs):
        return ""
    listed = language.list_options([f"`{glob}`" for glob in globs])
    template = "when creating or editing {}" if language.code == "en" else language.occasion
    return template.format(listed) if any(map(Globs(globs).matches, index.files)) else ""


def _label(wording: Wording) -> Label:
    task, summary, parts = find_task(wording), find_summary(wording.body), wording.topics
    has_parts = len(parts.items) >= FEWEST_TOPICS
    if find_trigger(summary) or (has_parts and not mentions(summary, wording.subject)):
        summary = ""
    if not has_parts and not summary and wording.names:
        parts = Topics(wording.names)
    is_specific = bool(task) or _can_be_found(wording, has_evidence=bool(summary or parts.items or wording.files))
    is_bare = not task and not summary and len(parts.items) < FEWEST_TOPICS
    if is_bare and len(wording.own_names) >= FEWEST_TOPICS:
        parts = Topics([*parts.items, *wording.own_names], has_more=True)
    occasion = task or name_the_subject(wording, [] if wording.thing or parts.items else wording.files[:1])
    said = occasion if task or not wording.noun else ""
    return Label(
        language=wording.language,
        title=wording.title,
        occasion=occasion,
        full_occasion="" if task else name_the_subject(wording, wording.files),
        subject=wording.subject,
        context=wording.context,
        summary=summary,
        topics=tuple(topic for topic in parts.items if _is_news(topic, said)),
        has_more=parts.has_more,
        keywords=tuple(_find_keywords(wording)),
        common_name=wording.common_name,
        needs_context=wording.needs_context and (wording.subject != wording.own_subject or " " not in wording.subject),
        is_named=bool(wording.thing),
        size=len(wording.body),
        is_sure=bool(said) and (bool(task) or wording.is_english),
        is_specific=is_specific,
    )


def _can_be_found(wording: Wording, *, has_evidence: bool) -> bool:
    """Whether an agent could tell when to read it, though no task is named."""
    if wording.common_name == NO_TASK:
        return False
    if not wording.is_english:
        return is_a_thing(wording.subject) or has_evidence
    return bool(wording.noun) or (len(wording.topics.items) >= FEWEST_TOPICS and not is_statement(wording.subject))


def _is_news(topic: str, occasion: str) -> bool:
    """Whatever the form of its first word: "add a port" says no more than "when adding a port"."""
    rest = topic.partition(" ")[2] or topic
    return rest not in occasion or topic[:3] not in occasion


def _find_keywords(wording: Wording) -> list[str]:
    """The name of its main file, or else an aside in its heading."""
    stems = [PurePosixPath(path).stem for path in wording.files[:1]]
    return stems or re.findall(r"[A-Za-z]{3,}", find_aside(wording.passage.heading))


def _label_group(members: list[Wording]) -> Label:
    """By the heading that they share. If that says too little of them, as "Architecture" does, by their own."""
    first, language, passages = members[0], members[0].language, [member.passage for member in members]
    shared = first.passage.above if len({passage.above for passage in passages}) == 1 else ""
    is_log = all(re.search(_DATE, passage.heading) for passage in passages)
    if is_log and not find_core(shared):
        shared = "History"
    parts = (f"## {passage.heading}\n\n" + re.sub(r"(?m)^##?(?= )", "###", passage.body) for passage in passages)
    label = _label(Wording(Passage(shared, "", "\n\n".join(parts)), first.document, first.index, language))
    is_broad = label.common_name in BROAD_SUBJECTS or re.search(_MISCELLANY, shared)
    if not is_broad and (label.common_name or find_core(label.subject)):
        return label._replace(is_named=False)  # their own headings go, so the pointer lists them
    titles = list(dict.fromkeys(clean_heading(passage.heading) for passage in passages))
    subject = " and ".join(_shorten(member.subject) for member in members[:2])
    if first.common_name and all(member.common_name == first.common_name for member in members):
        subject = first.common_name.replace("-", " ")
    elif len(members) > 2:
        subject = _find_shared_start(members) or label.common_name.replace("-", " ") or subject
    label = label._replace(subject=subject, common_name="", full_occasion="", has_more=False, topics=())
    return label._replace(
        title=language.comma.join(titles[:MOST_TITLES]) + language.more * (len(titles) > MOST_TITLES),
        occasion=_join_occasions(members),
        is_sure=True,
        is_specific=any(is_a_thing(title) for title in titles),
    )


def _find_shared_start(members: list[Wording]) -> str:
    """The words with which all of their subjects open."""
    columns = zip(*(find_core(member.subject).split() for member in members), strict=False)
    return " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _shorten(subject: str) -> str:
    words = [word for word in find_core(subject).split() if word.lower() not in ("a", "an", "the", "new")]
    return " ".join(words[:2])


def _join_occasions(members: list[Wording]) -> str:
    """Their tasks if they have few, and else all of their subjects."""
    language, tasks = members[0].language, list(dict.fromkeys(map(find_task, members)))
    if all(tasks) and len(tasks) <= MOST_OCCASIONS:
        return language.list_occasions(tasks)
    quoted = '"{}"' if language.code == "en" else language.subject
    things = dict.fromkeys(member.noun or quoted.format(member.own_subject) for member in members)
    return language.occasion.format(language.list_options(list(things)[:MOST_SUBJECTS]))


def _with_stated_description(label: Label, stated: str) -> Label:
    """A rule's own description is kept, and gains an occasion if it names none."""
    if not stated:
        return label
    language, label = label.language, label._replace(is_specific=True)
    if not find_clause(stated, language):
        stated = stated.rstrip(".。") + language.stop + language.space + label.when_to_use
    return label._replace(own_description=stated) if len(stated) <= MAX_DESCRIPTION else label
