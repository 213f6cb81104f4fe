"""What happened to the files that differ between the base and the work tree."""

import posixpath
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from promptlint.compare.deferred import Pair
from promptlint.compare.matching import Pairing, phrases
from promptlint.compare.moves import Location
from promptlint.errors import PromptlintError
from promptlint.model import Context, Load
from promptlint.scan import Scan
from promptlint.tree import Tree

_DOCUMENT_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".txt", ".adoc")


def read_or_empty(tree: Tree, path: str) -> str:
    """Read a file's text, or return "" if it cannot be read."""
    with suppress(PromptlintError):
        return tree.text(path)
    return ""


def find_renames(base: Scan, head: Scan, changed: Iterable[str]) -> dict[str, str]:
    """Map old paths to new ones. git would miss a rename that is not staged, and one that leaves a link behind."""

    def only_in(scan: Scan, other: Tree) -> list[tuple[str, Tree]]:
        paths = sorted(_loaded_paths(scan).intersection(changed))
        return [(path, scan.scope.tree) for path in paths if other.real(path) != path]

    def read(file: tuple[str, Tree]) -> str:
        path, tree = file
        return read_or_empty(tree, path)

    removed = only_in(base, head.scope.tree)
    added = only_in(head, base.scope.tree)
    pairs = Pairing(removed, added).by_text(read).aligned()
    return {old[0]: new[0] for old, new in pairs if old and new}


class DocumentIndex:
    """Finds text that has left a context's pieces in the files of the work tree."""

    def __init__(self, head: Scan, changed: Iterable[str]) -> None:
        self._head, self._changed = head, changed

    def locate(self, pairs: Sequence[Pair], context: Context | None) -> Mapping[str, Location]:
        """Map phrases to their locations: in the changed documents, and in the files that the context has dropped.

        A dropped file loads on demand if the context still names it, and otherwise never.
        """
        tree = self._head.scope.tree
        index: dict[str, Location] = {}
        for path in sorted({old.path for old, new in pairs if old and old.load == "always" and not new}):
            if tree.real(path) == path and path.lower().endswith(_DOCUMENT_SUFFIXES):
                load: Load | None = "on-demand" if context and _points_to(context, path) else None
                index |= dict.fromkeys(phrases(read_or_empty(tree, path)), (path, load))
        return ChainMap(index, self._in_changed_documents)

    @cached_property
    def _in_changed_documents(self) -> dict[str, Location]:
        """A plain document can be read on demand. In an agent's own file, text that is in no piece never loads."""
        tree = self._head.scope.tree
        loaded = _loaded_paths(self._head)
        documents = (path for path in self._changed if path.lower().endswith(_DOCUMENT_SUFFIXES))
        paths = sorted(path for path in documents if tree.real(path) == path)
        locations: list[Location] = [(path, None) for path in paths if path in loaded]
        locations += [(path, "on-demand") for path in paths if path not in loaded]  # last, so that they win
        index = {}
        for path, load in locations:
            for phrase in phrases(read_or_empty(tree, path)):
                index[phrase] = (path, load)
        return index


def _points_to(context: Context, path: str) -> bool:
    """Whether text that the context loads names a file, by its path from the root or from that text's own folder."""
    for piece in context.pieces:
        nearby = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{piece.path}"))
        if piece.path != path and (path in piece.body or nearby in piece.body):
            return True
    return False


def _loaded_paths(scan: Scan) -> set[str]:
    paths = {skill.path for skill in scan.other_skills}
    for context in scan.contexts:
        paths |= context.paths
    return paths
