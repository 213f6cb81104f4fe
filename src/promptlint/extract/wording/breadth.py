"""Tells a heading that names a subject from one under which anything can stand."""

import re

from promptlint.advice.vocabulary import kinds_in_heading
from promptlint.extract.wording.headings import clean_heading, find_core

_GENERAL_WORDS = """about adding advanced architectural architecture available basic best checklist code common
configuration consideration convention core creating critical current decision design detail development example feature
file from general gotcha guide guideline implementation important integration known management note overview pattern
pitfall practice principle process project quick reference rule structure support system technical tool usage using when
with workflow working your
add an and for how in key new of on the to use"""
_HOLDS_ANYTHING = r"(?i)ar(?:ch|qu)ite[ck]?t|overview|架构|アーキテクチャ|아키텍처|архитектур"
_GENERAL = frozenset(_GENERAL_WORDS.split())


def names_a_subject(heading: str) -> bool:
    """Unlike "Architecture", "Key patterns" or "Strict rules"."""
    is_about_anything = re.search(_HOLDS_ANYTHING, heading) or "binding" in kinds_in_heading(heading)
    return not is_about_anything and bool(own_words(heading))


def names_one_thing(heading: str) -> bool:
    """As "Billing model" does. Under "Services" or "Build and deploy", each part has a subject of its own."""
    core = find_core(clean_heading(heading))
    return names_a_subject(heading) and bool(core) and not re.search(r"(?i)[^s]s$|[,&/]| and ", core)


def own_words(heading: str) -> list[str]:
    """Those that headings about other subjects would not share."""
    words = [word.removesuffix("s") for word in re.findall(r"[^\W\d_]{2,}", heading.lower())]
    return [word for word in words if word not in _GENERAL and f"{word}s" not in _GENERAL]
