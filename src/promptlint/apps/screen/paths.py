"""What a path says about a file."""

import re

from promptlint.apps.languages import SOURCE_SUFFIXES as SOURCE_SUFFIXES
from promptlint.apps.suffixes import DATA_SUFFIXES as DATA_SUFFIXES
from promptlint.apps.suffixes import TEXT_SUFFIXES as TEXT_SUFFIXES
from promptlint.tree import is_foreign

_AGENT_FOLDER = (
    r"(?:^|/)(?:\.(?:claude|agents?|codex|gemini|cursor|windsurf|clinerules|cline|roo|kiro|opencode|claude-plugin)"
    r"|\.github/(?:instructions|agents|skills|chatmodes))/"
)
_AGENT_FILE = (
    r"(?:^|/)(?:(?:CLAUDE|AGENTS?|GEMINI|SKILL)(?:\.\w+)?\.md|copilot-instructions\.md|opencode\.jsonc?"
    r"|[^/]*\.(?:prompt|instructions|agent|chatmode)\.md|\.github/prompts/[^/]*\.md)$"
)
_FOREIGN_FOLDER = (
    r"(?i)/(?:(?:[^/]*[-_.])?tests?_*|tests?[-_][^/]*|e2e|_*mocks?_*|cassettes|vendored|_vendor|\.?venv|\.yarn|dist"
    r"|build|\.next|_*generated_*|locales?|i18n|translations|logs|_?archived?|\.github/workflows)/"
)
_FOREIGN_NAME = (
    r"test[_-]|conftest\.py|tests?\.py|package(?:-lock)?\.json|tsconfig|pnpm-lock|\.?promptlint\.|pyproject\.toml"
    r"|.*[._-](?:(?:tests?|spec|stories|min|bundle|generated|pb2)\.\w+|d\.[cm]?ts|[jt]sx?\.snap)$"
)


def is_agents_own(path: str) -> bool:
    """Whether a file is written for a coding agent, and so is no app's prompt."""
    return bool(re.search(_AGENT_FOLDER, path) or re.search(_AGENT_FILE, path))


def is_skipped_folder(folder: str) -> bool:
    """Tests, vendored and generated code, and agents' own folders."""
    slashed = f"/{folder}/"
    return bool(re.search(_FOREIGN_FOLDER, slashed) or is_foreign(slashed) or re.search(_AGENT_FOLDER, slashed))


def is_skipped_name(name: str) -> bool:
    return re.match(_FOREIGN_NAME, name) is not None
