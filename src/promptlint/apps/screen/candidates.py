"""Picks the few files that are worth parsing: by path, then by keyword."""

import re
from collections.abc import Iterator
from functools import partial

from promptlint.apps import suffixes
from promptlint.apps.files import Files, lower_case_start, normalised
from promptlint.apps.languages import SOURCE_SUFFIXES
from promptlint.apps.screen import hints, paths
from promptlint.apps.screen.generated import is_generated
from promptlint.cache import digest
from promptlint.errors import PromptlintError
from promptlint.scan import Scope
from promptlint.text.encodings import detect_wide_encoding
from promptlint.tree.base import MAX_FILE_BYTES

_SUFFIXES = SOURCE_SUFFIXES + suffixes.DATA_SUFFIXES + suffixes.TEXT_SUFFIXES
_PROMPT_PATH = r"(?i)system|prompt|instruction|persona"


def searched_folders(scope: Scope) -> dict[str, list[str]]:
    """The files of each folder from the start down, less tests, vendored code and skills. Folders end in a slash."""
    listed, prefix = scope.tree.files, f"{scope.start}/".lstrip("/")
    folders: dict[str, list[str]] = {}
    for path in listed:
        if path.startswith(prefix):
            folders.setdefault(path[: path.rfind("/") + 1], []).append(path)
    # Only the folders below the start count, so that a user can start in one that is skipped.
    skipped = {prefix: bool(prefix) and f"{prefix}SKILL.md" in listed}

    def is_skipped(folder: str) -> bool:
        if folder not in skipped:
            above = folder[: folder.rfind("/", 0, -1) + 1]
            skipped[folder] = (
                is_skipped(above) or f"{folder}SKILL.md" in listed or paths.is_skipped_folder(folder[len(prefix) : -1])
            )
        return skipped[folder]

    return {folder: held for folder, held in folders.items() if not is_skipped(folder)}


def find_candidates(scope: Scope, files: Files, folders: dict[str, list[str]]) -> list[str]:
    """The files of `folders` that may hold a prompt or a tool, sorted."""
    found: list[str] = []
    for held in folders.values():
        if readable := sorted(path for path in held if path.endswith(_SUFFIXES)):
            key = digest("app candidates", "\0".join(_stamps(files, readable)))
            found += scope.cache.remember(key, partial(_screen, files, readable))
    return sorted(path for path in found if not scope.config.exclude.matches(path))


def _stamps(files: Files, readable: list[str]) -> Iterator[str]:
    for path in readable:
        yield path
        if not _is_screened_by_name(path):
            yield files.stamp(path)


def _is_screened_by_name(path: str) -> bool:
    """Most text files are pages for people, so they are not even opened."""
    return path.endswith(suffixes.TEXT_SUFFIXES) and not path.endswith(suffixes.TEMPLATE_SUFFIXES)


def _screen(files: Files, readable: list[str]) -> list[str]:
    wanted = (path for path in readable if not paths.is_skipped_name(path.rpartition("/")[2]))
    return [path for path in wanted if _is_candidate(files, path) and not paths.is_agents_own(path)]


def _is_candidate(files: Files, path: str) -> bool:
    if path.endswith(suffixes.TEXT_SUFFIXES):
        if re.search(_PROMPT_PATH, path):
            return True
        return not _is_screened_by_name(path) and b"you are " in lower_case_start(files, path)
    if files.tree.is_link(path):
        return False
    if (content := _read_plain(files, path)) is None:
        return True  # the reader decides whether it gets a note
    lowered = normalised(content).lower()
    return (path.endswith("tools.json") or hints.has_keyword(path, lowered)) and not is_generated(path, lowered)


def _read_plain(files: Files, path: str) -> bytes | None:
    """None for a file that is too large, unreadable, missing from this clone, or not UTF-8."""
    try:
        if files.tree.size(path) > MAX_FILE_BYTES:
            return None
        if not (content := files.tree.read(path)):
            files.tree.require_text(path)
    except PromptlintError:
        return None
    return None if detect_wide_encoding(content) else content
