"""Works out which files a section is about, as globs.

A scope that is too narrow loses guidance, and one that is too wide only costs tokens, so every doubt widens it.
"""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from promptlint.advice.document import SCOPE_KEYS
from promptlint.advice.files import is_main
from promptlint.advice.globs.covering import Weights, cover, to_globs, widen
from promptlint.advice.globs.evidence import (
    folders_named_by,
    named_in_text,
    sources_named_by,
    subjects_written_in,
    written_in,
)
from promptlint.advice.globs.feature import find_namesakes, globs_for_feature
from promptlint.advice.globs.file_types import (
    find_sole_language,
    globs_for_ci,
    globs_for_language,
    globs_for_tests,
    is_about_tests,
    is_test,
    names_a_framework,
)
from promptlint.advice.globs.interface import is_about_the_interface, widen_to_views
from promptlint.advice.globs.path_index import PathIndex, index_paths, key_of
from promptlint.advice.oversized import Oversized
from promptlint.advice.scoring.signals import count_signals
from promptlint.advice.triggers import find_trigger
from promptlint.advice.vocabulary import kinds_in_heading
from promptlint.agents.paths import is_in_agent_folder
from promptlint.text.address import Place, find_section_at, find_title, places
from promptlint.text.frontmatter import find_frontmatter, read_by_line
from promptlint.tree import Tree, inside

MAJOR_FOLDER = 0.05  # from this share of the files, a heading that holds a folder's name means that folder
FEWEST_FILES = 3  # in a folder that a heading means
MOSTLY_COMMANDS = 0.5  # the share of a text in shell blocks
_IN_A_TEMPLATE = r"(?:^|/)(?:templates?|skeleton|boilerplate)/"


class FileScope(NamedTuple):
    globs: tuple[str, ...] = ()  # none if the text is about no files, or about most of them
    is_stated: bool = False  # by the author, as opposed to inferred from the files that the text mentions
    is_confirmed: bool = False  # its trigger names these files, or both its heading and its text do
    core: tuple[str, ...] = ()  # narrower globs, for the files that it is mainly about
    feature: tuple[str, ...] = ()  # the narrowest: just the files that it names
    is_named: bool = False  # by a heading that names no task
    is_declared: bool = False  # in the rule's frontmatter
    is_general: bool = False  # it governs all files of a kind, so it is needed as often as those are changed
    is_for_checks: bool = False  # the tests, or the CI jobs
    namesakes: tuple[str, ...] = ()  # files that belong to it wherever they lie

    @property
    def is_by_kind(self) -> bool:
        """Its files are those of a kind, whichever ones the text mentions."""
        return self.is_general or self.is_for_checks

    @property
    def is_backed(self) -> bool:
        """It rests on more than the files that the text mentions, which may only be examples."""
        return self.is_stated or self.is_confirmed or self.is_named or self.is_by_kind

    @property
    def choices(self) -> list[tuple[str, ...]]:
        """The sets of globs that would do, the widest first."""
        return [globs for globs in (self.globs, self.core, self.feature) if globs]


def find_scope(found: Oversized, tree: Tree) -> tuple[str, ...]:
    """The globs of a section that should load by path."""
    return advise_scope(found, tree).globs


def advise_scope(found: Oversized, tree: Tree) -> FileScope:
    """For text that the advice takes to be about certain files, or whose heading or trigger says that it is."""
    is_a_document = found.is_whole and found.piece.kind == "import" and not is_in_agent_folder(found.piece.path)
    if not found.source or is_a_document:
        return FileScope()
    place = None if found.is_whole else find_section_at(found.source, found.section.line)
    scope = scope_in_file(found.piece.path, found.source, place, tree)
    if found.section.kind == "derivable":
        return scope if scope.is_declared else FileScope()
    if not (scope.is_stated or scope.is_by_kind) and count_signals(found.text).share("shell") > MOSTLY_COMMANDS:
        return FileScope()  # whoever runs them need not open a file
    if found.section.kind == "files" or scope.is_stated or scope.is_confirmed:
        return scope
    return scope if scope.is_named and not found.section.trigger else FileScope()


def scope_in_file(path: str, text: str, place: Place | None, tree: Tree) -> FileScope:
    """Of a section or, with no `place`, of the whole file."""
    name = "" if is_main(path) else posixpath.basename(path).partition(".")[0]
    return _scope_of_file(name, text, tree) if place is None else _scope_of_section(name, text, place, tree)


def _scope_of_section(name: str, text: str, place: Place, tree: Tree) -> FileScope:
    """One that names no files is about those of the section that it is part of."""
    every = places(text)
    title = find_title(text)
    headings = place.trail[1:] if title is not None and place.trail[1:] and not name else place.trail
    section = text[place.span.start : place.span.end]
    scope = _scope_of_trigger(section, tree) or work_out_scope([name, *headings], section, tree)
    parent = place.span.parent
    if scope.globs or scope.is_general or parent is None or parent == title:
        return scope
    return _inherit(_scope_of_section(name, text, every[parent], tree))


def _inherit(above: FileScope) -> FileScope:
    return above._replace(is_stated=False, is_confirmed=False, is_named=False)


def _scope_of_file(name: str, text: str, tree: Tree) -> FileScope:
    every = places(text)
    title = find_title(text)
    front = read_by_line(find_frontmatter(text))
    declared = [glob for key in SCOPE_KEYS for glob in front.patterns(key) if glob.strip("*/.")]
    if declared:
        return FileScope(tuple(dict.fromkeys(declared)), is_stated=True, is_declared=True)
    scope = _scope_of_trigger(text[front.end :], tree) or work_out_scope([name], text, tree)
    if scope.is_stated or scope.is_general or title is None:
        return scope
    return work_out_scope([name, every[title].trail[-1]], text, tree)


