"""Turns a heading into words that can stand in a sentence."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from promptlint.advice.passages.constructs import without_code
from promptlint.extract.wording.languages import read_data

LONGEST = 80  # characters
SHORT_WORD = 4  # letters; title case leaves such words as they are, and capitals may be an abbreviation
STEM = 5  # letters that the forms of a word share
LONGEST_SUBJECT = 7  # words; a longer heading is a sentence
_NUMBERING = (
    r"(?i)^\W*(?:(?:step|phase|part|layer|tier|level|stage|pattern|method|option|example|rule|case|chapter"
    r"|law|principle|invariant|lesson|问题|场景|步骤|陷阱|gotcha|pitfall|trap|\w+(?= #)) ?#?[\dA-Z][\d.]*\s*[:：.—–-]"
    r"|[A-Z]\d+:\d+\W+"  # "A01:2021 - Broken access control"
    r"|\d{1,2} ?[·•|–—-] "
    r"|(?:\d+\.)+\d*\s|0\d+\s|\d{3}\s(?-i:(?![a-z]))|\d+[):]|(?-i:[A-Z])\.\s|第.{1,3}[章节節步][:：]?|[一二三四五六七八九十]+、)"
)
_ASIDE = r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|(?<!\bnot )<[^<>]*>"
_SUBTITLE = r":\s(?!(?:in|is|takes|on|and|or) )|：|\s[-–—]+\s|—"
_STATEMENT = r"(?i)\b(?:is|are|must|never|always|should|do|does|don't|not|no|why|what|where|how|when|use|avoid|keep)\b"
_TAKES_AN_ARTICLE = (
    "api|app|backend|cache|cli|client|dashboard|database|engine|flow|framework|frontend|integration|layer|library|loop"
    "|lifecycle|module|package|crate|pipeline|plugin|protocol|registry|runtime|schema|sdk|server|service|system|ui"
    "|hotkey|mechanism|dictionary|driver|handler|manager|parser|adapter|builder|worker|daemon|installer|interface|store"
    "|queue|feature|command|component|proxy|gateway|editor|application|extension|processor|generator|scheduler|harness|model"
)
_TAKES_NO_ARTICLE = (
    r"[a-z]{3,}(?:ing|ation|ption|cution|(?<![isu])s)|management|storage|coverage|recovery|support|search|sync"
    r"|detection|injection|protection|selection|extraction|conversion|discovery|persistence|resolution"
)
_NO_PLAIN_NAME = r"(?i)\b(?:their|its|vs|to|for|in|on|with|of|by|from|as|at|via|per|an?|the|use|run|add|check|\d+)\b"
_IS_COUNTED = (
    "agent|surface|mode|strategy|format|structure|tree|log|syntax|logic|specification|checklist|layout|recipe|scenario"
    "|benchmark|pyramid|map|matrix|hierarchy|contract|catalog|table|sequence"
)
_NO_NOUN = (
    r"(?i)\b(?:vs|example|their|its)\b|(?:ed|ive|ous|atic|-(?:specific|driven|only|wide|level|side))$"
    r"|^(?:run|add|check|commit|configure|verify|from|to|for|with|in|on) "
)
# What a heading says of its own standing: "(MANDATORY)", "(see #12)", "(added 2026-03-01)".
_REMARK = (
    r"(?i)#\d|\b20\d\d\b|\b(?:mandatory|required|critical|important|must|always|never|read|see|new|updated|optional"
    r"|strict|non-negotiable|recommended|current|phase|each)\b|[<>@{}]"
)


def clean_heading(heading: str) -> str:
    """Drop numbering, asides and a subtitle: "3. Refunds (beta) — the basics" gives "Refunds"."""
    text = re.sub(_ASIDE, " ", without_number(heading))
    parts = [part for part in map(remove_syntax, re.split(_SUBTITLE, text)) if part]
    telling = (part for part in parts if find_core(part) or part.lower().endswith(("architecture", "structure")))
    best = next(telling, parts[0] if parts else "")
    return best if len(best) <= LONGEST else best[:LONGEST].rsplit(" ", 1)[0]


def to_title(heading: str) -> str:
    """As its author wrote it, less numbering, markup and remarks: "3. Refunds (NEW)" gives "Refunds"."""
    text = re.sub(_ASIDE, " ", without_number(heading))
    parts = [part for part in map(remove_syntax, re.split(_SUBTITLE, text)) if part]
    parts = parts[1:] if len(parts) > 1 and re.fullmatch(_REMARK, parts[0]) else parts
    title = " – ".join(parts[:1] + [part for part in parts[1:] if not re.search(_REMARK, part)])
    aside = re.search(r"\(([\w ,./+&-]+)\)$", heading.replace("`", ""))
    if title and aside and not re.search(_REMARK, aside[1]) and len(title + aside[0]) < LONGEST:
        title += f" {aside[0]}"
    return title if 0 < len(title) <= LONGEST else clean_heading(heading)


def without_number(heading: str) -> str:
    return re.sub(_NUMBERING, "", re.sub(_NUMBERING, "", heading)).strip()  # twice, as in "4.1 Step 2:"


def without_project_name(heading: str, documents: Iterable[str]) -> str:
    """Every task is about the project. Its name is the title of one of the documents."""
    titles = (re.search(r"\A(?:(?!#).*\n)*+# (.+)", document) for document in documents)
    for name in filter(find_core, (clean_heading(title[1]) for title in titles if title)):
        if match := re.fullmatch(rf"(?i){re.escape(name)}(?:'s)?:? (?:[-–—] )?(\w.+)", heading):
            return match[1]
    return heading


def remove_syntax(text: str) -> str:
    """Drop emoji, and all that an agent or Markdown could take for syntax."""
    text = text.replace("\ufe0f", "").replace("’", "'").replace("·", "・")
    kept = (c if c in "./_+#&',:-、，・" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return " ".join(re.sub("-{3,}", " ", "".join(kept)).split()).replace(" ,", ",").lstrip(" :,").rstrip(" ./:,-")


def strip_filler(subject: str) -> str:
    """Drop the words that say what kind of text it is: "Key billing patterns" gives "billing"."""
    words = _load_words()
    core = re.sub(rf"(?i)^(?:(?:{words['opening']})(?: |$))+", "", subject)
    if re.match(r"(?i)(?:to|of|for|in|and|vs) ", core):
        core = subject  # "Available to spend" is one name
    core = re.sub(rf"(?i)(?:(?:^|,? )(?:{words['closing']}|&)| ?(?:{words['closing_unspaced']}))+$", "", core)
    return re.sub(r" (?:to|of|for|in|/)$|[的の]$", "", core)


def find_core(subject: str) -> str:
    """What it is about, or nothing for a heading such as "Common tasks" or "Correct approach"."""
    core = strip_filler(subject)
    generic = "|".join(_load_words()[kind] for kind in ("opening", "closing", "generic"))
    words = [word for word in re.split(r"[ ,/&-]+", core) if any(map(str.isalpha, word))]
    return "" if all(re.fullmatch(generic, word, re.IGNORECASE) for word in words) else core


def find_aside(heading: str) -> str:
    """What it holds in brackets, which is often a file or an English name."""
    return " ".join(aside[1:-1] for aside in re.findall(_ASIDE, heading))


def to_object(subject: str) -> str:
    """The English subject as it can follow "working on". Empty unless its last word makes that certain."""
    phrase = find_core(subject)
    if not re.fullmatch(r"[\w.+#/-]+(?: [\w.+#/-]+){0,4}", phrase) or re.search(_NO_PLAIN_NAME, phrase):
        return ""
    if " " not in phrase and subject.lower() in (f"core {phrase.lower()}", f"main {phrase.lower()}"):
        phrase = subject  # "the engine" could be any
    last = phrase.split()[-1].lower()
    if re.fullmatch(_TAKES_AN_ARTICLE, last) and (" " in phrase or subject.endswith((phrase, "architecture"))):
        return "" if " / " in phrase or (" and " in phrase and phrase != subject) else f"the {phrase}"
    return phrase if " " in phrase and re.fullmatch(_TAKES_NO_ARTICLE, last) and find_core(last) else ""


def to_noun(subject: str, document: str) -> str:
    """The English subject as it can follow "involves": "email template rules" gives "email templates"."""
    phrase = find_core(subject)
    if not phrase or is_statement(subject) or re.search(_NO_NOUN, phrase):
        return ""
    last = phrase.split()[-1]
    is_cut_short = not subject.endswith(phrase) and last.isalpha() and last.islower() and not last.endswith("ing")
    is_one = re.fullmatch(_IS_COUNTED, last) if " " in phrase else phrase in ("API", "CLI", "SDK", "UI")
    if subject.lower() == f"the {phrase.lower()}" or is_one:
        return f"the {phrase}"
    if is_cut_short and f"{last}s" in document:
        return f"{phrase}s"
    if is_cut_short and phrase == last and not last.endswith(("s", "tion", "ty")):
        return ""
    return _as_the_document_says(phrase, document)


def _as_the_document_says(phrase: str, document: str) -> str:
    """A thing that can be counted needs a plural or an article, and the author's sentences show which."""
    name = re.escape(phrase)
    if re.search(rf"\b[Aa]n? \**(?i:{name})\b", document) and re.search(rf"(?i)\b{name}s\b", document):
        return f"{phrase}s"
    is_one = not phrase.endswith(("s", "ing")) and re.search(rf"\b[Tt]he {name}(?:[.,;:)]| is | has )", document)
    return f"the {phrase}" if is_one else phrase


