"""Globs for the files of one feature, for when the folders around them hold much else."""

import posixpath
import re
from collections import Counter

from promptlint.advice.globs.covering import Weights
from promptlint.advice.globs.evidence import is_everyday
from promptlint.advice.globs.file_types import is_test
from promptlint.advice.globs.path_index import PathIndex, is_source, key_of, nearest_named, to_pattern

MOST_GLOBS = 8
SHORTEST_WORD = 4  # letters; a shorter one is part of too many others
LEAST_NAMED = 2  # files that the text must name, since a word can be in one file's name by chance
MOST_LEFT_OUT = 0.67  # the share of the named files that the patterns alone may miss
SMALL_FEATURE = 0.1  # the share of the repository's files above which a word belongs to no one feature


def globs_for_feature(heading: str, weights: Weights, index: PathIndex) -> tuple[str, ...]:
    """`**/*meeting*` for "Meeting detection", if the text names such files. Its other files are added as they are."""
    named = [path for path in weights if not index.is_folder(path) and not is_test(path)]
    word = _find_shared_word(heading, named)
    own = _with_word(word, index.files) if word else {}
    if not own or len(own) > SMALL_FEATURE * len(index.files):
        return ()
    patterns = sorted({pattern for path, pattern in own.items() if _is_code(path) or path in named})
    if len(patterns) > MOST_GLOBS:
        return ()
    others = sorted({to_pattern(path) for path in named if path not in own and path == nearest_named(path)})
    if len(patterns) + len(others) <= MOST_GLOBS:
        return (*patterns, *others)
    return tuple(patterns) if len(others) <= MOST_LEFT_OUT * len(named) else ()


def find_namesakes(heading: str, weights: Weights) -> tuple[str, ...]:
    """The named files with a word of the heading in their own name, as `hooks/useSms.ts` has for "SMS delivery".

    A migration is not edited again.
    """
    words = [word for word in re.findall(r"[A-Za-z]{3,}", heading) if not is_everyday(word)]
    files = [path for path in weights if _is_code(path) and path == nearest_named(path) and "migrations/" not in path]
    found = {path for word in words for path in files if _with_word(word, [posixpath.basename(path)])}
    return tuple(sorted(map(to_pattern, found)))


def _is_code(path: str) -> bool:
    return is_source(path) and not is_test(path)


def _find_shared_word(heading: str, paths: list[str]) -> str:
    """The word of a heading that most of these files have in their name; in the singular if need be."""
    written = [word for word in re.findall(r"[A-Za-z]+", heading) if not is_everyday(word)]
    for words in (written, list(map(key_of, written))):
        counts = Counter({word: len(_with_word(word, paths)) for word in words if len(word) >= SHORTEST_WORD})
        for word, count in counts.most_common(1):
            if count >= LEAST_NAMED:
                return word
    return ""


def _with_word(word: str, paths: list[str]) -> dict[str, str]:
    """The files that have a word in their name or a folder's, each with the glob that finds it."""
    spellings = re.compile(f"(?<![a-z]){word.lower()}|{word.capitalize()}|{word.upper()}|(?<![a-z]){word}")
    found = {}
    for path in paths:
        if match := spellings.search(path):
            folder_end = path.find("/", match.end())
            found[path] = f"**/*{match[0]}*" if folder_end < 0 else f"{to_pattern(path[:folder_end])}/**"
    return found
