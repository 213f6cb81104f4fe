"""Checks a scope against the code: a text also governs the files that use the names which it mentions."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import filterfalse
from string import ascii_letters, digits

from promptlint.advice.globs.covering import Weights, merge_places, widen, write_globs
from promptlint.advice.globs.file_types import is_test
from promptlint.advice.globs.path_index import MOST_FILES, PathIndex, index_paths, is_source
from promptlint.advice.globs.scoped import FileScope
from promptlint.advice.passages.constructs import split_code
from promptlint.advice.passages.standing import list_sentences
from promptlint.advice.scoring.signals import count_signals
from promptlint.advice.vocabulary import WordKind, Words
from promptlint.errors import PromptlintError
from promptlint.text.globs import Globs
from promptlint.tree import Tree
from promptlint.tree.secrets import is_secret

MOST_SOURCES = 5000  # of more, an even sample is read
LARGEST_SOURCE = 200_000  # bytes; a larger file is generated
COMMON_NAME = 0.3  # the share of the sources above which a name belongs to the language or a framework
FEWEST_NAMES = 2
WIDELY = 10  # files, and
WIDE_SHARE = 0.03  # their share of all that are worked on
SAMPLE_WEIGHT = 0.5  # of a name that only a code block has, where one in the prose counts 1
# Shares of the use of a text's names:
ENOUGH = 0.85
LEAST = 0.75  # globs that hold less miss files that the text governs
LEAST_OWN = 0.15  # and with less, even the files that it describes
STRAY = 0.05
NEARLY = 0.7  # of what the widest globs hold, with which narrower ones are better
MOST_GLOBS = 8
_NAME = r"\b(?:[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]*)+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b"
_ORDER_WORDS: tuple[WordKind, ...] = ("forbids", "obliges")
_WORDS_ONLY = bytes(byte if chr(byte) in f"{ascii_letters}{digits}_" else ord(" ") for byte in range(256))


def list_choices(scope: FileScope, text: str, tree: Tree, *, is_whole: bool) -> list[tuple[str, ...]]:
    """The sets of globs that would do, the best first. None if the code belies them all."""
    return [_add_files(globs, scope.namesakes) for globs in _check_choices(scope, text, tree, is_whole=is_whole)]


def _add_files(globs: tuple[str, ...], files: Sequence[str]) -> tuple[str, ...]:
    wider = (*globs, *filterfalse(Globs(globs).matches, files))
    return wider if len(wider) <= MOST_GLOBS else globs


def _check_choices(scope: FileScope, text: str, tree: Tree, *, is_whole: bool) -> list[tuple[str, ...]]:
    usage = None if scope.is_declared or scope.is_by_kind or not scope.globs else _Usage(text, tree)
    is_a_description = not is_whole and not count_signals(text).is_full_of_orders
    if not usage or not usage.files:
        if is_a_description and scope.is_stated and scope.core:
            return [scope.core]  # its heading names the folder, and the other paths are only its neighbours
        # A rule that is scoped in place leaves no pointer to make up for a wrong guess.
        return scope.choices if scope.is_backed or not is_whole else []
    # Whoever needs a description looks it up by the pointer. Orders must load by themselves.
    may_miss_users = scope.is_backed and is_a_description
    least = LEAST_OWN if may_miss_users else LEAST
    enough = max(least, NEARLY * usage.share(scope.globs)) if may_miss_users else ENOUGH
    held = [globs for globs in reversed(scope.choices) if usage.share(globs) >= enough]
    held += [globs for globs in scope.choices if usage.share(globs) >= least]
    if (is_whole or is_a_description) and not scope.is_backed:
        return held  # the files that it mentions may only be examples
    wider = [globs for globs in map(usage.widen, scope.choices) if globs and usage.share(globs) >= LEAST]
    return list(dict.fromkeys([*held, *wider]))


def find_widely_governed(text: str, globs: Sequence[str], tree: Tree) -> str:
    """A name that the text gives an order about, and that many files outside the globs use; or nothing."""
    sentences = (each for line in split_code(text)[0].splitlines() for each in list_sentences(line))
    orders = [each for each in sentences if "`" in each and any(map(Words(each).has, _ORDER_WORDS))]
    many = max(WIDELY, WIDE_SHARE * len(index_paths(tree).files))
    matches = Globs(globs).matches
    for name in _weigh_names("\n".join(orders)):
        if sum(not matches(path) for path in tree.derive(_index_words, tree).get(name, ())) >= many:
            return name.decode()
    return ""


class _Usage:
    """Where the names in one text are used. Each name's weight is shared among the source files that have it."""

    def __init__(self, text: str, tree: Tree) -> None:
        self.index = index_paths(tree)
        weights = _weigh_names(text)
        users = tree.derive(_index_words, tree) if len(weights) >= FEWEST_NAMES else {}
        used = {name: users[name] for name in weights if name in users}
        self.files: dict[str, float] = defaultdict(float)
        for name, paths in used.items() if len(used) >= FEWEST_NAMES else ():
            for path in paths:
                self.files[path] += weights[name] / len(paths)

    def share(self, globs: Sequence[str]) -> float:
        return 1 - sum(self._outside(globs).values()) / sum(self.files.values())

    def widen(self, globs: tuple[str, ...]) -> tuple[str, ...]:
        """Add the folders that use the names most. Empty if that takes in most of the repository."""
        total, outside = sum(self.files.values()), self._outside(globs)
        missing, added = sum(outside.values()), []
        for place, weight in _weigh_places(outside, self.index).most_common():
            if missing <= (1 - ENOUGH) * total or weight < STRAY * total:
                break
            added.append(place)
            missing -= weight
        folders = [glob.removesuffix("/**") for glob in globs if self.index.is_folder(glob.removesuffix("/**"))]
        merged = write_globs(merge_places([*folders, *added], self.index), self.index)
        is_merged = Globs(merged).matches
        wider = (*merged, *(glob for glob in globs if not is_merged(glob.replace("**", "file"))))
        matched = sum(map(Globs(wider).matches, self.index.files))
        return wider if len(wider) <= MOST_GLOBS and matched <= MOST_FILES * len(self.index.files) else ()

    def _outside(self, globs: Sequence[str]) -> Weights:
        matches = Globs(globs).matches
        return {path: weight for path, weight in self.files.items() if not matches(path)}


