"""What happened to the files that differ between the base and the work tree."""

from collections.abc import Iterable
from contextlib import suppress

from promptlint.compare.likeness import Pairing, phrases
from promptlint.errors import PromptlintError
from promptlint.scan import Scan
from promptlint.tree import Tree

_DOCUMENT_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")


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


def unloaded_phrases(head: Scan, changed: Iterable[str]) -> dict[str, str]:
    """The file of each phrase in the changed documents that no context loads."""
    loaded = _paths_of(head)
    paths = sorted(path for path in changed if path.lower().endswith(_DOCUMENT_SUFFIXES) and path not in loaded)
    tree = head.scope.tree
    return {
        phrase: path for path in paths if tree.real(path) == path for phrase in phrases(text_or_nothing(tree, path))
    }


def _paths_of(scan: Scan) -> set[str]:
    traps = {trap.path for context in scan.contexts for trap in context.traps}
    pieces = {piece.path for context in scan.contexts for piece in context.pieces}
    return traps | pieces | {skill.path for skill in scan.other_skills}
