"""Finds the topics and files by which someone would know that a text concerns their task."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from promptlint.advice.passages.constructs import split_code
from promptlint.advice.vocabulary import Words
from promptlint.extract.wording.headings import clean_heading, find_core, is_statement, remove_syntax
from promptlint.text.outline import outline
from promptlint.tree.secrets import is_secret

LONGEST_TERM = 45  # characters
LONGEST_LEAD = 4  # words
MOST_CANDIDATES = 60  # each is counted in the whole document
OWN_SHARE = 0.6  # of the document's mentions of a term, which make it this text's own
FOLDER_SHARE = 0.6  # of the paths that a text names, which make their folder its subject
_NAMES_NO_TOPIC = r"(?i)(?:what|why|who|how|no|prefer|things|for|if|in|before|after|during)\b|[a-z]+ \d$"
_LEAD = r"(?m)^(?:[-*+] |\d+\. |\| )?\W{0,3}\*\*([^*\n]+)\*\*"
_PATH = r"(?<![\w./~@$:{}<>*-])(?:\./)?((?:[\w.-]+/)+(?:[\w.-]*\.[a-z]{1,6}\b)?|[\w-]+\.[a-z]{1,6}(?=`))(?![\w/-])"
_IDENTIFIER = r"`((?:--)?[A-Za-z][\w.:-]{3,})(?:\([^`\n]*\))?`"
_SOURCE_BLOCK = r"\W+(?:[jt]sx?|typescript|javascript|py|python|go|rust|java|kotlin|csharp|ruby|php|swift|cpp|dart)\b"
_SOURCE_FILE = (
    r".{3,}\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|cs|rb|php|swift|c|cpp|h|lua|sh|sql|ya?ml|toml|json|vue|zig|dart)"
)


def find_subheadings(body: str) -> list[str]:
    """The headings of its main parts, below a title if it has one."""
    spans = outline(body)
    tops = [at for at, span in enumerate(spans) if span.level and span.parent is None]
    has_title = len(tops) == 1 and not body[: spans[tops[0]].start].strip()
    below = [span for span in spans if span.level and span.parent in tops]
    chosen = below if has_title and below else [spans[at] for at in tops]
    return _keep_telling(clean_heading(span.heading) for span in chosen)


def find_leads(body: str, document: str, most_words: int = LONGEST_LEAD) -> list[str]:
    """The bold words that open its paragraphs and items, but not labels such as "Purpose" that recur."""
    leads = list(dict.fromkeys(re.findall(_LEAD, split_code(body)[0])))[:MOST_CANDIDATES]
    phrases = _keep_telling(clean_heading(lead) for lead in leads if _count(document, f"**{lead}**") == 1)
    return [phrase for phrase in phrases if len(phrase.split()) <= most_words and not is_statement(phrase)]


def find_identifiers(body: str, document: str) -> list[str]:
    """Names from the code that its sentences repeat and the rest of the document seldom uses, the most used first."""
    found = Counter(re.findall(_IDENTIFIER, split_code(body)[0]))
    names = [name for name, count in found.items() if count > 1]
    names = [
        name for name in names if re.search(r"[a-z][A-Z]|\w_\w|^--|^[A-Z]\w+[.:]+\w", name) and not is_secret(name)
    ]
    return _keep_own([name for name in names if not re.search(r"\.[a-z]{1,4}$|[.:-]$", name)], body, document)


def find_files(heading: str, body: str, document: str) -> list[str]:
    """The paths in its heading, or else the folder that holds most of those that it names."""
    if in_heading := _find_paths(f"`{heading}`"):
        return in_heading
    paths = _find_paths(" ".join(re.findall(r"`[^`\s]+`", split_code(body)[0])))
    placed = {path for path in paths if "/" in path}
    folders = Counter(folder for path in placed for folder in _list_folders(path))
    shared = [folder for folder, count in folders.items() if count >= max(2, FOLDER_SHARE * len(placed))]
    return _keep_own(sorted(shared, key=len)[-1:], body, document)


def find_own_folder(path: str) -> list[str]:
    """The folder of a document that lies among the code, as `src/billing/NOTES.md` does."""
    folder = posixpath.dirname(path) + "/"
    is_for_documents = re.search(r"(?i)(?:^|/)(?:\.|docs?/|documentation/|rules/|guides/|specs/)", folder)
    return [] if is_for_documents else _find_paths(folder)


def is_about_code(body: str) -> bool:
    prose, blocks = split_code(body)
    sources = [path for path in _find_paths(prose) if not re.search(r"\.(?:json|ya?ml|toml|sh)$|/$", path)]
    return bool(sources) or any(re.match(_SOURCE_BLOCK, block) for block in blocks)


def _keep_telling(phrases: Iterable[str]) -> list[str]:
    """Leave out "Overview", "Example 2" and "Never do this", which name no topic."""
    named = {phrase: Words(phrase) for phrase in phrases if find_core(phrase) and not re.match(_NAMES_NO_TOPIC, phrase)}
    return [phrase for phrase, words in named.items() if not words.has("binding") and not words.opens_with("examples")]


@lru_cache(maxsize=4096)  # a section is labelled several times, and a document can be long
def _count(document: str, term: str) -> int:
    return document.count(term)


def _keep_own(terms: list[str], body: str, document: str) -> list[str]:
    short = Counter(term for term in terms if len(term) <= LONGEST_TERM and remove_syntax(term))
    counts = {term: body.count(term) for term, _ in short.most_common(MOST_CANDIDATES)}
    own = [term for term, count in counts.items() if count >= OWN_SHARE * _count(document, term)]
    return sorted(own, key=lambda term: -counts[term])


def _find_paths(text: str) -> list[str]:
    """Source files and folders. A folder of one word, such as `src/`, says too little."""
    paths = (path for path in re.findall(_PATH, text) if ".." not in path and not is_secret(path))
    return [path for path in paths if re.fullmatch(_SOURCE_FILE, path) or re.fullmatch(".+/.+/", path)]


def _list_folders(path: str) -> list[str]:
    parts = posixpath.dirname(path).split("/")
    return ["/".join(parts[:depth]) + "/" for depth in range(2, len(parts) + 1)]
