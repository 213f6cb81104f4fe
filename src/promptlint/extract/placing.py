"""Finds moved text a home and a name: a skill that every reader lists or, failing that, a plain file."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from typing import NamedTuple

from promptlint import agents
from promptlint.advice.files import is_main
from promptlint.extract import skill
from promptlint.extract.checkout import is_outside_sparse_checkout, tracked_names, would_be_ignored
from promptlint.extract.cut import Cut
from promptlint.extract.homes import Home, homes, is_among, link_for_claude
from promptlint.extract.label import Label
from promptlint.extract.listing import evicts_an_entry, listing_growth
from promptlint.extract.naming import names
from promptlint.extract.section import moved_text
from promptlint.extract.workspace import CannotMove, Workspace
from promptlint.model import Context
from promptlint.tree import Tree, join
from promptlint.writing import temporary_path_for

Load = Callable[[Workspace], Sequence[Context]]


class SectionToMove(NamedTuple):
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


def place(workspace: Workspace, cargo: SectionToMove, load: Load) -> Placement:
    # Only new files can change a listing, and loading the rest from the disk is a matter of cache hits.
    listed, obstacle = load(workspace.additions()), ""
    taken = _skill_names(workspace.tree, listed)
    for home in homes(workspace.tree, cargo.project, cargo.readers):
        name, files = _free_name(workspace, cargo, home, taken)
        if objection := _gits_objection(workspace, cargo.source, home, files):
            obstacle = obstacle or objection
            continue
        trial = workspace.adding({path: text for path, text in files.items() if not workspace.tree.is_file(path)}, {})
        if (links := link_for_claude(trial.tree, home, name)) is None:
            continue
        is_unlinked = not all(_can_link(workspace, path) for path in links)
        trial = trial.adding({}, {} if is_unlinked else links).requiring(files)
        relisted = load(trial.additions()) if home.is_skill else listed
        if evicts_an_entry(listed, relisted):
            obstacle = "the skill listing is full"
            continue
        note = "" if home.is_skill else f"a plain file, since {obstacle or 'no skills folder can be made'}"
        if is_unlinked:
            note = "no link can be made here, so Claude Code finds it by the pointer alone"
        return Placement(trial, next(iter(files)), next(reversed(files)), listing_growth(listed, relisted), note)
    if workspace.tree.is_ignored(cargo.source):
        raise CannotMove(f"git ignores {cargo.source}, but would not ignore the new file")
    raise CannotMove(f"it has no folder to go to: {obstacle or 'none can be made'}")


def _can_link(workspace: Workspace, path: str) -> bool:
    return workspace.may_link and not is_outside_sparse_checkout(workspace.disk, path)


def _gits_objection(workspace: Workspace, source: str, home: Home, files: Collection[str]) -> str:
    """Text must neither leak from an ignored file into the repository, nor leave it for a file that no commit holds."""
    is_local = workspace.tree.is_ignored(source)
    if any(would_be_ignored(workspace.disk, path) != is_local for path in files):
        return f"git {'does not ignore' if is_local else 'ignores'} {home.folder}"
    if any(is_outside_sparse_checkout(workspace.disk, path) for path in files):
        return f"{home.folder} is outside the sparse checkout (`git sparse-checkout add` brings it in)"
    return ""


def _free_name(workspace: Workspace, cargo: SectionToMove, home: Home, skills: Set[str]) -> tuple[str, dict[str, str]]:
    """A name and its files. Files that are there already, to the byte, are shared: an interrupted run leaves such."""
    tree = workspace.tree
    known = set(skills) if home.is_skill else set()
    on_disk: set[str] = set()
    for folder in filter(None, (home.folder, home.link_from)):
        known |= tracked_names(workspace.disk, folder)
        on_disk.update(tree.children(folder))
    taken = known | on_disk
    for name in names(cargo.label):
        if home.is_skill:
            files = _skill_files(tree, cargo, join(home.folder, name))
            is_leftover = not is_among(name, known) and _is_unfinished(tree, join(home.folder, name), files)
            is_free = is_leftover or not is_among(name, taken)
        else:
            path = join(home.folder, f"{name}.md")
            files = {path: moved_text(tree, cargo.source, cargo.cut, path)}
            is_free = not is_among(f"{name}.md", taken) and not is_main(path)
        if is_free or all(_holds(tree, path, text) for path, text in files.items()):
            return name, files
    raise CannotMove(f"the name {cargo.label.own_name!r} is taken")


def _is_unfinished(tree: Tree, folder: str, files: Mapping[str, str]) -> bool:
    """Whether a folder holds nothing but what a run that was killed has written of `files`."""
    drafts = {temporary_path_for(posixpath.basename(path)) for path in files}
    others = [join(folder, name) for name in tree.children(folder) if name not in drafts]
    is_real = tree.is_folder(folder) and not tree.is_link(folder)
    return is_real and all(path in files and _holds(tree, path, files[path]) for path in others)


def _holds(tree: Tree, path: str, text: str) -> bool:
    return tree.is_file(path) and tree.read(path) == text.encode()


def _skill_files(tree: Tree, cargo: SectionToMove, folder: str) -> dict[str, str]:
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
