"""A skill, which the agents list and the model loads when a task calls for it."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Set
from functools import lru_cache

from promptlint import agents
from promptlint.advice.passages.constructs import without_code
from promptlint.advice.skill_parts import SUBSTITUTED
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import git_accepts, is_free, is_reserved, names_for, real_folder
from promptlint.extract.markdown.frontmatter import header, quoted
from promptlint.extract.markdown.imports import mentions
from promptlint.extract.markdown.links import relative
from promptlint.extract.moved_text import holds_already
from promptlint.extract.readers import Readers
from promptlint.extract.wording.label import capitalise
from promptlint.extract.wording.terms import find_subheadings
from promptlint.extract.workspace.checkout import is_outside_sparse_checkout, would_be_ignored
from promptlint.tree import Tree, join
from promptlint.writing import temporary_path_for

# Claude Code attaches such files in a skill's body, and keeps the comments that it strips elsewhere.
_READ_DIFFERENTLY_IN_PROSE = r"(?<![\w`])@[\w./~$-]|<!--"
# The specification advises under 5,000 tokens and 500 lines; compaction keeps about 20,000 characters.
MAX_TOKENS = 4900
MAX_LINES = 490
MAX_CHARACTERS = 19_000
MAX_READ_AT_ONCE = 20_000  # tokens
MAX_CONTENTS = 30  # lines
REFERENCE = "reference.md"

_LISTERS = Counter(folder for agent in agents.AGENTS.values() for folder in agent.skill_folders)
SHARED_FOLDER = _LISTERS.most_common(1)[0][0]


def place(site: Site, bundle: Bundle) -> Placement | None:
    if site.skill_room < 1:
        site.obstacles[bundle] = "the skill listing is full"
        return None
    tree = site.readers.tree
    for home in skill_folders(bundle.readers):
        folder = real_folder(tree, join(bundle.project, home))
        if folder is None or _burdens_an_agent(site, bundle, folder) or _is_for_a_minority(bundle, home):
            continue
        link_folders = _find_link_folders(site, bundle, folder) if home == SHARED_FOLDER else []
        placement = _name_skill(site, bundle, folder, link_folders)
        if git_accepts(site, bundle, folder, [placement.file, *placement.files]):
            return _with_links(site, placement, link_folders, bundle.first.path)
    return None


def skill_folders(readers: Set[str]) -> list[str]:
    """The one that most agents share, and the readers' own; first those that all the readers list."""
    own = [agents.AGENTS[name].skill_folders[0] for name in sorted(readers)]
    homes = dict.fromkeys([SHARED_FOLDER, *own])
    missed = {home: sum(not _lists(name, home) for name in readers) for home in homes}
    return sorted(homes, key=lambda home: (missed[home] > 0, home != SHARED_FOLDER, missed[home]))


def _is_for_a_minority(bundle: Bundle, home: str) -> bool:
    """Nobody would look in one agent's folder for a text that more of the others read."""
    return home != SHARED_FOLDER and 2 * sum(_lists(name, home) for name in bundle.readers) < len(bundle.readers)


def _lists(agent: str, home: str) -> bool:
    return home in agents.AGENTS[agent].skill_folders


def _burdens_an_agent(site: Site, bundle: Bundle, folder: str) -> bool:
    for name in sorted(site.must_not_list(bundle)):
        agent = agents.AGENTS[name]
        if any(real_folder(site.readers.tree, join(bundle.project, home)) == folder for home in agent.skill_folders):
            site.obstacles.setdefault(bundle, f"a skill would raise the total of {agent.title}")
            return True
    return False


def _find_link_folders(site: Site, bundle: Bundle, folder: str) -> list[str]:
    """Where a shared skill needs a link, for the readers that do not list its folder."""
    served = {SHARED_FOLDER: folder}
    for name in sorted(bundle.readers):
        for other in agents.AGENTS[name].skill_folders:
            if any(_lists(name, listed) for listed in served):
                break
            real = real_folder(site.readers.tree, join(bundle.project, other))
            if real and not _burdens_an_agent(site, bundle, real):
                served[other] = real
    return sorted(set(served.values()) - {folder})


def _name_skill(site: Site, bundle: Bundle, folder: str, link_folders: list[str]) -> Placement:
    tree = site.readers.tree
    for name in names_for(bundle):
        placement, skill = _write_skill(bundle, join(folder, name)), join(folder, name)
        if not all(is_free(site, other, name) or tree.real(join(other, name)) == skill for other in link_folders):
            continue
        is_unused = name not in _skill_names(site.readers) and (
            name not in site.skills or _mirrors(bundle, site.skills[name])
        )
        if is_unused and (is_free(site, folder, name) or _is_unfinished(site, bundle, placement)):
            return placement
        if holds_already(bundle, placement.file, placement.header or "") and _are_written(tree, placement.files):
            return placement
    raise AssertionError("names_for has no end")


