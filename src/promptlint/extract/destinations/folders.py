"""Finds a folder that new files may go into, and a name that is free there."""

import re
from collections.abc import Iterable, Iterator

from promptlint.advice.files import is_main
from promptlint.advice.globs.file_types import is_test
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Site
from promptlint.extract.moved_text import holds_already
from promptlint.extract.workspace import CannotMove
from promptlint.extract.workspace.checkout import is_outside_sparse_checkout, tracked_names, would_be_ignored
from promptlint.tree import Tree, folders_down_to, join


def real_folder(tree: Tree, path: str) -> str | None:
    """Where a folder is or would be made; None if a file, a broken link or its name in another case is in the way."""
    for above in reversed(folders_down_to(path)):
        if tree.is_folder(above):
            rest = path[len(above) :].strip("/")
            is_blocked = is_among(rest.partition("/")[0], tree.children(above))
            return None if is_blocked else join(tree.real(above) or "", rest)
    return None


def is_among(name: str, names: Iterable[str]) -> bool:
    """Whatever the case, since macOS and Windows take two such names for one."""
    return name.casefold() in {other.casefold() for other in names}


def is_free(site: Site, folder: str, name: str) -> bool:
    """Whether no file has the name: on disk, in git, or among those that are planned."""
    return not is_among(name, site.readers.tree.children(folder)) and not is_reserved(site, folder, name)


def is_reserved(site: Site, folder: str, name: str) -> bool:
    is_planned = join(folder, name).casefold() in site.claimed
    return is_planned or is_among(name, tracked_names(site.readers.workspace.disk, folder))


def free_file(site: Site, bundle: Bundle, folder: str, ending: str, header: str) -> tuple[str, str]:
    """A name, and its path. A file that holds the very text is shared: an interrupted run leaves such."""
    for name in names_for(bundle):
        path = join(folder, name + ending)
        if not is_main(path) and (is_free(site, folder, name + ending) or holds_already(bundle, path, header)):
            return name, path
    raise AssertionError("names_for has no end")


def names_for(bundle: Bundle) -> Iterator[str]:
    """The best first, without end: a name that the user chose has no substitute."""
    if bundle.scope.globs and not bundle.move.name:
        yield from _names_for_a_rule(bundle)
    yield from bundle.names()
    raise CannotMove(f"the name {bundle.move.name!r} is taken; give another, or none")


def _names_for_a_rule(bundle: Bundle) -> Iterator[str]:
    """Unlike a skill, it needs no name that says what kind of text it is. One of several sections has its folder's."""
    folder = re.fullmatch(r"(?:[^ ]*/)?(?!src/|lib/|app/)([A-Za-z][\w-]*)/\*\*", " ".join(bundle.scope.globs), re.ASCII)
    if len(bundle.sections) > 1 and not bundle.label.is_named:
        if all(map(is_test, bundle.scope.globs)):
            yield "tests"
        elif folder:
            yield folder[1].lower().replace("_", "-").rstrip("-")
    yield re.sub(r"-reference$", "", next(bundle.names()))


def git_accepts(site: Site, bundle: Bundle, folder: str, paths: Iterable[str]) -> bool:
    """Text must neither leak from an ignored file into the repository, nor leave it for a file that no commit holds."""
    disk, is_local = site.readers.workspace.disk, site.readers.tree.is_ignored(bundle.first.path)
    for path in paths:
        if would_be_ignored(disk, path) != is_local:
            place = folder if would_be_ignored(disk, join(folder, "any")) != is_local else path
            site.obstacles.setdefault(bundle, f"git {'does not ignore' if is_local else 'ignores'} {place}")
            return False
        if is_outside_sparse_checkout(disk, path):
            remedy = "`git sparse-checkout add` brings it in"
            site.obstacles.setdefault(bundle, f"{folder} is outside the sparse checkout ({remedy})")
            return False
    return True
