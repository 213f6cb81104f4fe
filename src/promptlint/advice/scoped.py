"""Works out which files a section is about, as globs.

A scope that is too narrow loses guidance, and one that is too wide only costs tokens, so every doubt widens it.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from promptlint.advice.document import SCOPE_KEYS
from promptlint.advice.evidence import folders_named_by, named_in_text, written_in
from promptlint.advice.file_types import globs_for_language, globs_for_tests, is_about_tests, is_test
from promptlint.advice.files import is_main
from promptlint.advice.oversized import Oversized
from promptlint.advice.path_index import MOST_FILES, PathIndex, index_paths, key_of, nearest_safe
from promptlint.text.address import Place, find_section_at, places
from promptlint.text.frontmatter import find_frontmatter, read_by_line
from promptlint.text.sections import title_of
from promptlint.tree import Tree, folders_down_to, inside, join

MOST_GLOBS = 5
# Shares of the repository's files:
MAJOR_FOLDER = 0.05  # from this size, a heading that holds a folder's name means that folder
SMALL_FOLDER = 0.1  # up to this size, a folder is taken whole for anything in it
PARENT_FOLDER = 0.35  # and up to this size, for two of its subfolders
# The evidence in a text, where a written path counts 1:
LEAST_EVIDENCE = 1.5
STRAY = 0.12  # with a smaller share of it, a folder is only mentioned in passing
COVERED = 0.6  # the share of it that the globs must hold

Weights = Mapping[str, float]


class FileScope(NamedTuple):
    globs: tuple[str, ...] = ()  # none if the text is about no files, or about most of them
    is_stated: bool = False  # by the author, as opposed to inferred from the files that the text mentions
    core: tuple[str, ...] = ()  # narrower globs, for the files that it is mainly about


def find_scope(found: Oversized, tree: Tree) -> tuple[str, ...]:
    """The globs of a section that the advice takes to be about certain files. A whole import only gets a pointer."""
    if found.section.kind != "files" or not found.source or (found.is_whole and found.piece.kind == "import"):
        return ()
    place = None if found.is_whole else find_section_at(found.source, found.section.line)
    return scope_in_file(found.piece.path, found.source, place, tree).globs


def scope_in_file(path: str, text: str, place: Place | None, tree: Tree) -> FileScope:
    """Of a section or, with no `place`, of the whole file."""
    every = places(text)
    title = title_of([other.span for other in every])
    name = "" if is_main(path) else posixpath.basename(path).partition(".")[0]
    if place is not None:
        headings = place.trail[1:] if title is not None and place.trail[1:] and not name else place.trail
        return work_out_scope([name, *headings], text[place.span.start : place.span.end], tree)
    front = read_by_line(find_frontmatter(text))
    declared = [glob for key in SCOPE_KEYS for glob in front.patterns(key) if glob.strip("*/.")]
    if declared:
        return FileScope(tuple(dict.fromkeys(declared)), is_stated=True)
    by_name = work_out_scope([name], text, tree)
    return by_name if by_name.is_stated or title is None else work_out_scope([name, every[title].trail[-1]], text, tree)


def work_out_scope(headings: Sequence[str], text: str, tree: Tree) -> FileScope:
    """`headings` lead down to the section's own. The nearest that names files decides, and the text adds to it."""
    index = index_paths(tree)
    weights = {path: weight for path, weight in named_in_text(text, index).items() if index.is_minor(path)}
    mentioned = _cover(weights, index)
    for height, heading in enumerate(reversed(headings)):
        written = list(filter(index.is_minor, written_in(heading, index)))
        if not written and is_about_tests(heading):
            return FileScope(globs_for_tests(index))
        if named := written or _confirm(folders_named_by(heading, index), weights, index):
            is_exact = all(key_of(posixpath.basename(path)) == key_of(heading) for path in named)
            is_stated = not height and all(map(index.is_folder, named)) and (bool(written) or is_exact)
            places = [path if index.is_folder(path) else _widen(path, index) for path in named]
            core = _globs(places, index)
            return FileScope(_globs(places + mentioned, index) or core, is_stated, core)
    sources = {path: weight for path, weight in weights.items() if not is_test(path)}
    core = _globs(_cover(sources, index), index)
    return FileScope(globs_for_language(headings[-1], index) or _globs(mentioned, index) or core, core=core)


def _confirm(folders: Sequence[str], weights: Weights, index: PathIndex) -> list[str]:
    """A small folder deep in the tree may share a word with a heading by chance, so the text must name a file in it."""
    minor = list(filter(index.is_minor, folders))
    confirmed = [folder for folder in minor if any(inside(path, folder) for path in weights)]
    return confirmed or [folder for folder in minor if "/" not in folder or index.share(folder) >= MAJOR_FOLDER]


def _cover(weights: Weights, index: PathIndex) -> list[str]:
    """A few folders or files that hold most of the evidence."""
    total = sum(weights.values())
    if total < LEAST_EVIDENCE:
        return []
    chosen = _descend("", weights, STRAY * total, index)
    covered = sum(weight for path, weight in weights.items() if any(inside(path, place) for place in chosen))
    return chosen if covered >= COVERED * total else []


def _descend(place: str, weights: Weights, least: float, index: PathIndex) -> list[str]:
    """The places at or below one that hold its part of the evidence."""
    if index.share(place) <= SMALL_FOLDER:
        return [place]
    parts: dict[str, dict[str, float]] = defaultdict(dict)
    for path, weight in weights.items():
        parts[join(place, path[len(place) :].lstrip("/").partition("/")[0])][path] = weight
    own = sum(weights[child] for child in parts if child == place or not index.is_folder(child))
    heavy = [child for child, part in parts.items() if child != place and sum(part.values()) >= least]
    if index.is_minor(place) and (own >= least or not heavy):
        return [place]
    return [found for child in heavy for found in _descend(child, parts[child], least, index)]


def _widen(file: str, index: PathIndex) -> str:
    return next(place for place in folders_down_to(file) if index.share(place) <= SMALL_FOLDER)


def _globs(found: Sequence[str], index: PathIndex) -> tuple[str, ...]:
    safe = set(map(nearest_safe, found))
    parents = Counter(map(posixpath.dirname, safe))
    safe |= {parent for parent, count in parents.items() if count > 1 and index.share(parent) <= PARENT_FOLDER}
    outermost = sorted(place for place in safe if not any(inside(place, other) for other in safe - {place}))
    if len(outermost) > MOST_GLOBS or sum(map(index.share, outermost)) > MOST_FILES:
        return ()
    return tuple(f"{place}/**" if index.is_folder(place) else place for place in outermost)
