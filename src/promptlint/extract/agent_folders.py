"""Tells a project's folder from one that an agent keeps its own files in."""

import os
import posixpath

from promptlint.tree import folders_down_to
from promptlint.tree.targets import contains

# No agent looks for a project's files below these. `.github` is missing, since it also names a repository.
_NAMES = (
    ".agents",
    ".claude",
    ".cline",
    ".codex",
    ".copilot",
    ".cursor",
    ".gemini",
    ".kiro",
    ".opencode",
    ".roo",
    ".clinerules",
    ".devin",
    ".windsurf",
)
_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "OPENCODE_CONFIG_DIR")
_MAIN_FILES = ("CLAUDE.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "copilot-instructions.md")


def project_of(folder: str) -> str:
    """The folder itself or, of one such as `.claude/rules`, the project that it belongs to."""
    for above in folders_down_to(folder):
        if posixpath.basename(above) in (*_NAMES, ".github"):
            return posixpath.dirname(above)
    return folder


def why_not_a_projects(root: str, path: str) -> str:
    """Why a pointer from the root would lead nowhere in this file, as words that follow its name; or empty."""
    file = os.path.normpath(os.path.join(root, path))
    for folder in _users_folders():
        is_inside = contains(root, folder) and contains(folder, file)  # a worktree below it is a project, though
        if is_inside or any(os.path.realpath(os.path.join(folder, name)) == file for name in _MAIN_FILES):
            return "loads in all of your projects, where a pointer from this folder would lead nowhere"
    if os.path.basename(root) in _NAMES:
        return "lies in an agent's own folder; run extract from the folder above"
    return ""


def _users_folders() -> list[str]:
    home = os.path.expanduser("~")
    folders = [os.path.join(home, name) for name in (*_NAMES, ".config/opencode")]
    folders += [os.environ[name] for name in _VARIABLES if os.environ.get(name)]
    return [os.path.realpath(folder) for folder in folders]
