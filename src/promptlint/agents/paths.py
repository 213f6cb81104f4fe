"""Tells agents' files and folders by their paths, from what each Agent declares."""

import re
from collections.abc import Iterable

from promptlint.agents import AGENTS
from promptlint.agents.shared.skill_search import SKILL_FILE

_FOLDERS = [folder for agent in AGENTS.values() for folder in agent.folders]
_FILES = [SKILL_FILE, *(file for agent in AGENTS.values() for file in agent.files)]

OWN_FOLDER_NAMES = tuple(folder for folder in _FOLDERS if "/" not in folder)  # such as .claude
TOP_FOLDER_NAMES = frozenset(folder.partition("/")[0] for folder in _FOLDERS)  # also .github, which has other uses
INSTRUCTION_FILES = tuple(file for file in _FILES if file.endswith(".md") and "*" not in file and file != SKILL_FILE)

# Agents name what they keep in their folders much alike, in a repository and in the user's home folder.
_FOLDER_CONTENTS = (
    r"(?:agents?|commands|rules|settings|skills?|steering)/.+"
    r"|(?:settings|settings\.local|mcp|mcp[_-]config)\.json|config\.toml"
)


def _match_any(globs: Iterable[str]) -> str:
    """Make one regular expression that matches any of the globs at the start of a file's or a folder's name."""
    patterns = [re.escape(glob).replace(r"\*\*", ".+").replace(r"\*", "[^/]*") for glob in sorted(globs)]
    return f"(?:^|/)(?:{'|'.join(patterns)})"


_IN_FOLDER = _match_any(_FOLDERS) + "/"
_FILE = _match_any(_FILES) + "$"
_FILE_IN_FOLDER = _match_any(TOP_FOLDER_NAMES) + f"/(?:{_FOLDER_CONTENTS})$"


def is_in_agent_folder(path: str) -> bool:
    return re.search(_IN_FOLDER, path) is not None


def is_agent_file(path: str) -> bool:
    """Whether a file's name is one that an agent looks for, such as CLAUDE.md or style.mdc."""
    return re.search(_FILE, path) is not None


def is_read_by_an_agent(path: str) -> bool:
    """Whether some agent reads a file just because of its name and place. The path may be absolute."""
    return is_agent_file(path) or re.search(_FILE_IN_FOLDER, path) is not None
