"""Finds the occasion that calls for a text, as a clause such as "when adding a payment method"."""

import re

from promptlint.advice.triggers import find_trigger
from promptlint.extract.wording.headings import find_core
from promptlint.extract.wording.languages import HumanLanguage

LONGEST_CLAUSE = 280  # characters
_VERBS = (
    "add|build|bump|change|configure|create|cut|debug|define|deploy|extend|fix|generate|handle|implement|install"
    "|make|migrate|modify|publish|register|release|remove|rename|review|run|test|update|upgrade|write"
)
_NEVER_NOUNS = "add|configure|create|define|improve|modify|optimize|remove|rename|work(?= with)"
# These are seldom anything but verbs. In "Caching strategy" or "Testing tools", the first word is a noun.
_ACTIVITIES = (
    "adding|authoring|bumping|changing|choosing|configuring|creating|cutting|debugging|defining|deploying|diagnosing"
    "|editing|extending|finding|fixing|generating|handling|implementing|installing|investigating|making|managing"
    "|migrating|modifying|moving|opening|porting|preparing|reading|calling|sending"
    "|converting|deleting|disabling|enabling|excluding|exporting|importing|inspecting|querying|regenerating|verifying"
    "|publishing|referencing|registering|releasing|removing"
    "|renaming|resolving|reviewing|running|setting|submitting|troubleshooting|updating|upgrading|using|working|writing"
)
_ONLY_LOOKS_LIKE_ONE = r"(?i)understanding |working (?!with |on |in )|\w+ing and (?!\w+ing\b)"  # "Working directory"
_ANY_ACTIVITY = r"(?i)(?:working|using|writing|making|changing|editing|modifying) "  # "Working with the codebase"
_OBJECT = "(?:a|an|the|new|your)"
_NO_OBJECT = "tips|guide(?:lines)?|notes|strategy|workflow|process|conventions|standards|style|patterns|checklist|rules"


def find_stated_occasion(text: str, language: HumanLanguage) -> str:
    """The occasion in the author's own trigger, such as "Read this before changing a price."."""
    clause = find_clause(find_trigger(text), language)
    if clause and not _is_vague(clause):
        return clause
    return (find_labelled_occasion(text) or _find_stated_reach(text)) if language.code == "en" else ""


def _find_stated_reach(text: str) -> str:
    """That of a first sentence such as "These rules apply when importing fares."."""
    match = re.match(r"\W*(?:These|This) \w+ appl(?:y|ies) (when(?:ever)? \w+ing .+)", text.lstrip()[:LONGEST_CLAUSE])
    return _tidy(match[1]) if match else ""


def find_labelled_occasion(text: str) -> str:
    """That of a first line such as "**When:** After changing a fare."."""
    opening = re.sub(r"\A\s*#.*", "", text).lstrip()[: 2 * LONGEST_CLAUSE].replace("**", "")
    match = re.match(r"(?i)when(?: to (?:use|run))?: +(?:(when|before|after) |(?=[a-z]{3,}ing ))(.+)", opening)
    return _tidy(f"{(match[1] or 'when').lower()} {match[2]}") if match else ""


def find_occasion_in_aside(heading: str) -> str:
    """That of a heading such as "Checklist (before saving a view)"."""
    match = re.search(r"(?i)[(—–] ?(?:read |use |only )*((?:when|before|after) (?!to )[^()]{8,})\)?$", heading)
    clause = _tidy(match[1][0].lower() + match[1][1:]) if match else ""
    return clause if re.match(r"\w+ (?:you |\w+ing )", clause) and not _is_vague(clause) else ""


def find_clause(sentence: str, language: HumanLanguage) -> str:
    """The part of a sentence that says when."""
    for pattern, template in language.clauses:
        if match := re.search(pattern, sentence, re.IGNORECASE):
            clause = match.expand(template)
            return _tidy(clause[0].lower() + clause[1:] if language.code == "en" else clause)
    return ""


def find_opening_occasion(text: str) -> str:
    """The condition of its first sentence, if that names an activity: "When adding a tool, ..."."""
    opening = text.lstrip()[: 2 * LONGEST_CLAUSE].replace("**", "")
    match = re.match(r"When ([a-z]+ing [^.:\n]{3,90}?), follow ", opening)
    match = match or re.match(r"When ([a-z]+ing [^,:\n]{3,90}?)(?:, (?![\w-]+,| ?or |[\w-]+ or )|:)", opening)
    return _tidy(f"when {match[1]}") if match else ""


def find_activity(subject: str) -> str:
    """The occasion that an English heading names by itself: "Adding a tool", "How to add a tool", "Add a tool"."""
    if _is_vague(subject):
        return ""
    if re.match(r"(?i)(?:when|before|after) (?!to )\S", subject):
        return subject
    if match := re.match(rf"(?i)(?:how to )?({_VERBS})( {_OBJECT} .+)", subject):
        return f"when {_to_gerund(match[1].lower())}{match[2]}"
    if match := re.match(rf"(?i)({_NEVER_NOUNS})( .+)", subject):
        return f"when {_to_gerund(match[1].lower())}{match[2]}"
    if re.match(r"(?i)how to \S", subject):
        return f"when you need {subject[4:]}"
    if re.match(_ONLY_LOOKS_LIKE_ONE, subject) or (not find_core(subject) and re.match(_ANY_ACTIVITY, subject)):
        return ""
    is_activity = re.match(
        rf"(?i)(?:{_ACTIVITIES})[ /,]|[a-z]{{3,}}ing (?:{_OBJECT}|with|on|from|into|against) |building (?-i:[A-Z])",
        subject,
    )
    has_object = not re.fullmatch(_NO_OBJECT, subject.partition(" ")[2].lower())
    return f"when {subject[0].lower()}{subject[1:]}" if is_activity and has_object else ""


def _is_vague(clause: str) -> bool:
    """As "when you need more details" is."""
    match = re.match(r"(?i)when you (?:need|want) (?:more )?(.+)", clause)
    return match is not None and not find_core(match[1])


def _to_gerund(verb: str) -> str:
    return (verb + verb[-1] if verb in ("cut", "debug", "run") else verb.removesuffix("e")) + "ing"


def _tidy(clause: str) -> str:
    """Keep its first sentence, with nothing that an agent would import or Markdown would link."""
    clause = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", " ".join(clause.split()))
    clause = re.split(r"(?<!e\.g)(?<!i\.e)(?<!etc)[.;!](?: |$)|。| [—–] |:$|: ", clause)[0]
    if len(clause) > LONGEST_CLAUSE:
        clause = re.sub(r"\s*\([^()]*\)", "", clause)
    if len(clause) > LONGEST_CLAUSE:
        clause = clause[:LONGEST_CLAUSE].rsplit("," if "," in clause[:LONGEST_CLAUSE] else " ", 1)[0]
    clause = re.sub(r"(?<![\w`])@|[<>]|\([^()]*$", "", clause)
    return (clause.replace("`", "") if clause.count("`") % 2 else clause).strip(" ,:")
