"""Finds moved text a home and a name: a skill that every reader lists or, failing that, a plain file."""

import posixpath
from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from promptlint import agents
from promptlint.advice.files import is_main
from promptlint.extract import skill
from promptlint.extract.cut import Cut
from promptlint.extract.homes import Home, homes, link_for_claude, would_be_ignored
from promptlint.extract.label import Label
from promptlint.extract.listing import is_disturbed, listing_growth
from promptlint.extract.naming import names
from promptlint.extract.section import moved_text
from promptlint.extract.workspace import CannotMove, Workspace
from promptlint.model import Context
from promptlint.tree import Tree, join

Load = Callable[[Workspace], Sequence[Context]]


class Cargo(NamedTuple):
    """A section on its way out."""

    source: str
    cut: Cut
    tokens: int
    label: Label
    project: str  # the folder whose instructions hold it
    readers: Set[str]  # the agents that load it


class Placement(NamedTuple):
    workspace: Workspace  # with the new files
    destination: str  # holds the text
    entry: str  # is what the pointer names
    growth: dict[str, int]  # of each agent's skill listing, in tokens
    note: str


def place(workspace: Workspace, cargo: Cargo, load: Load) -> Placement:
    # Only new files can change a listing, and loading the rest from the disk is a matter of cache hits.
    listed, obstacle = load(workspace.additions()), ""
    taken = _skill_names(workspace.tree, listed)
    is_local = workspace.tree.is_ignored(cargo.source)
    for home in homes(workspace.tree, cargo.project, cargo.readers):
        name, files = _free_name(workspace.tree, cargo, home, taken)
        # Text must neither leak from an ignored file into the repository, nor leave it for an ignored folder.
        if any(would_be_ignored(workspace.disk, path) != is_local for path in files):
            obstacle = obstacle or f"git {'does not ignore' if is_local else 'ignores'} {home.folder}"
            continue
        trial = workspace.adding({path: text for path, text in files.items() if not workspace.tree.is_file(path)}, {})
        if (links := link_for_claude(trial.tree, home, name)) is None:
            continue
        trial = trial.adding({}, links)
        relisted = load(trial.additions()) if home.is_skill else listed
        if is_disturbed(listed, relisted):
            obstacle = "the skill listing is full"
            continue
        note = "" if home.is_skill else f"a plain file, since {obstacle or 'no skills folder can be made'}"
        return Placement(trial, next(iter(files)), next(reversed(files)), listing_growth(listed, relisted), note)
    if is_local:
        raise CannotMove(f"git ignores {cargo.source}, but would not ignore the new file")
    raise CannotMove("every folder that it could go to is ignored by git or cannot be made")


def _free_name(tree: Tree, cargo: Cargo, home: Home, skills: Set[str]) -> tuple[str, dict[str, str]]:
    """A name and its files. Files that are there already, to the byte, are shared: an interrupted run leaves such."""
    for name in names(cargo.label):
        if home.is_skill:
            files = _skill_files(tree, cargo, join(home.folder, name))
            is_free = name not in {*skills, *tree.children(home.folder), *tree.children(home.link_from or home.folder)}
        else:
            path = join(home.folder, f"{name}.md")
            files = {path: moved_text(tree, cargo.source, cargo.cut, path)}
            is_free = f"{name}.md" not in tree.children(home.folder) and not is_main(path)
        if is_free or all(tree.is_file(path) and tree.read(path) == text.encode() for path, text in files.items()):
            return name, files
    raise CannotMove(f"the name {cargo.label.own_name!r} is taken")


def _skill_files(tree: Tree, cargo: Cargo, folder: str) -> dict[str, str]:
    """First the file with the text, and last SKILL.md, which makes the folder a skill."""
    cut, main, reference = cargo.cut, f"{folder}/SKILL.md", f"{folder}/{skill.REFERENCE}"
    head = skill.frontmatter(posixpath.basename(folder), cargo.label.description).replace("\n", cut.newline)
    text = moved_text(tree, cargo.source, cut, main)
    if skill.fits_a_skill(text, cargo.tokens):
        return {main: head + text}
    body = skill.body_beside_reference(posixpath.dirname(cargo.source)).replace("\n", cut.newline)
    return {reference: moved_text(tree, cargo.source, cut, reference), main: head + body}


def _skill_names(tree: Tree, contexts: Sequence[Context]) -> set[str]:
    loaded = {piece.name for context in contexts for piece in context.pieces if piece.kind in ("skill", "command")}
    return {
        *loaded,
        *(posixpath.basename(posixpath.dirname(path)) for path in tree.named("SKILL.md")),
        *agents.built_in_skills(),
    }
