"""Tells the orders that any task must obey from those that belong to the task of their section."""

import re

from promptlint.advice.passages.blocks import Block, blocks_of
from promptlint.advice.passages.prohibitions import STATES_A_FACT, is_binding, is_emphatic
from promptlint.advice.vocabulary import Words

LONG_PASSAGE = 500  # characters; in a longer one, the emphasis may be on something else
LONGEST_DUTY = 200
# What must not be harmed or leak, and acts that are hard to undo. The latter words often mean something harmless.
_AT_STAKE = (
    r"\b(?:prod(?:uction|uctie|uktion|ucción|ução)?|secrets?|credentials?|passwords?|api.keys?|approval)\b"
    r"|生产|密钥|本番|프로덕션|секрет"
)
_GRAVE = (
    rf"(?i){_AT_STAKE}|\b(?:deploy|publish|push|merge|commit|rebase|restart|delete|drop|wipe|truncate|destroy)\b"
    r"|提交|删除|发布|重启|削除|コミット|커밋|삭제|배포|коммит|удал|публик"
)
_EACH_CHANGE = r"(?m)(?:^[\W\d]{0,12}|\. )((?:Each|Every) (?:[\w/-]+ ){0,2}(?:PR|pull request|commit))\b"
_BAN = r"(?im)(?:^[\W\d]{0,12}|[.;:—–] )(?:never|do not|don.t) "
_REST = r"(?:(?![.;] ).){0,100}?"  # of a sentence
_FOR_OTHER_TASKS = (
    rf"(?m)(?:^[\W\d]{{0,12}}|[.:] )(?:All|ALL|Every|EVERY|Any) {_REST}\b(?:MUST|NEVER|ALWAYS)\b",
    rf"{_BAN}(?:hand-edit|manually (?:edit|modify)|(?:edit|modify|write)\b{_REST}\b(?:manually|by hand|generated))",
    rf"{_BAN}(?:put|commit|log|print|hard-?code|expose) {_REST}\b(?:secrets?|credentials?|passwords?|api.keys?)\b",
    rf"{_BAN}(?:force.push|push (?:directly )?to) ",
    rf"(?i)\b(?:update|add|ships?|include)\b{_REST} in the same (?:PR|pull request|commit)\b",
    rf"(?im)(?:^[\W\d]{{0,12}}|[.:] )(?:after|when|whenever) {_REST}\bany {_REST}, (?:always|you must) ",
    r"(?m)^\W{0,12}(?:After (?:writing|modifying|changing)(?: or \w+)? code|Before any (?:commit|push))\b",
    r"(?i)\bkeep (?:[\w-]+ ){0,3}in sync when",
)
_CLAUSE_BREAK = r"[.!?;,]\s|\s[—–-]+\s|[。；，()（）]"


def bans_a_grave_act(text: str, block: Block) -> bool:
    """The act is the very thing that it forbids or governs. A ban in a heading or a lead-in speaks for all below it."""
    if block.tag == "Heading" or block.words.rstrip("* ").endswith((":", "：")):
        below = " ".join(part.words for part in blocks_of(text[block.start : block.end].lstrip())[1:])
        if Words(block.words).has("forbids") and re.search(_GRAVE, below):
            return True
    clauses = re.split(_CLAUSE_BREAK, block.words)
    if len(block.words) > LONG_PASSAGE:
        return any(_is_grave(clause) and is_emphatic(clause) for clause in clauses)
    weighty = [sentence for sentence in list_sentences(block.words) if re.search(_AT_STAKE, sentence, re.IGNORECASE)]
    return any(map(_is_grave, [*clauses, *weighty]))


def speaks_of_harm(block: Block) -> bool:
    """As "Before you deploy, NEVER skip the backup" does, though the ban is on something else."""
    is_long = len(block.words) > LONG_PASSAGE
    return any(_is_grave(each) for each in list_sentences(block.words) if not is_long or is_emphatic(each))


def _is_grave(sentence: str) -> bool:
    words = Words(sentence)
    is_an_order = words.has("forbids") or (words.has("constant") and words.has("obliges"))
    return is_an_order and bool(re.search(_GRAVE, sentence))


def is_a_standing_duty(block: Block) -> bool:
    """Such as "All commits must be signed", emphatic or not."""
    if block.tag not in ("Paragraph", "Item") or len(block.words) > LONGEST_DUTY:
        return False
    if reaches_other_tasks(block.words):
        return True
    sentences = (re.sub(STATES_A_FACT, " ", each) for each in list_sentences(block.words))
    routine = (each for each in sentences if Words(each).has("routine"))
    return bool(find_routines(block.words)) or any(is_binding(each) or Words(each).has("demands") for each in routine)


def reaches_other_tasks(text: str) -> bool:
    """Whether it has an order that an agent breaks, or has to follow, without thinking of the subject around it."""
    plain = text.replace("*", "")
    return any(re.search(pattern, plain) for pattern in _FOR_OTHER_TASKS)


def find_routines(text: str) -> list[str]:
    """The openings of sentences such as "Each feature PR adds a note", which order without a word such as "must"."""
    return re.findall(_EACH_CHANGE, text)


def list_sentences(words: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s|。(?=.)", words)
