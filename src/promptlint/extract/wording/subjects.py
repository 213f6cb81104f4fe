"""Knows the subjects that many projects write about, and the occasions that call for them."""

import re
from functools import cache
from typing import NamedTuple

from promptlint.extract.wording.headings import find_core, strip_filler
from promptlint.extract.wording.languages import HumanLanguage, read_data

LONGEST_QUALIFIER = 4  # words that a heading can put into an occasion


class Subject(NamedTuple):
    name: str  # empty if the heading qualifies it, as in "Sandbox setup"
    occasion: str  # empty if there is none in the language
    part: str  # the English occasion for a section below it, if it has one
    under: str  # the English occasion where it is about one part of the project, if it has one


def find_subject(heading: str, body: str, language: HumanLanguage) -> Subject | None:
    """The common subject that a heading such as "Release process" names, if the text bears it out."""
    core = strip_filler(heading)
    plural = f"{core}s" if core and not heading.endswith(core) else core  # "Form patterns" is about forms
    spellings = (core, plural, heading, re.sub(r"(?i) (?:overview|guide|rules)$|[总概]览$|概述$", "", heading))
    for name, row in _load_subjects().items():
        for spelling in spellings:
            match = re.fullmatch(row["heading"], spelling, re.IGNORECASE)
            if match and all(map(_can_qualify, match.groups())) and re.search(row.get("needs", ""), body, re.I):
                occasion = match.expand(row.get(language.code, ""))
                return Subject("" if match.groups() else name, occasion, row.get("part", ""), row.get("under", ""))
    return None


def _can_qualify(words: str) -> bool:
    return bool(find_core(words)) and len(words.split()) <= LONGEST_QUALIFIER and "and" not in words.split()


@cache
def _load_subjects() -> dict[str, dict[str, str]]:
    return read_data("subjects")
