"""The gaps that a clone leaves when it lacks text: a submodule, an LFS file, or what a partial clone did not fetch."""

from collections.abc import Collection, Iterator

from promptlint.model.changes import Gap
from promptlint.scan import Scan
from promptlint.tree import WorkTree, inside
from promptlint.tree.revision import Revision

_CHECKOUT_HELP = "in GitHub Actions, give actions/checkout `submodules: true` or `lfs: true`, and `fetch-depth: 0`"


def find_missing_from_clone(
    base: Scan, head: Scan, tree: WorkTree, revision: Revision, reported: Collection[str]
) -> Iterator[Gap]:
    """Yield a gap for each file or submodule that this clone lacks, except the `reported` ones.

    A gap fails if the change can hide growth in it.
    """
    before = _find_missing_text(base)
    after = _find_missing_text(head)
    for path, reasons in (before | after).items():
        if path not in reported:
            is_new = not after.get(path, {}).keys() <= before.get(path, {}).keys()
            fails = path in after and (is_new or path in revision.staged)
            reason = next(iter(reasons.values()))
            yield Gap(path, f"{path} was not compared: {reason}", _CHECKOUT_HELP, fails, contexts=tuple(reasons))
    for folder in sorted(revision.unknown_submodules.difference(before, after)):
        if tree.has_listed(folder):
            loads = any(inside(piece.path, folder) for context in head.contexts for piece in context.pieces)
            message = f"the submodule {folder} was not compared: this clone lacks the commit that the base has"
            yield Gap(folder, message, f"fetch the submodule's history; {_CHECKOUT_HELP}", fails=loads)


def _find_missing_text(scan: Scan) -> dict[str, dict[str, str]]:
    """Collect the reasons why text is missing, by path and then by the context's name."""
    missing: dict[str, dict[str, str]] = {}
    for context in scan.contexts:
        for path, reason in context.missing_text.items():
            missing.setdefault(path, {})[context.name] = reason
    return missing
