"""Picks the few files that are worth parsing: by path, then by keyword."""

import re
from functools import partial

from promptlint.apps import suffixes
from promptlint.apps.files import Files
from promptlint.apps.languages import SOURCE_SUFFIXES
from promptlint.apps.screen import paths
from promptlint.cache import digest
from promptlint.errors import PromptlintError
from promptlint.scan import Scope
from promptlint.text.encodings import detect_wide_encoding
from promptlint.tree.base import HEAD_BYTES, MAX_FILE_BYTES

_TEXT_HINT = r"(?i)system|prompt|instruction|persona"
_WIDE_BYTES = b"\0\xfe\xff"  # without them, the keywords in UTF-16 and UTF-32 are ASCII


def find_candidates(scope: Scope, files: Files) -> list[str]:
    """The files below the start folder that may hold a prompt or a tool, sorted."""
    listed, prefix = scope.tree.files, f"{scope.start}/".lstrip("/")
    endings = SOURCE_SUFFIXES + suffixes.DATA_SUFFIXES + suffixes.TEXT_SUFFIXES
    folders: dict[str, list[str]] = {}
    for path in listed:
        if path.startswith(prefix):
            folders.setdefault(path[: path.rfind("/") + 1], []).append(path)
    skills = tuple(folder for folder in folders if folder and f"{folder}SKILL.md" in listed)
    skipped = {prefix: False}

    def is_skipped(folder: str) -> bool:
        """Only the folders below the start count, so that a user can start in one that is skipped."""
        if folder not in skipped:
            above = folder[: folder.rfind("/", 0, -1) + 1]
            skipped[folder] = is_skipped(above) or paths.is_skipped_folder(folder[len(prefix) : -1])
        return skipped[folder]

    found: list[str] = []
    for folder, held in folders.items():
        if not is_skipped(folder) and (chosen := sorted(path for path in held if path.endswith(endings))):
            stamps = "\0".join([f"{path}\0{_stamp(files, path)}" for path in chosen])
            found += scope.cache.remember(digest("app candidates", stamps), partial(_screen, files, chosen))
    return sorted(path for path in found if not path.startswith(skills) and not scope.config.exclude.matches(path))


def _stamp(files: Files, path: str) -> str:
    return "" if path.endswith(suffixes.TEXT_SUFFIXES) else files.stamp(path)  # text files are screened by name


def _screen(files: Files, chosen: list[str]) -> list[str]:
    wanted = (path for path in chosen if not paths.is_skipped_name(path.rpartition("/")[2]))
    return [path for path in wanted if _has_hint(files, path) and not paths.is_agents_own(path)]


def _has_hint(files: Files, path: str) -> bool:
    if path.endswith(suffixes.TEXT_SUFFIXES):
        return re.search(_TEXT_HINT, path) is not None
    from promptlint.apps.screen import hints

    if files.tree.is_link(path):
        return False
    is_named_so = re.search(r"(?i)prompt|tool", path.rpartition("/")[2]) is not None
    # A file that cannot be counted is chosen too if it looks relevant, so that it gets a note.
    try:
        if files.tree.size(path) > MAX_FILE_BYTES:
            return is_named_so or hints.is_promising(path, files.tree.content(path, HEAD_BYTES))
        if not (content := files.tree.read(path)):
            files.tree.require_text(path)
    except PromptlintError:
        return is_named_so
    if detect_wide_encoding(content):
        return is_named_so or hints.is_promising(path, content.translate(None, _WIDE_BYTES))
    return hints.is_promising(path, content)