def _mirrors(bundle: Bundle, other: Bundle) -> bool:
    """Whether it is the same section in another agent's file. Projects that keep both often check for equal names."""
    return bundle.first.path != other.first.path and bundle.label.title == other.label.title


def _write_skill(bundle: Bundle, folder: str) -> Placement:
    name, main, label = posixpath.basename(folder), f"{folder}/SKILL.md", bundle.label
    is_text_to_yaml = re.search("[a-z]-[a-z]", name)
    front = header({"name": name if is_text_to_yaml else json.dumps(name), "description": quoted(label.description)})
    placement = Placement(
        main, name, front, label.pointer(main), listed=f"{name} {label.description}", is_skill=True, entry=main
    )
    text = "".join(section.cut.section for section in bundle.sections)
    is_short = bundle.tokens <= MAX_TOKENS and text.count("\n") <= MAX_LINES and len(text) <= MAX_CHARACTERS
    if is_short and not _is_read_differently(bundle, text):
        return placement
    file = f"{folder}/{REFERENCE}"
    origin = posixpath.dirname(bundle.first.path)
    link = f"[{REFERENCE}]({REFERENCE}), in this skill's folder"
    body = f"Read all of {link}, before you start."
    if bundle.tokens > MAX_READ_AT_ONCE:
        body = f"Search {link}, for the headings that bear on the task. Read those sections, and follow them."
    if origin and any(mentions(bundle.first.tree, bundle.first.path, text)):
        body += f" Paths in it that start with an at sign are relative to `{origin}/` in the repository."
    if contents := _list_contents(bundle):
        body += f" It covers:\n\n{contents}"
    files = {main: f"{front}# {capitalise(label.title or name)}\n\n{body}\n".replace("\n", bundle.first.cut.newline)}
    return placement._replace(file=file, header="", files=files, pointer=label.pointer(file), entry=file)


def _list_contents(bundle: Bundle) -> str:
    titles = find_subheadings("".join(section.cut.body for section in bundle.sections))
    lines = [f"- {title}" for title in titles.items] + ["- and more"] * titles.has_more
    return "\n".join(lines) if 1 < len(titles.items) <= MAX_CONTENTS else ""


def _is_read_differently(bundle: Bundle, text: str) -> bool:
    """In code, an at sign is nearly always a decorator or a package, and it matters only if it names a file."""
    names_a_file = any(mentions(bundle.first.tree, bundle.first.path, text))
    return names_a_file or bool(
        re.search(SUBSTITUTED, text) or re.search(_READ_DIFFERENTLY_IN_PROSE, without_code(text))
    )


def _is_unfinished(site: Site, bundle: Bundle, placement: Placement) -> bool:
    """Whether the skill's folder holds nothing but what a run that was killed has written there."""
    tree, folder = site.readers.tree, posixpath.dirname(placement.file)
    if not tree.is_folder(folder) or tree.is_link(folder) or is_reserved(site, *posixpath.split(folder)):
        return False
    drafts = {temporary_path_for(path) for path in (placement.file, *placement.files)}
    others = {join(folder, name) for name in tree.children(folder)} - drafts
    return all(path == placement.file and holds_already(bundle, path, placement.header or "") for path in others)


def _are_written(tree: Tree, files: Mapping[str, str]) -> bool:
    return all(tree.is_file(path) and tree.text(path) == text for path, text in files.items())


def _with_links(site: Site, placement: Placement, link_folders: list[str], source: str) -> Placement:
    workspace, skill = site.readers.workspace, posixpath.dirname(placement.file)
    links = {join(folder, placement.name): relative(skill, folder) for folder in link_folders}
    links = {path: target for path, target in links.items() if not workspace.tree.is_link(path)}
    if links and (not workspace.may_link or any(is_outside_sparse_checkout(workspace.disk, path) for path in links)):
        return placement._replace(note="no link can be made here, so some agents find it by the pointer alone")
    is_shared = not workspace.tree.is_ignored(source)
    if is_shared and any(would_be_ignored(workspace.disk, path) for path in links):
        placement = placement._replace(note="git ignores its link, so in other clones some agents need the pointer")
    return placement._replace(links=links)


@lru_cache(maxsize=1)
def _skill_names(readers: Readers) -> set[str]:
    pieces = (piece for context in readers.contexts for piece in context.pieces)
    loaded = [piece.name for piece in pieces if piece.kind in ("skill", "command")]
    folders = [posixpath.basename(posixpath.dirname(path)) for path in readers.tree.named("SKILL.md")]
    return {name.casefold() for name in (*loaded, *folders, *agents.built_in_skills())}
