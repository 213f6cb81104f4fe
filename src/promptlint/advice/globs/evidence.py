"""Collects the files and folders that a section's heading and text name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from promptlint.advice.globs.file_types import is_test
from promptlint.advice.globs.path_index import PathIndex, is_source, key_of
from promptlint.tree import inside

MOST_MEANINGS = 3  # a name that fits more places than this says nothing
NAME_WEIGHT = 0.5  # of an identifier that is spelt like a file, where a written path counts 1
LONGEST_NAME = 3  # words of a heading that may make up one folder's name
LEAST_MISSING = 3
MOST_MISSING = 0.5  # the share of the paths in a text that may lead nowhere
_PATH = r"(?<![\w:/.@-])(?:\./|@/|/)?([\w.@-]+(?:/(?:[\w.@*{}<>\[\]-]+|\([\w-]+\)(?=/)))*/?)"
_QUOTED_PATH = r"`([\w.-]+(?:/[\w.*-]+)*/(?:[\w*-]+\.\w+)?)`"
_IDENTIFIER = r"\b(?:[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]*)+|[a-z0-9]+(?:[_-][a-z0-9]+)+)\b"
_RULED_OUT = r"(?i)\b(?:no|not|without) (?:an? |the )?\w+"  # "From the shell (no plugin)"
_DOCUMENT = r"(?i)\.(?:mdx?|rst|txt)$"
_SETTINGS_AS_CODE = r"\.config\.|^(?:setup|conftest|manage|build|\.\w+)\."
# Headings use these words in their everyday sense, whether or not a folder has the name.
_EVERYDAY_WORDS = """agent app architecture build code common config core data design dev development doc error example
feature file git github guide internal key lib main module note package pattern pkg project reference release rule
script shared source spec src structure style system task tool type util workflow"""
_FOLDER_NAMES = {"documentation": "docs", "database": "db"}
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())


def is_everyday(name: str) -> bool:
    return key_of(name) in _EVERYDAY


def written_in(text: str, index: PathIndex) -> list[str]:
    return [path for paths in _written_paths(text, index) for path in paths]


def subjects_written_in(heading: str, index: PathIndex) -> list[str]:
    """A document in brackets is where to read more: "Retries (see NOTES.md)"."""
    outside = written_in(re.sub(r"\([^()]*\)", " ", heading), index)
    return [path for path in written_in(heading, index) if path in outside or not re.search(_DOCUMENT, path)]


def folders_named_by(heading: str, index: PathIndex) -> list[str]:
    """The folders whose name a heading holds, as "Frontend conventions" does."""
    return _find_longest_names(heading, lambda name: _folders_called(name, index))


def sources_named_by(heading: str, index: PathIndex) -> list[str]:
    """The source files whose name a heading holds, as "Domain layer" does for domain.rs."""
    return _find_longest_names(heading, lambda name: _sources_called(name, index))


def _find_longest_names(heading: str, look_up: Callable[[str], list[str]]) -> list[str]:
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", re.sub(_RULED_OUT, "", heading))
    for length in range(LONGEST_NAME, 0, -1):
        names = ("".join(words[at : at + length]) for at in range(len(words) - length + 1))
        if paths := [path for name in names for path in look_up(name)]:
            return paths
    return []


def _sources_called(name: str, index: PathIndex) -> list[str]:
    called = [] if is_everyday(name) else index.called(name)
    found = [path for path in called if not (index.is_folder(path) or is_test(path) or _is_only_cited(path, index))]
    return found if len(found) <= MOST_MEANINGS else []


def named_in_text(text: str, index: PathIndex, near: Sequence[str]) -> dict[str, float]:
    """Each path with the weight of the evidence for it. Documents and the root's settings are cited by any text.

    A name that fits several places means those in the folders `near`, if any are.
    """
    if _is_about_files_elsewhere(text, index):
        return {}
    weights: dict[str, float] = defaultdict(float)
    for meanings in _written_paths(text, index):
        paths = _prefer_near(meanings, near)
        for path in paths:
            weights[path] += 1 / len(paths)
    for name in dict.fromkeys(re.findall(_IDENTIFIER, text)):
        paths = _prefer_near(_without_tests(index.called(name)), near)
        for path in paths if len(paths) <= MOST_MEANINGS else ():
            weights[path] = max(weights[path], NAME_WEIGHT / len(paths))
    return {path: weight for path, weight in weights.items() if not _is_only_cited(path, index)}


def _is_about_files_elsewhere(text: str, index: PathIndex) -> bool:
    """Such as those of a submodule or another repository. The few of its paths that fit a file here do so by chance."""
    quoted = set(re.findall(_QUOTED_PATH, text))
    missing = [path for path in quoted if not written_in(path, index)]
    return len(missing) >= LEAST_MISSING and len(missing) > MOST_MISSING * len(quoted)


def _is_only_cited(path: str, index: PathIndex) -> bool:
    if "/" in path or index.is_folder(path):
        return path in ("doc", "docs") or bool(re.search(_DOCUMENT, path))
    return not is_source(path) or bool(re.search(_SETTINGS_AS_CODE, path))


def _folders_called(name: str, index: PathIndex) -> list[str]:
    if is_everyday(name):
        return []
    found = [path for path in index.called(_FOLDER_NAMES.get(key_of(name), name)) if index.is_folder(path)]
    found = [path for path in found if not is_test(path) and not re.match(r"(?:docs?|examples?)/", path)]
    outermost = [path for path in found if not any(path.startswith(f"{other}/") for other in found)]
    return outermost if len(outermost) <= MOST_MEANINGS else []


def _prefer_near(paths: list[str], folders: Sequence[str]) -> list[str]:
    return [path for path in paths if any(inside(path, folder) for folder in folders)] or paths


def _without_tests(paths: list[str]) -> list[str]:
    return [path for path in paths if not is_test(path)] or paths


def _written_paths(text: str, index: PathIndex) -> Iterator[list[str]]:
    """What each path in the text can mean. One that leads nowhere, as an example does, stands for its folder."""
    for written in dict.fromkeys(word.rstrip(".") for word in re.findall(_PATH, text)):
        if "/" not in written and "." not in written:
            continue
        names = written.rstrip("/").split("/")
        is_file_or_pattern = bool(re.search(r"[.*{<]", written))
        for length in range(len(names), 0 if is_file_or_pattern or len(names) == 1 else 1, -1):
            if paths := index.ending_in("/".join(names[:length])):
                if len(paths) <= MOST_MEANINGS:
                    yield paths
                break
