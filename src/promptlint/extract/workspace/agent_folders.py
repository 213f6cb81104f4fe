"""Tells a project's folder from one that an agent keeps its own files in."""

import os
import posixpath

from promptlint.agents import AGENTS
from promptlint.agents.paths import INSTRUCTION_FILES, OWN_FOLDER_NAMES, TOP_FOLDER_NAMES
from promptlint.tree import folders_down_to
from promptlint.tree.targets import contains


def project_of(folder: str) -> str:
    """The folder itself or, of one such as `.claude/rules`, the project that it belongs to."""
    for above in folders_down_to(folder):
        if posixpath.basename(above) in TOP_FOLDER_NAMES:
            return posixpath.dirname(above)
    return folder


def why_not_a_projects(root: str, path: str) -> str:
    """Why a pointer from the root would lead nowhere in this file, as words that follow its name; or empty."""
    file = os.path.normpath(os.path.join(root, path))
    for folder in _users_folders():
        is_inside = contains(root, folder) and contains(folder, file)  # a worktree below it is a project, though
        if is_inside or any(os.path.realpath(os.path.join(folder, name)) == file for name in INSTRUCTION_FILES):
            return "loads in all of your projects, where a pointer from this folder would lead nowhere"
    if os.path.basename(root) in OWN_FOLDER_NAMES:  # not .github, which also names a repository
        return "lies in an agent's own folder; run extract from the folder above"
    return ""


def _users_folders() -> list[str]:
    home = os.path.expanduser("~")
    folders = [os.path.join(home, name) for name in OWN_FOLDER_NAMES]
    for agent in AGENTS.values():
        folders += [os.path.join(home, name) for name in agent.user_folders]
        if moved := os.environ.get(agent.user_folder_variable):
            folders.append(moved)
    return [os.path.realpath(folder) for folder in folders]
