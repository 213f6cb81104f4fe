"""Explains why a symbolic link gives an agent nothing."""

import posixpath

from promptlint.agents.shared.absent import is_absent_on_purpose
from promptlint.agents.shared.loader import Loader, name_list
from promptlint.tree import folders_down_to


def report_broken_link(loader: Loader, path: str) -> None:
    """Report the link on the way to a path that cannot be followed."""
    tree = loader.tree
    reached = next(part for part in folders_down_to(path) if tree.link_problem(part))
    if not tree.is_link(reached):
        return
    link, problem = tree.last_link(reached), tree.link_problem(reached)
    if problem == "leads outside the repository":
        loader.uncounted.append(f"{link} (a link that {problem})")
        cause = f"this link {problem}, so what it loads differs from clone to clone and is not counted"
        loader.trap("outside-link", link, 1, cause, "commit the target, and link to it by a relative path")
        return
    target = tree.content(link).decode(errors="replace")
    meant = posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
    if problem == "leads to nothing" and is_absent_on_purpose(tree, meant):
        loader.uncounted.append(f"{link} (a link to {meant}, which is not part of this clone)")
    else:
        cause = f"this link to {target!r} {problem}, so nothing loads from it"  # quoted, to show a stray newline
        loader.trap("broken-link", link, 1, cause, "point it at a file or folder that exists, or delete it")


def report_plain_links(loader: Loader, targets: dict[str, str]) -> None:
    """Report links that were checked out as plain files. They have one cause, so they make one trap."""
    path, *others = targets
    cause = f"this is a plain file that holds only the path {targets[path]}, so its target does not load"
    if others:
        cause += f"; likewise {name_list(others, 1)}"
    remedy = "restore the link with `ln -sf`; on Windows, clone with core.symlinks=true in Developer Mode"
    loader.trap("broken-link", path, 1, cause, remedy)