def _weigh_names(text: str) -> dict[bytes, float]:
    prose, blocks = split_code(text)
    in_blocks = re.findall(_NAME, "\n".join(blocks), re.ASCII)
    in_prose = re.findall(_NAME, " ".join(re.findall(r"`[^`\n]+`", prose)), re.ASCII)
    return {name.encode(): SAMPLE_WEIGHT for name in in_blocks} | {name.encode(): 1 for name in in_prose}


def _weigh_places(files: Weights, index: PathIndex) -> Counter[str]:
    """By the folder that stands for each file, or the file itself if it lies in the root or in a huge folder."""
    places: dict[str, float] = defaultdict(float)
    for path, weight in files.items():
        place, folder = widen(path, index), posixpath.dirname(path)
        places[folder if place == path and index.is_minor(folder) else place] += weight
    return Counter(places)


def _index_words(listed: Collection[str], tree: Tree) -> dict[bytes, list[str]]:
    """The source files that have each word, unless it is common."""
    sources = sorted(path for path in index_paths(tree).files if is_source(path) and not is_test(path))
    sources = sources[:: len(sources) // MOST_SOURCES + 1]
    users: dict[bytes, list[str]] = defaultdict(list)
    for path in sources:
        with suppress(PromptlintError):
            if not is_secret(path) and tree.size(path) <= LARGEST_SOURCE:
                for word in set(tree.read(path).translate(_WORDS_ONLY).split()):
                    users[word].append(path)
    return {word: paths for word, paths in users.items() if len(paths) <= max(1, COMMON_NAME * len(sources))}
