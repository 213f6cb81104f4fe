"""The gaps that a clone leaves when it lacks text: a submodule, an LFS file, or what a partial clone did not fetch."""

from collections.abc import Collection, Iterator

from promptlint.model import Trap
from promptlint.model.changes import Gap
from promptlint.scan import Scan
from promptlint.tree import MISSING_TEXT, WorkTree, inside
from promptlint.tree.revision import Revision

_CHECKOUT_HELP = "in GitHub Actions, give actions/checkout `submodules: true` or `lfs: true`, and `fetch-depth: 0`"


def find_missing_from_clone(
    base: Scan, head: Scan, tree: WorkTree, revision: Revision, reported: Collection[str]
) -> Iterator[Gap]:
    """Yield a gap for each file or submodule that this clone lacks, except the `reported` ones.

    A gap fails if the change can hide growth in it.
    """
    before, after = _missing(base), _missing(head)
    for path, traps in (before | after).items():
        if path not in reported:
            is_new = not after.get(path, {}).keys() <= before.get(path, {}).keys()
            fails = path in after and (is_new or path in revision.staged)
            cause = next(iter(traps.values())).cause
            yield Gap(path, f"{path} was not compared: {cause}", _CHECKOUT_HELP, fails, tuple(traps))
    for folder in sorted(revision.unknown_submodules.difference(before, after)):
        if tree.has_listed(folder):
            loads = any(inside(piece.path, folder) for context in head.contexts for piece in context.pieces)
            message = f"the submodule {folder} was not compared: this clone lacks the commit that the base has"
            yield Gap(folder, message, f"fetch the submodule's history; {_CHECKOUT_HELP}", fails=loads)


def _missing(scan: Scan) -> dict[str, dict[str, Trap]]:
    """Collect the issues about missing text, by path and then by the context's name."""
    missing: dict[str, dict[str, Trap]] = {}
    for context in scan.contexts:
        for trap in context.traps:
            if trap.kind == MISSING_TEXT:
                missing.setdefault(trap.path, {})[context.name] = trap
    return missing
