"""Checks the globs of a rule, and puts them in the form that every agent reads alike."""

import re
from collections.abc import Iterable, Sequence

from promptlint.extract.workspace import CannotMove
from promptlint.text.frontmatter import split_commas
from promptlint.text.globs import expand_braces
from promptlint.text.wildcards import matches_any_file
from promptlint.tree import Tree, inside, join


def from_root(globs: Iterable[str], project: str, tree: Tree) -> tuple[str, ...]:
    """One glob for each item of a comma list or of braces. A folder stands for all that is in it."""
    found = []
    for written in expand_braces(item for glob in globs for item in split_commas(glob)):
        glob = written.removeprefix("./")
        if re.search(r"^[/~!]|(?:^|/)\.\.(?:/|$)|[\\,\"]|---", glob) or not glob.isprintable():
            raise CannotMove(f"{written!r} is no glob that agents read; write one such as 'src/api/**'")
        glob = glob if inside(glob, project) else join(project, glob)
        found.append(join(glob.rstrip("/"), "**") if tree.is_folder(glob) else glob)
    return tuple(dict.fromkeys(found))


def from_project(globs: Iterable[str], project: str) -> list[str]:
    """Make globs from the root relative to a project's folder, as a rule there writes them."""
    return [glob.removeprefix(f"{project}/") for glob in globs]


def check_globs(globs: Sequence[str], tree: Tree) -> None:
    for glob in globs:
        if not glob.strip("*/."):
            raise CannotMove(f"{glob} matches every file, so the rule would save nothing")
    if not matches_any_file(globs, tree.files):
        raise CannotMove(f"no file matches {' or '.join(globs)}, so the rule would never load")


def only_folder(globs: Sequence[str], tree: Tree) -> str:
    """The folder, if the globs mean just what is in one."""
    folder = globs[0].removesuffix("/*").removesuffix("/**")
    is_all_of_it = len(globs) == 1 and globs[0].endswith(("/**", "/**/*"))
    return folder if is_all_of_it and tree.is_folder(folder) and tree.real(folder) == folder else ""
