"""Finds the topics by which someone would know that a text concerns their task."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from promptlint.advice.passages.constructs import split_code
from promptlint.advice.vocabulary import Words
from promptlint.extract.wording.headings import clean_heading, find_core, is_statement
from promptlint.text.outline import outline
from promptlint.tree.secrets import is_secret

SHORTEST_NAME, LONGEST_TERM = 3, 45  # characters
LONGEST_LEAD = 4  # words
FEWEST_TOPICS = 2  # one alone would pass for all that the text holds
ENOUGH_TOPICS = 3
LONG_PART = 3000  # characters, of which one heading tells too little
FEWEST_NAMES = 4  # which make it an inventory
MOST_REPEATS = 2  # of a label in the document
MOST_CANDIDATES = 60  # each is counted in the whole document
MOST_OWN_NAMES, LONGEST_NAME = 4, 30
OWN_SHARE = 0.5  # of the document's mentions of a name
TABLE_SHARE = 0.3
TELLING_SHARE = 0.5  # of a text's labels; with fewer, those that are left are no fair sample
_NAMES_NO_TOPIC = (
    r"(?i)(?:what|why|who|how|prefer|things|if|in|before|after|during|only|all|every|each|see|ensure|prevents?)\b"
    r"|.$|[a-z]+ ?\d+$|.* - |\W|\d|.* (?:as|by|to|for|with|of|in|on|from|via|return)$"
    r"|.*\bv\d|.*(?-i:\b(?:NEW|COMPLETED?|DONE|READY|ACCOMPLISHED|PROGRESS|ONGOING|TODO)\b)"
    r"|(?:testing|documentation|performance) (?:requirements|considerations|standards)"
)
_SYMPTOM = r"(?i)^no \w+ \w+ed$|\w not (?:found|\w+ing|\w+ed)$"
_PATH = r"\w\.(?!js\b)[a-z]{1,6}\b|^[a-z].*\.js\b|/.*/|[a-z_]/[a-z_]"
_DEFINED_NAME = (
    r"(?m)^(?:[-*+] |\d+\. |\| )\**(?:`([\w./:-]+)(?:\(\))?`|(?<=\*)([\w-]+\.[a-z]{1,4}))\**(?:[:：]| [-–—|(])"
)
# Bold words before a colon or a dash, or alone in their line; and plain words before a colon in a list.
_LEAD = (
    r"(?m)^([-*+] |\d+\. )?[^\w\s*`|]{0,3} ?\*\*([^*\n]+)(?::\*\*|：\*\*|\*\*(?=[:：]| [-–—(]|[ \t\r]*$))"
    r"|^[-*+] ([A-Z][\w /-]{2,30}): "
)
_QUOTED_NAME = r"`([A-Za-z][\w./-]*\w)(?:\([^`\n]*\))?`"
_IS_FROM_THE_CODE = r"[a-z][A-Z]|\w_\w|\w\.(?!md)[a-z]{2,4}$"
_FIRST_CELL = r"(?m)^\| *([^|\n]+)\|.*\n(?![ |:]*-+[ :]*\|)"
_ROUTE = r"\b(?:GET|POST|PUT|PATCH|DELETE)[ `|*]+((?:/api)?(?:/v\d)?/(?!api\b)[\w-]+)"
_COMMAND = r"(?m)^((?:make|just|task|(?:npm|pnpm|yarn|bun|mise) run|pnpm|yarn) [a-z][\w:-]*)"


class Topics(NamedTuple):
    items: list[str]
    has_more: bool = False  # some were left out, other than those such as "Overview"


def find_subheadings(body: str) -> Topics:
    """The headings of its main parts, or of their parts where those tell too little."""
    spans = [span for span in outline(body) if span.level]
    if spans and body.lstrip().startswith("# ") and sum(span.level == 1 for span in spans) == 1:
        del spans[0]  # its title
    found = Topics([])
    for level in sorted({span.level for span in spans})[:2]:
        found = _keep_telling(span.heading for span in spans if span.level <= level)
        if len(found.items) >= max(ENOUGH_TOPICS, len(body) // LONG_PART):
            break
    return found


def find_leads(body: str, document: str, most_words: int = LONGEST_LEAD) -> Topics:
    """The labels of its paragraphs or, with too few, of its items. Not those such as "Purpose" that recur."""
    found = re.findall(_LEAD, split_code(body)[0])[:MOST_CANDIDATES]
    of_paragraphs = [bold for bullet, bold, _ in found if bold and not bullet]
    leads = of_paragraphs if len(of_paragraphs) >= FEWEST_TOPICS else [bold or plain for _, bold, plain in found]
    own = [lead for lead in leads if leads.count(lead) == 1 and document.count(f"**{lead}") <= MOST_REPEATS]
    return _keep_fair_sample(own, len(set(leads)), most_words)


def find_defined_names(body: str) -> list[str]:
    """The files, keys or functions that it explains one by one, in a list or a table."""
    names = [code or bold for code, bold in re.findall(_DEFINED_NAME, split_code(body)[0])]
    names = list(dict.fromkeys(re.sub(r".*/(?=[^/]+\.\w+$)", "", name) for name in names if not is_secret(name)))
    short = [name for name in names if SHORTEST_NAME <= len(name) <= LONGEST_TERM]
    return short if len(short) >= FEWEST_NAMES else []


def find_own_names(body: str, document: str) -> list[str]:
    """The functions, types, keys and files that it quotes more than the other text does, the most frequent first."""
    quoted = [name.rpartition("/")[2] for name in re.findall(_QUOTED_NAME, split_code(body)[0])]
    names = [name for name in dict.fromkeys(quoted) if re.search(_IS_FROM_THE_CODE, name) and not is_secret(name)]
    fitting = [name for name in names[:MOST_CANDIDATES] if SHORTEST_NAME < len(name) <= LONGEST_NAME]
    own = [name for name in fitting if body.count(name) > OWN_SHARE * document.count(name)]
    return sorted(own, key=lambda name: -body.count(name))[:MOST_OWN_NAMES]


def find_rows(body: str) -> Topics:
    """The first column of its tables, if they are much of the text."""
    if sum(len(line) for line in body.splitlines() if line.startswith("|")) < TABLE_SHARE * len(body):
        return Topics([])
    cells = list(dict.fromkeys(cell.strip(" *") for cell in re.findall(_FIRST_CELL, split_code(body)[0] + "\n")))
    cells = [cell for cell in cells if cell.strip(":-") and not re.fullmatch("GET|POST|PUT|PATCH|DELETE", cell)]
    return _keep_fair_sample(cells[:MOST_CANDIDATES], len(cells[:MOST_CANDIDATES]), LONGEST_LEAD)


def find_commands(body: str) -> list[str]:
    """The project's own tasks that its code blocks run, such as `make demo`."""
    commands = dict.fromkeys(re.findall(_COMMAND, "\n".join(split_code(body)[1])))
    own = [command for command in commands if not re.search(r" (?:add|install|i|run|exec|dlx|remove)$", command)]
    return own if len(own) >= FEWEST_TOPICS else []


def find_routes(body: str) -> list[str]:
    """The resources of an HTTP API that it lists."""
    routes = list(dict.fromkeys(re.findall(_ROUTE, body)))
    return routes if len(routes) >= FEWEST_NAMES else []


def _keep_fair_sample(labels: list[str], among: int, most_words: int) -> Topics:
    phrases = [label for label in _keep_telling(labels).items if len(label.split()) <= most_words]
    return Topics(phrases if len(phrases) >= TELLING_SHARE * among else [], len(phrases) < among)


def _keep_telling(labels: Iterable[str]) -> Topics:
    """Leave out "Overview", "Example 2", "Never do this" and paths, which name no topic."""
    phrases = [phrase for phrase in dict.fromkeys(map(clean_heading, labels)) if find_core(phrase)]
    telling = list(filter(_is_telling, phrases))
    return Topics(telling, len(telling) < len(phrases))


def _is_telling(phrase: str) -> bool:
    if len(phrase) > LONGEST_TERM or (is_statement(phrase) and not re.search(_SYMPTOM, phrase)):
        return False
    if re.match(_NAMES_NO_TOPIC, phrase) or re.search(_PATH, phrase):
        return False
    return not Words(phrase).opens_with("examples")
