"""What happened to the files that differ between the base and the work tree."""

from collections.abc import Iterable
from contextlib import suppress

from promptlint.compare.likeness import Pairing, phrases
from promptlint.compare.moves import Place
from promptlint.errors import PromptlintError
from promptlint.scan import Scan
from promptlint.tree import Tree

_DOCUMENT_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".txt", ".adoc")


def text_or_nothing(tree: Tree, path: str) -> str:
    with suppress(PromptlintError):
        return tree.text(path)
    return ""


def renamed_files(base: Scan, head: Scan, changed: Iterable[str]) -> dict[str, str]:
    """Old path -> new path. git would miss a rename that is not staged, and one that leaves a link behind."""

    def only_in(scan: Scan, other: Tree) -> list[tuple[str, Tree]]:
        paths = sorted(_paths_of(scan).intersection(changed))
        return [(path, scan.scope.tree) for path in paths if other.real(path) != path]

    pairing = Pairing(only_in(base, head.scope.tree), only_in(head, base.scope.tree))
    pairing.by_text(lambda file: text_or_nothing(file[1], file[0]))
    return {old[0]: new[0] for old, new in pairing.aligned() if old and new}


def phrases_in_documents(head: Scan, changed: Iterable[str]) -> dict[str, Place]:
    """A plain document can be read on demand. In an agent's file, text that is in no piece is out of reach."""
    tree, known = head.scope.tree, _paths_of(head)
    paths = (path for path in changed if path.lower().endswith(_DOCUMENT_SUFFIXES) and tree.real(path) == path)
    places: list[Place] = [(path, None if path in known else "on-demand") for path in sorted(paths)]
    places.sort(key=lambda place: place[1] is not None)
    return {phrase: place for place in places for phrase in phrases(text_or_nothing(tree, place[0]))}


def _paths_of(scan: Scan) -> set[str]:
    traps = {trap.path for context in scan.contexts for trap in context.traps}
    pieces = {piece.path for context in scan.contexts for piece in context.pieces}
    return traps | pieces | {skill.path for skill in scan.other_skills}