def _scope_of_trigger(section: str, tree: Tree) -> FileScope | None:
    """For one that opens with a sentence such as "Read this before editing `api/`."."""
    index = index_paths(tree)
    trigger = find_trigger(re.sub(r"\A\s*#.*", "", section))
    folders = [path for path in written_in(trigger, index) if index.is_folder(path) and index.is_minor(path)]
    return FileScope(to_globs(folders, index), is_confirmed=True) if folders else None


def work_out_scope(headings: Sequence[str], text: str, tree: Tree) -> FileScope:
    """`headings` lead down to the section's own. The nearest that names files decides, and the text adds to it."""
    index = index_paths(tree)
    scope = _with_generators(_scope_of_evidence(headings, text, index), headings[-1], index)
    if is_about_tests(headings[-1]) or not is_about_the_interface(headings[-1], text):
        return scope
    globs = widen_to_views(scope.globs, index)
    if globs is None or (globs and globs == scope.globs):
        return scope._replace(core=(), feature=())
    return FileScope(globs, is_confirmed=True, is_general=True)


def _with_generators(scope: FileScope, heading: str, index: PathIndex) -> FileScope:
    """Rules for a project's template also hold for the code that generates such files."""
    if not scope.globs or not all(re.search(_IN_A_TEMPLATE, glob) for glob in scope.globs):
        return scope
    sources = [path for path in sources_named_by(heading, index) if not re.search(_IN_A_TEMPLATE, path)]
    added = to_globs([posixpath.dirname(path) for path in sources], index) if sources else ()
    return scope._replace(globs=scope.globs + added, core=(), feature=()) if added else scope


def _scope_of_evidence(headings: Sequence[str], text: str, index: PathIndex) -> FileScope:
    heading = headings[-1]
    named = named_in_text(text, index, folders_named_by(heading, index))
    weights = {path: weight for path, weight in named.items() if index.is_minor(path)}
    scope = _scope_of_folders(headings, text, weights, index)
    scope = scope._replace(namesakes=() if scope.is_by_kind else find_namesakes(heading, weights))
    if scope.is_stated or scope.is_by_kind or not (feature := globs_for_feature(heading, weights, index)):
        return scope
    is_confirmed = scope.is_confirmed if scope.is_named else not _names_a_task(heading)
    if any(glob.endswith("/**") for glob in scope.globs):
        return scope._replace(feature=feature, is_confirmed=is_confirmed)
    return FileScope(feature, is_confirmed=is_confirmed)


def _scope_of_folders(headings: Sequence[str], text: str, weights: Weights, index: PathIndex) -> FileScope:
    mentioned = cover(weights, index)
    for height, heading in enumerate(reversed(headings)):
        if scope := _scope_of_heading(heading, text, mentioned, weights, index):
            return _inherit(scope) if height else scope
    sources = {path: weight for path, weight in weights.items() if not is_test(path)}
    # The heading alone is too weak a sign of a small folder, but a scope that is made anyway must not lack it.
    hinted = list(filter(index.is_minor, folders_named_by(headings[-1], index)))
    core = to_globs([*found, *hinted], index) if (found := cover(sources, index)) else ()
    # Tests alone are where a feature is checked, not where it is written.
    wider = to_globs([*mentioned, *hinted], index) if not all(map(is_test, mentioned)) else ()
    return FileScope(globs_for_language(headings[-1], index) or wider or core, core=core)


def _scope_of_heading(
    heading: str, text: str, mentioned: list[str], weights: Weights, index: PathIndex
) -> FileScope | None:
    """None if it names no files. "Deployment" is about a task, even where a folder has that name."""
    written = list(filter(index.is_minor, subjects_written_in(heading, index)))
    if not written and is_about_tests(heading):
        test_data = [path for path in written_in(text, index) if index.holds_test_data(path)]
        return FileScope((*globs_for_tests(index, heading, text), *to_globs(test_data, index)), is_for_checks=True)
    if not written and (jobs := globs_for_ci(heading, index)):
        return FileScope(jobs, is_confirmed=True, is_for_checks=True)
    if not written and (language := find_sole_language(heading, index)):
        is_general = not names_a_framework(heading)  # its parts are reference for certain tasks
        return FileScope(globs_for_language(language, index), is_confirmed=True, is_general=is_general)
    named = written or _confirm(folders_named_by(heading, index), weights, index)
    if not named:
        return None
    areas = [path if index.is_folder(path) else widen(path, index) for path in named]
    core = to_globs(areas, index)
    globs = to_globs(areas + mentioned, index) or core
    if _names_a_task(heading):
        return FileScope(globs, core=core)
    is_exact = all(key_of(posixpath.basename(path)) == key_of(heading) for path in named)
    is_stated = all(map(index.is_folder, named)) and (bool(written) or is_exact)
    return FileScope(globs, is_stated, is_confirmed=bool(mentioned) and globs == core, core=core, is_named=True)


def _names_a_task(heading: str) -> bool:
    return bool(kinds_in_heading(heading) & {"task", "recipe"})


def _confirm(folders: Sequence[str], weights: Weights, index: PathIndex) -> list[str]:
    """A small folder may share a word with a heading by chance, so the text must name a file in it."""
    minor = list(filter(index.is_minor, folders))
    confirmed = [folder for folder in minor if any(inside(path, folder) for path in weights)]
    return confirmed or [folder for folder in minor if _is_prominent(folder, index)]


def _is_prominent(folder: str, index: PathIndex) -> bool:
    return index.sizes[folder] >= FEWEST_FILES and ("/" not in folder or index.share(folder) >= MAJOR_FOLDER)
