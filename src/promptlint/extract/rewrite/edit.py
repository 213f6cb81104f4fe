"""Makes the placements in a workspace: writes the new files, cuts the sections out, and keeps links working."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement
from promptlint.extract.markdown.cut import ended, newline_of
from promptlint.extract.markdown.links import Anchors, missing_definitions, relinker, rewrite
from promptlint.extract.moved_text import holds_already, moved_text
from promptlint.extract.rewrite.anchors import anchors_in_destination, anchors_in_source
from promptlint.extract.rewrite.stub import Departure, Stub, write_stubs
from promptlint.extract.section import SectionToMove
from promptlint.extract.workspace import CannotMove, Workspace
from promptlint.text.generated import find_generated_blocks
from promptlint.tree import MAX_FILE_BYTES, is_vendored_or_fixture

Placements = Mapping[Bundle, Placement]


def make_edits(workspace: Workspace, placements: Placements) -> tuple[Workspace, dict[SectionToMove, Stub]]:
    """The changed workspace, and what took the place of each section."""
    cutting = {bundle: placement for bundle, placement in placements.items() if placement.list_cuts(bundle)}
    anchors: dict[tuple[str, str], tuple[str, str]] = {}
    all_stubs: dict[SectionToMove, Stub] = {}
    sources = _departures_by_file(cutting)
    for path, departures in sources.items():
        old = departures[0].section.cut.text
        stubs = _with_definitions(old, write_stubs(departures))
        all_stubs |= {stub.section: stub for stub in stubs if stub.section}
        new = _with_stubs(old, stubs)
        workspace = workspace.editing(path, old, new)
        anchors |= anchors_in_source(path, old, new, stubs)
    for bundle, placement in cutting.items():
        anchors |= anchors_in_destination(bundle, placement.file, all_stubs)

    workspace = _relink(workspace, set(sources), anchors)
    for bundle, placement in placements.items():
        workspace = _add_files(workspace, bundle, placement, anchors)
    for placement in placements.values():
        workspace = placement.edit(workspace) if placement.edit else workspace
    return workspace, all_stubs


def _departures_by_file(placements: Placements) -> dict[str, list[Departure]]:
    found = defaultdict(list)
    for bundle, placement in placements.items():
        for section in placement.list_cuts(bundle):
            found[section.path].append(Departure(section, bundle, placement))
    return {path: sorted(each, key=lambda one: one.section.cut.start) for path, each in found.items()}


def _with_stubs(text: str, stubs: Sequence[Stub]) -> str:
    parts, covered = [], 0
    for stub in stubs:
        parts += [text[covered : stub.start], stub.text]
        covered = stub.end
    return "".join([*parts, text[covered:]])


def _with_definitions(text: str, stubs: list[Stub]) -> list[Stub]:
    """Link definitions and footnotes that the rest of the file uses stay where they were."""
    newline = newline_of(text)
    for index, stub in enumerate(stubs):
        removed = text[stub.start : stub.end]
        if "]:" in removed and (needed := missing_definitions(_with_stubs(text, stubs), removed)):
            above = ended(stub.text.rstrip(), newline) if stub.text else ""
            if not above and _with_stubs(text[: stub.start], stubs[:index]).endswith(newline * 2):
                needed = needed.removeprefix("\n")
            below = "" if text.startswith(("\n", "\r\n"), stub.end) or stub.end == len(text) else newline
            stubs[index] = stub._replace(text=above + needed.replace("\n", newline) + below)
    return stubs


def _add_files(workspace: Workspace, bundle: Bundle, placement: Placement, anchors: Anchors) -> Workspace:
    """First the file with the text, and after it those that lead there, such as SKILL.md."""
    tree, file = bundle.first.tree, placement.file
    files = {path: text for path, text in placement.files.items() if not tree.is_file(path)}
    if placement.header is not None and not holds_already(bundle, file, placement.header):
        text = moved_text(bundle, file, placement.header, anchors)
        if tree.is_file(file):
            workspace = _append(workspace, file, text)
        else:
            files = {file: text} | files
    return workspace.adding(files, placement.links).requiring([file, *placement.files])


def _append(workspace: Workspace, file: str, text: str) -> Workspace:
    """Add text to a file, in the file's own line ends, unless an interrupted run has added it already."""
    old = workspace.tree.text(file)
    newline = newline_of(old)
    added = text.replace("\r\n", "\n").replace("\n", newline)
    return workspace if added in old else workspace.editing(file, old, ended(old, newline) + newline + added)


def _relink(workspace: Workspace, sources: set[str], anchors: Anchors) -> Workspace:
    tree = workspace.tree
    for path in list(_files_that_link_into(workspace, sources)) if anchors else ():
        old = tree.text(path)
        if (new := rewrite(old, relinker(tree, path, path, anchors))) != old:
            workspace = workspace.editing(path, old, new)
    return workspace


def _files_that_link_into(workspace: Workspace, sources: set[str]) -> Iterator[str]:
    tree = workspace.tree
    documents = tree.find(r"\.(?:md|mdc|markdown)")
    aliases = [path for path in documents if tree.is_link(path) and tree.real(path) in sources]
    names = {posixpath.basename(path) for path in (*sources, *aliases)}
    signs = {os.fsencode(f"{spelling}#") for name in names for spelling in (name, quote(os.fsencode(name)))}
    yield from sorted(sources)
    for path in dict.fromkeys([*workspace.files, *documents]):
        if path in sources or tree.is_link(path) or not tree.is_file(path) or is_vendored_or_fixture(path):
            continue
        if tree.size(path) <= MAX_FILE_BYTES and any(map(tree.read(path).__contains__, signs)):
            try:
                text = workspace.editable(path)
            except CannotMove:
                continue
            if not find_generated_blocks(text):
                yield path
