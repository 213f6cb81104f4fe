"""Tells when a move that is possible would most likely be turned down: the text is needed on nearly every task."""

import posixpath
import re

from promptlint.advice.files import is_main
from promptlint.advice.globs.file_types import is_test
from promptlint.advice.globs.path_index import PathIndex
from promptlint.advice.oversized import Oversized
from promptlint.advice.vocabulary import WordKind, kinds_in_heading

NEARLY_ALL = 0.8  # of the source files
FEWEST_SOURCES = 10  # a share of fewer says little
_SOURCE = r"\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|dart|c|cc|cpp|h|hpp|vue|svelte|exs?|scala)$"
_ALARM = "[🚨⛔⚠🛑❗]"  # stresses a heading in any language
_BESIDE_THE_CODE = ("scripts", "examples", "docs")
_FOR_SOME_TASKS: set[WordKind] = {"task", "recipe", "reference", "examples"}


def is_named_as_standing(found: Oversized) -> bool:
    """Whether its heading, or the name of its file, marks standing rules or everyday work, and no single task."""
    path = found.piece.path
    name = "" if is_main(path) else posixpath.basename(path).partition(".")[0]
    own, of_file = kinds_in_heading(found.section.heading), kinds_in_heading(name)
    if (own | of_file) & _FOR_SOME_TASKS:
        return False
    if re.search(_ALARM, found.section.heading):
        return True
    return bool(own & {"binding", "stress"} or of_file & {"binding", "stress", "everyday"})


def cover_nearly_all_code(globs: tuple[str, ...], index: PathIndex) -> bool:
    """Whether the globs' folders hold the code itself, however many tests, scripts and documents lie beside it."""
    folders = tuple(glob.removesuffix("**") for glob in globs if glob.endswith("/**"))
    if not folders:
        return False
    sources = [path for path in index.files if re.search(_SOURCE, path) and "/" in path and not is_test(path)]
    sources = [path for path in sources if path.partition("/")[0] not in _BESIDE_THE_CODE]
    covered = sum(path.startswith(folders) for path in sources)
    return len(sources) >= FEWEST_SOURCES and covered >= NEARLY_ALL * len(sources)
