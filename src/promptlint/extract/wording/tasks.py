"""Writes the occasion for a text whose author states none: a task where that is sure, and otherwise its subject."""

import re

from promptlint.extract.wording import terms
from promptlint.extract.wording.headings import LONGEST_SUBJECT, find_core, mentions, to_noun, to_object
from promptlint.extract.wording.occasions import find_activity, find_occasion_in_aside, find_opening_occasion
from promptlint.extract.wording.passage import Wording, is_a_thing
from promptlint.extract.wording.subjects import BROAD_SUBJECTS, find_subject

MOST_ACTIVITIES = 6
MOST_TOPICS = 6  # that stand in for a subject


def find_task(wording: Wording) -> str:
    """From the best evidence first. Empty where there is none."""
    common = wording.common
    if wording.is_english and (stated := find_occasion_in_aside(wording.passage.heading)):
        return stated
    if common and common.name and common.occasion:
        return common.part.format(_name_the_part(wording)) if _is_about_one_part(wording) else common.occasion
    if not wording.is_english:
        return _join_common_parts(wording)
    found = find_activity(wording.subject) or _join_activities(wording)
    return found or _find_own_condition(wording) or _join_common_parts(wording)


def name_the_subject(wording: Wording, paths: list[str]) -> str:
    """Work on its subject or, where that would not fit into a sentence, on its topics and files."""
    language, files = wording.language, [f"`{path}`" for path in paths]
    if not wording.is_english:
        subject = language.subject.format(find_core(wording.subject) or wording.title)
        return language.occasion.format(language.list_options([subject, *files]))
    if wording.noun:
        return _find_kind_of_work(wording) + (f", including {' and '.join(files)}" if files else "")
    things = wording.topics.items[:MOST_TOPICS] or [f'"{wording.title or "these instructions"}"']
    return language.occasion.format(language.list_options([*things, *files]))


def _find_kind_of_work(wording: Wording) -> str:
    common, above = wording.common, wording.common_above
    if common and common.occasion:
        core = find_core(wording.subject)
        return common.occasion.format(core, name=core.rpartition(" ")[0].removesuffix(" /"))
    if above and above.below and not wording.passage.path:
        return above.below.format(wording.noun)
    return f"when working on {wording.thing}" if wording.thing else wording.language.occasion.format(wording.noun)


def _is_about_one_part(wording: Wording) -> bool:
    """As "Setup" under "Fare engine" is, for which "when setting up the project" would be wrong."""
    common, above = wording.common, wording.common_above
    is_general = above and above.name in (*BROAD_SUBJECTS, "configuration", "local-setup", wording.common_name)
    is_below_a_part = wording.needs_context and wording.subject == wording.own_subject and not is_general
    return bool(wording.is_english and common and common.part and is_below_a_part and _name_the_part(wording))


def _name_the_part(wording: Wording) -> str:
    if find_activity(wording.context):
        return ""
    return to_object(wording.context) or to_noun(wording.context, wording.document)


def _join_activities(wording: Wording) -> str:
    """For a heading such as "Common tasks", most of whose parts are activities."""
    parts = terms.find_subheadings(wording.body).items
    parts = parts or terms.find_leads(wording.body, wording.document, LONGEST_SUBJECT).items
    found = [find_activity(wording.phrase(part)) for part in parts]
    activities = [clause.removeprefix("when ") for clause in found if re.match(r"when \w+ing", clause)]
    if is_a_thing(wording.subject) or len(activities) < max(terms.FEWEST_TOPICS, len(parts) / 2):
        return ""
    return f"when {wording.language.list_options(activities[:MOST_ACTIVITIES])}"


def _find_own_condition(wording: Wording) -> str:
    """The occasion that the text's first sentence states, if it is about the whole subject."""
    opening = find_opening_occasion(wording.body)
    is_for_all = re.search(r", follow th(?:is|ese) ", wording.body.lstrip().partition(".")[0])
    return opening if is_for_all or (find_core(wording.subject) and mentions(opening, wording.subject)) else ""


def _join_common_parts(wording: Wording) -> str:
    """For a heading such as "Testing and deployment"."""
    parts = [part for part in re.split(r" and | & |, | / ", wording.subject) if find_core(part)]
    found = [find_subject(part, wording.body, wording.language) for part in parts]
    clauses = [subject.occasion for subject in found if subject and subject.name and subject.occasion]
    return wording.language.list_occasions(clauses) if len(clauses) == len(parts) else ""
