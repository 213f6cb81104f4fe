"""Takes a section out of its file, and leaves its heading, a pointer and what has to stay."""

import os
import posixpath
from collections.abc import Iterator
from urllib.parse import quote

from promptlint.advice.blocks import Block
from promptlint.advice.conditions import copy_with_conditions
from promptlint.advice.prohibitions import staying
from promptlint.extract.cut import Cut, apart_from, ended
from promptlint.extract.imports import mentions
from promptlint.extract.links import Anchors, anchors_of, missing_definitions, relinker, rewrite
from promptlint.extract.workspace import CannotMove, Workspace
from promptlint.text.generated import find_generated_blocks
from promptlint.tree import MAX_FILE_BYTES, Tree, is_vendored_or_fixture


def what_stays(tree: Tree, source: str, cut: Cut) -> list[Block]:
    """Emphatic prohibitions and imports. An imported file may hold standing rules, so it is judged by itself."""
    return staying(cut.body, lambda block: any(mentions(tree, source, cut.body[block.start : block.end])))


def remainder(cut: Cut, pointer: str, kept: list[Block]) -> str:
    """What takes the place of the section's body."""
    left = (f"\n{pointer}\n" if cut.heading else f"{pointer}\n") + copy_with_conditions(cut.body, kept)
    left += missing_definitions(cut.before + cut.heading + left + "\n" + cut.after, cut.body)
    return apart_from(left, cut.after).replace("\n", cut.newline)


def moved_text(tree: Tree, source: str, cut: Cut, destination: str) -> str:
    """The section as its new file holds it."""
    text = ended(cut.heading + cut.body, cut.newline)
    text += missing_definitions(text, cut.before + "\n\n" + cut.after).replace("\n", cut.newline)
    anchors = _anchors_now(cut, "", source, destination) if "#" in cut.body else {}
    return rewrite(text, relinker(tree, source, destination, source, anchors))


def without_section(workspace: Workspace, source: str, cut: Cut, left: str, destination: str) -> Workspace:
    """With `left` in place of the body, and with links to anchors in the body leading to `destination`."""
    tree = workspace.tree
    linking = list(_files_that_link_into(workspace, source))
    anchors = _anchors_now(cut, left, source, destination) if linking else {}
    workspace = workspace.editing(source, "".join(cut), cut.before + cut.heading + left + cut.after)
    for path in linking:
        old = workspace.editable(path)
        if (new := rewrite(old, relinker(tree, path, path, source, anchors))) != old:
            workspace = workspace.editing(path, old, new)
    return workspace


def _anchors_now(cut: Cut, left: str, source: str, destination: str) -> Anchors:
    """Anchors with one name are numbered, so those after the section may change too."""
    start = len(cut.before + cut.heading)
    end = start + len(cut.body)
    old = anchors_of("".join(cut))
    inside = [name for at, name in old if start <= at < end]
    below = [name for at, name in old if at >= end]
    in_destination = [name for at, name in anchors_of(cut.heading + cut.body) if at >= len(cut.heading)]
    in_source = [name for _, name in anchors_of(cut.before + cut.heading + (left or "\n") + cut.after)]
    moved = {name: (destination, now) for name, now in zip(inside, in_destination, strict=False)}
    return moved | {name: (source, now) for name, now in zip(below[::-1], in_source[::-1], strict=False)}


def _files_that_link_into(workspace: Workspace, source: str) -> Iterator[str]:
    tree = workspace.tree
    aliases = [path for path in tree.find(r"\.md") if tree.is_link(path) and tree.real(path) == source]
    basenames = [posixpath.basename(path) for path in (source, *aliases)]
    names = {f"{spelling}#" for name in basenames for spelling in (name, quote(os.fsencode(name)))}
    for path in dict.fromkeys([source, *workspace.files, *tree.find(r"\.(?:md|mdc|markdown)")]):
        if (
            tree.is_link(path)
            or not tree.is_file(path)
            or is_vendored_or_fixture(path)
            or tree.size(path) > MAX_FILE_BYTES
        ):
            continue
        content = tree.read(path)
        signs = [*names, "(#", "(<#", ": #", '"#', "'#"] if path == source else names
        if any(os.fsencode(sign) in content for sign in signs):
            try:
                text = workspace.editable(path)
            except CannotMove:
                continue
            if path == source or not find_generated_blocks(text):
                yield path