def is_statement(subject: str) -> bool:
    """Whether it is a sentence, such as "Flags are not global", which cannot follow a verb."""
    return len(subject.split()) > LONGEST_SUBJECT or bool(re.search(_STATEMENT, subject))


def mentions(text: str, subject: str) -> bool:
    """Whether it has a word of the subject, in any form. A subject that says nothing is always mentioned."""
    stems = [word.removesuffix("s")[:STEM] for word in find_core(subject).lower().split()]
    return not stems or any(stem in text.lower() for stem in stems)


def to_running_text(heading: str, document: str) -> str:
    """End title case and capitals, except for the names that the document's sentences also spell that way."""
    prose, ordinary, capitalised = _read_prose(document)
    words = re.findall(r"[A-Za-z]+", heading)
    pairs = [pair for pair in pairwise(words) if all(map(str.istitle, pair)) and prose.count(" ".join(pair)) > 1]
    names = {word for word, count in capitalised.items() if count > 2 * ordinary[word]}
    names |= {word.lower() for pair in pairs for word in pair}
    if any(word.islower() and len(word) > SHORT_WORD for word in heading.split()):  # in sentence case, capitals count
        names |= {word.lower() for word in words[1:] if word.lower() not in ordinary}

    def recase(match: re.Match[str]) -> str:
        word = match[0].lower()
        is_shouting = heading.isupper() and (len(word) > SHORT_WORD or (f" {word} " in document and " " in heading))
        if re.fullmatch(_load_words()["names"], word.title()):
            return word.title() if heading.islower() or match[0].istitle() else match[0]
        if (
            heading.islower()
            and "/" not in heading
            and word not in ordinary
            and re.search(rf"\b{word.upper()}\b", document)
        ):
            return word.upper()  # an abbreviation in a file's name
        return word if is_shouting or (match[0].istitle() and word not in names) else match[0]

    running = re.sub(r"(?<![\w.])(?:[^\W\d_]{2,}|A(?= ))(?![\w.#+])", recase, heading)
    return re.sub(r"\b(Claude|VS) code\b", r"\1 Code", running)


@cache
def _load_words() -> dict[str, str]:
    return {kind: "|".join(options) for kind, options in read_data("words").items()}


@lru_cache(maxsize=16)
def _read_prose(document: str) -> tuple[str, Counter[str], Counter[str]]:
    """Its sentences, the words that they have in lower case, and those that they capitalise in mid-sentence."""
    prose = re.sub(r"(?m)^[ \t]*#.*|\*\*[^*\n]*\*\*|\[[^\[\]\n]*\]", "|", without_code(document))
    ordinary = Counter(re.findall(r"(?<![\w./-])[a-z]+\b(?![./-]\w)", prose))
    return prose, ordinary, Counter(map(str.lower, re.findall(r"\b[a-z]+,? (?=([A-Z][a-z]+)\b)", prose)))
