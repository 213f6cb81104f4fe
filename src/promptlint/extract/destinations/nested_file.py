"""The instruction file of one folder, for agents that have no scoped rules but load such a file with its folder."""

from collections import Counter

from promptlint.advice.editable import edit_refusal
from promptlint.agents import AGENTS
from promptlint.extract.bundle import Bundle
from promptlint.extract.cut import ended
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import git_accepts, is_free
from promptlint.extract.destinations.scoped_rule import readers_in_use
from promptlint.extract.globs import only_folder
from promptlint.extract.moved_text import holds_already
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
    before = _text_before(site, bundle, folder, name)
    if before is None or not git_accepts(site, bundle, folder, [path]):
        return None
    served = {reader for reader in readers_in_use(site, bundle) if AGENTS[reader].nested_file == name}
    is_found = bundle.scope.is_stated and served == bundle.readers
    return Placement(path, "", before, "" if is_found else bundle.label.pointer(path), loaded_by=served)


def _text_before(site: Site, bundle: Bundle, folder: str, name: str) -> str | None:
    """What the file holds above the new text; None if it cannot take any."""
    tree, path = site.readers.tree, join(folder, name)
    if is_free(site, folder, name) or holds_already(bundle, path, ""):
        return ""
    is_in_use = path.casefold() in site.claimed
    if is_in_use or not tree.is_file(path) or tree.is_link(path):
        return None
    try:
        text = site.readers.workspace.editable(path)
    except CannotMove:
        return None
    if edit_refusal(tree, path, 1, count_lines(text)):
        return None
    return ended(text.replace("\r\n", "\n"), "\n") + "\n"
