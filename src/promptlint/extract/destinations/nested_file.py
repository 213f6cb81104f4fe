"""The instruction file of one folder, for agents that have no scoped rules but load such a file with its folder."""

from collections import Counter

from promptlint.advice.editable import edit_refusal
from promptlint.agents import AGENTS
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import git_accepts, is_free
from promptlint.extract.destinations.scoped_rule import pointer_unless_found, readers_in_use
from promptlint.extract.globs import only_folder
from promptlint.extract.workspace import CannotMove
from promptlint.text.markdown import count_lines
from promptlint.tree import inside, join


def place(site: Site, bundle: Bundle) -> Placement | None:
    tree = site.readers.tree
    folder = only_folder(bundle.scope.globs, tree)
    readers = bundle.readers if bundle.is_explicit else readers_in_use(site, bundle)
    names = Counter(filter(None, (AGENTS[name].nested_file for name in sorted(readers))))
    if not names or not folder or inside(site.readers.scope.start, folder):
        site.obstacles.setdefault(bundle, "no agent that reads it can load it for these paths")
        return None
    name = names.most_common(1)[0][0]
    path = join(folder, name)
    if not _can_take_text(site, folder, name) or not git_accepts(site, bundle, folder, [path]):
        return None
    served = {reader for reader in readers_in_use(site, bundle) if AGENTS[reader].nested_file == name}
    return Placement(path, "", "", pointer_unless_found(bundle, path, served), loaded_by=served)


def _can_take_text(site: Site, folder: str, name: str) -> bool:
    """Whether the file is new, or the text can be added at its end."""
    tree, path = site.readers.tree, join(folder, name)
    if is_free(site, folder, name):
        return True
    if path.casefold() in site.claimed or not tree.is_file(path) or tree.is_link(path):
        return False
    try:
        text = site.readers.workspace.editable(path)
    except CannotMove:
        return False
    return not edit_refusal(tree, path, 1, count_lines(text))
