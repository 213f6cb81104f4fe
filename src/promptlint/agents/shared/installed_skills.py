"""Tells the skills, commands and subagents that were installed from somewhere else."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress

from promptlint.errors import PromptlintError
from promptlint.model import Piece
from promptlint.text.frontmatter import find_frontmatter
from promptlint.tree import Tree, folders_down_to, join

_LOCK_FILE = "skills-lock.json"  # where `npx skills add` records what it has installed
_MANIFEST = r"\.[^/]+/[^/]*(?:manifest|hashes)[^/]*\.json"  # where other installers keep a hash of each file
_COLLECTION = 50  # skills
_USUAL_FOLDERS = ("git", "github", "gitlab", "claude", "docker", "docs")  # a team's own commands may be about these
_ORIGIN = r"(?m)^\s*(?:upstream[_-]\w+|github-tree-sha):"  # in frontmatter; `gh skill install` writes the second


def is_installed(piece: Piece, tree: Tree) -> bool:
    """Whether it is a copy of someone else's text, which the next update would overwrite."""
    folder = posixpath.dirname(piece.path)
    if "/." not in f"/{folder}":
        return False
    if not tree.derive(_list_hashed_paths, tree).isdisjoint((piece.path, piece.path.partition("/")[2])):
        return True
    if piece.kind != "skill":
        return _is_a_frameworks_command(piece.path, tree)
    if re.search(_ORIGIN, find_frontmatter(piece.file_text).header):
        return True
    locks = (join(above, _LOCK_FILE) for above in folders_down_to(folder))
    is_locked = any(tree.is_file(lock) and f'"{piece.name}":' in tree.text(lock) for lock in locks)
    return is_locked or any(name.startswith("LICENSE") for name in tree.children(folder))


def is_one_of_a_collection(skill: Piece, tree: Tree) -> bool:
    """Whether it lies in an agent's folder among so many skills that they were most likely copied in by the dozen."""
    home = posixpath.dirname(posixpath.dirname(skill.path))
    return "/." in f"/{home}" and len(tree.children(home)) >= _COLLECTION


def _is_a_frameworks_command(path: str, tree: Tree) -> bool:
    """As `.claude/commands/BMad/` is, where the framework keeps its own files in `.bmad-core/` or `_bmad/`."""
    namespace = re.match(r"\.[^/]+/commands/([^/]+)/", path)
    if not namespace or namespace[1].lower() in _USUAL_FOLDERS:
        return False
    homes = (name for name in tree.children("") if name[0] in "._" and tree.is_folder(name))
    return any(name[1:].partition("-")[0] == namespace[1].lower() for name in homes)


def _list_hashed_paths(files: Collection[str], tree: Tree) -> set[str]:
    paths = set()
    for path in files:
        if path.startswith(".") and re.fullmatch(_MANIFEST, path):
            with suppress(PromptlintError):
                paths.update(re.findall(r'"([^"\n]+\.md)": *"[0-9a-f]{32,}"', tree.text(path)))
    return paths
