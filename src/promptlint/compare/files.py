"""What happened to the files that differ between the base and the work tree."""

from collections.abc import Iterable
from contextlib import suppress

from promptlint.compare.matching import Pairing, phrases
from promptlint.compare.moves import Location
from promptlint.errors import PromptlintError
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


def index_documents(head: Scan, changed: Iterable[str]) -> dict[str, Location]:
    """Map each phrase of the changed documents to its location.

    A plain document can be read on demand. In an agent's own file, text that is in no piece never loads.
    """
    tree = head.scope.tree
    loaded = _loaded_paths(head)
    paths = sorted(path for path in changed if path.lower().endswith(_DOCUMENT_SUFFIXES) and tree.real(path) == path)
    locations: list[Location] = [(path, None) for path in paths if path in loaded]
    locations += [(path, "on-demand") for path in paths if path not in loaded]  # last, so that they win
    index = {}
    for path, load in locations:
        for phrase in phrases(read_or_empty(tree, path)):
            index[phrase] = (path, load)
    return index


def _loaded_paths(scan: Scan) -> set[str]:
    paths = {skill.path for skill in scan.other_skills}
    for context in scan.contexts:
        paths |= context.paths
    return paths
