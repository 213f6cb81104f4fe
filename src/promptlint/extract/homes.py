"""The places where moved text can live, the best first."""

import posixpath
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from promptlint.agents import AGENTS
from promptlint.extract.agent_folders import project_of
from promptlint.extract.links import relative
from promptlint.tree import Tree, folders_down_to, join

CLAUDES_SKILLS = AGENTS["claude"].skill_folders[0]
SHARED_SKILLS = AGENTS["codex"].skill_folders[0]


class Home(NamedTuple):
    folder: str  # real
    is_skill: bool
    link_from: str = ""  # a folder, as Claude spells it, from which the skill must be reachable too


def homes(tree: Tree, project: str, readers: Set[str]) -> Iterator[Home]:
    """`project` is the folder whose instructions hold the text, and `readers` are the agents that load it."""
    project = project_of(project)
    only_claude = readers == {"claude"}
    link_from = join(project, CLAUDES_SKILLS) if "claude" in readers else ""
    skills = CLAUDES_SKILLS if only_claude else SHARED_SKILLS
    choices = [
        *([Home(CLAUDES_SKILLS, True)] if only_claude else []),
        Home(SHARED_SKILLS, True, link_from),
        Home(join(posixpath.dirname(skills), "docs"), False),
        Home("docs/agents", False),
    ]
    for home in choices:
        if (folder := real_folder(tree, join(project, home.folder))) is not None:
            yield home._replace(folder=folder)


def real_folder(tree: Tree, path: str) -> str | None:
    """Where a folder is or would be made; None if a file, a broken link or its name in another case is in the way."""
    for above in reversed(folders_down_to(path)):
        if tree.is_folder(above):
            rest = path[len(above) :].strip("/")
            is_blocked = is_among(rest.partition("/")[0], tree.children(above))
            return None if is_blocked else join(tree.real(above) or "", rest)
    return None


def is_among(name: str, names: Iterable[str]) -> bool:
    """Whatever the case, since macOS and Windows take two such names for one."""
    return name.casefold() in {other.casefold() for other in names}


def link_for_claude(tree: Tree, home: Home, name: str) -> dict[str, str] | None:
    """The link that leads Claude to a skill, if it needs one; None if that cannot be made."""
    skill = join(home.folder, name)
    if not home.link_from or tree.real(join(home.link_from, name)) == skill:
        return {}
    folder = real_folder(tree, home.link_from)
    if folder is None or is_among(name, tree.children(folder)):
        return None
    return {join(folder, name): relative(skill, folder)}
