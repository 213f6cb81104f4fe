"""Finds the sentences that send the agent to a file, as opposed to those that only mention one."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from promptlint.advice.pointer import opens_with_pointer
from promptlint.text.imports import find_outside_code

from ._prose import blank_samples, split_into_blocks

# From the surest down: the line that `extract` writes, a link, "read FILE", and any looser wording.
Form = Literal["pointer", "link", "read", "mention"]

_DOCUMENTS = ("md", "mdx", "mdc", "rst", "adoc")
_OTHER_FILES = "c cpp cs go h java js json jsx kt php prisma proto py rb rs sh sql swift toml ts tsx txt vue yaml yml"
_MAX_SENTENCE = 1000
_LONGEST_PATH = 300
_EXTENSION = re.compile(rf"\.(?:{'|'.join([*_DOCUMENTS, *_OTHER_FILES.split()])})(?![\w/-]|\.\w)")
_WORD = re.compile(r"[^\s`'\"()\[\]|,;=：，。（）、「」]*")
_LINK_ENDS = (")", "#", ' "')
_FILE = "\ue000"  # stands for a path in a sentence
_READ = r"\b(?:read|re-read|see|consult|refer to)(?![\w-])"
_LOOK = (
    r"\b(?:follow|load|review|check|study|look (?:at|in)|start (?:with|at|from)"
    r"|(?:documented|described|defined|explained|covered|detailed|outlined|found|lives?|are|is) (?:in|at))(?![\w-])"
)
_DIRECT_ORDER = rf"{_READ}(?: and follow| also| first| the| file|,| and)*\W*{_FILE}"
_ORDER = rf"(?:{_READ}|{_LOOK})(?:\W+[\w'’/-]+){{0,7}}\W*{_FILE}"
_ORDER_OF_LIST = rf"(?:{_READ}|{_LOOK})[^.]{{0,60}}:$"
_LIST_IN_DOUBT = r"\b(?:(?:saved|created|generated|written|produced|outputs?)\b[^.]{0,30}|(?:example|pattern)s?):$"
_IF_IT_EXISTS = r"\bif (?:it |one )?(?:exists|(?:is )?present)"
_ONE_OF_SEVERAL = rf"file(?: /|,? or) {_FILE}|{_FILE}(?: /|,? or) file"  # whichever the repository has
_WAY_TO_FIND_OUT = r"\?\W*check\W*$"  # "Any guidelines? Check FILE" expects that there may be none
# The file is an example, may be absent, is gone or still to be made, or lies somewhere else.
_DOUBT = (
    r"\b(?:e\.g|eg|i\.e|such as|for (?:example|instance)|(?:example|pattern)s?(?=:)|like|say|sample|hypothetical"
    r"|(?:check|look|search)(?:ing)? for|exists?|present|available|if any|optional\w*|missing|absent|not found"
    r"|fall ?back|has|have one"
    r"|create\w*|generate\w*|writes?|written|writing to|save[ds]?|produce[ds]?|outputs?|install\w*|cop(?:y|ied)"
    r"|not|never|don't|no longer|removed|deleted|former\w*|previous\w*|renamed|planned|future|todo|tbd|will|memory"
    r"|\w*ignored|untracked|local|private|locally|upstream|sibling|external|repos?|repository|branch|user's|their)\b"
)


class Order(NamedTuple):
    path: str  # as written
    offset: int  # in the text
    form: Form


def is_document(path: str) -> bool:
    return path.rpartition(".")[2] in _DOCUMENTS


def find_paths(text: str) -> set[str]:
    """The words of a text that end like the name of a file. This is much quicker than parsing it."""
    paths = set()
    for end in _EXTENSION.finditer(text):
        backwards = _WORD.match(text[max(end.start() - _LONGEST_PATH, 0) : end.start()][::-1])
        word = backwards[0][::-1] if backwards else ""
        paths.add(word.removeprefix("mdc:").removeprefix("**") + end[0])  # Cursor's links start with mdc:
    return paths


def list_possible_orders(text: str, path: str) -> list[Order]:
    """The surest forms in which the text could send its reader to a path, as far as that shows without parsing it."""
    is_possible: dict[Form, bool] = {"pointer": f"`{path}`" in text, "link": _is_linked(path, text), "read": True}
    return [Order(path, 0, form) for form, possible in is_possible.items() if possible]


def _is_linked(path: str, markdown: str) -> bool:
    return any(f"{path}{end}" in markdown for end in _LINK_ENDS)


def find_orders(text: str, paths: Collection[str]) -> Iterator[Order]:
    """Find where the text tells its reader, with no sign of doubt, to read one of the paths."""
    text = blank_samples(text)
    headings = (heading.start for heading in find_outside_code(r"(?m)^(#+) ", text))
    for start, end in pairwise([0, *headings, len(text)]):
        section = text[start:end]
        if any(path in paths for path in find_paths(section)):  # this spares parsing the other sections
            yield from (order._replace(offset=start + order.offset) for order in _find_in_section(section, paths))


def _find_in_section(text: str, paths: Collection[str]) -> Iterator[Order]:
    lead = ""  # the sentence that introduces the current list
    for (start, prose, is_item), (end, _, _) in pairwise([*split_into_blocks(text), (len(text), "", False)]):
        lead = lead if is_item else ""
        written = text[start:end]
        for path in sorted(path for path in find_paths(prose) if path in paths):
            if form := _classify(path, written, prose, lead):
                yield Order(path, start + max(written.find(path), 0), form)
        ending = prose[-_MAX_SENTENCE:].lower()
        if not is_item and (re.search(_ORDER_OF_LIST, ending) or re.search(_LIST_IN_DOUBT, ending)):
            lead = ending.rpartition(". ")[2]


def _classify(path: str, written: str, prose: str, lead: str) -> Form | None:
    """`written` is the Markdown of the block that holds the path, and `prose` its words."""
    if opens_with_pointer(written) and f"`{path}`" in written and not re.search(_IF_IT_EXISTS, prose.lower()):
        return "pointer"
    is_link = "](" not in prose and any(_is_linked(start + path, f"]({written}") for start in ("](", "](mdc:"))
    if not is_link and (f"{path}](" in written or f"{path}`](" in written):
        return None  # the text of a link that leads somewhere else
    if not is_link and _is_in_a_command(path, written):
        return None
    words = _find_sentence(path, prose)
    before = (words.partition(_FILE)[0], prose.partition(path)[0])  # a quotation may hold several sentences
    is_quoted = any(text.count('"') % 2 == 1 for text in before)  # a sample of what to write
    if _FILE not in words or is_quoted or re.search(_DOUBT, f"{lead} {words}"):
        return None
    if re.search(_WAY_TO_FIND_OUT, prose.partition(path)[0][-_MAX_SENTENCE:].lower()):
        return None
    if is_link:
        return "link"
    if re.search(_ONE_OF_SEVERAL, words):
        return None
    if re.search(_DIRECT_ORDER, words):
        return "read"
    return "mention" if lead or re.search(_ORDER, words) else None


def _is_in_a_command(path: str, written: str) -> bool:
    """As in `/review docs/plan.md`, which shows how to call something."""
    code = next((span for span in written.split("`")[1::2] if path in span), "")
    return " " in code.partition(path)[0]


def _find_sentence(path: str, prose: str) -> str:
    """The first sentence with the path, in lower case, with a mark for it and the word "file" for other paths."""
    at = prose.find(path)
    nearby = prose[max(at - _MAX_SENTENCE, 0) : at + _MAX_SENTENCE]
    sentence = next(part for part in re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+", nearby) if path in part)
    for other in sorted(find_paths(sentence), key=len, reverse=True):
        sentence = sentence.replace(other, _FILE if other == path else "file")
    return sentence.lower()
