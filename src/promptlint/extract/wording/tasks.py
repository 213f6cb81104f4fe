"""Writes the occasion for a text whose author states none: a task where that is sure, and otherwise its subject."""

import re

from promptlint.extract.wording.headings import find_core, mentions
from promptlint.extract.wording.languages import HumanLanguage
from promptlint.extract.wording.occasions import find_activity, find_opening_occasion
from promptlint.extract.wording.passage import Wording, is_a_thing
from promptlint.extract.wording.subjects import find_subject
from promptlint.extract.wording.terms import is_about_code


def find_task(wording: Wording) -> str:
    """From the best evidence first. Empty where there is none."""
    common, aside = wording.common, wording.tell_from_twins()
    if common and common.name and common.occasion:
        is_about_a_part = common.under and wording.part_above
        return common.under.format(wording.part_above) if is_about_a_part else common.occasion + aside
    if not wording.is_english:
        return _join_common_parts(wording)
    if activity := find_activity(wording.subject):
        return activity + aside + (f" in {wording.part_above}" if wording.part_above else "")
    qualified = common.occasion + aside if common else ""
    found = wording.activities or _find_own_condition(wording) or qualified
    return found or _find_task_above(wording) or _join_common_parts(wording)


def name_the_subject(wording: Wording) -> str:
    """An occasion that holds for any text: work that involves its subject or its files."""
    things = wording.things or [f'"{wording.subject or "these instructions"}"']
    files = [f"`{path}`" for path in wording.files if path not in wording.subject]
    return name_the_work(things + files, wording.body, wording.language)


def name_the_work(things: list[str], body: str, language: HumanLanguage) -> str:
    template = language.code_occasion if language.code_occasion and is_about_code(body) else language.occasion
    return template.format(language.list_options(things))


def _find_own_condition(wording: Wording) -> str:
    """The occasion that the text's first sentence states, if it is about the whole subject."""
    opening = find_opening_occasion(wording.body)
    return opening if find_core(wording.subject) and mentions(opening, wording.subject) else ""


def _find_task_above(wording: Wording) -> str:
    """For "Mocking" under "Testing"."""
    above = find_subject(wording.context, wording.document, wording.language)
    is_a_part = is_a_thing(wording.subject) and not wording.passage.path
    return above.part.format(wording.things[0]) if above and is_a_part else ""


def _join_common_parts(wording: Wording) -> str:
    """For a heading such as "Testing and deployment"."""
    parts = [part for part in re.split(r" and | & |, | / ", wording.subject) if find_core(part)]
    found = [find_subject(part, wording.body, wording.language) for part in parts]
    clauses = [subject.occasion for subject in found if subject and subject.name and subject.occasion]
    return wording.language.list_occasions(clauses) if len(clauses) == len(parts) else ""
