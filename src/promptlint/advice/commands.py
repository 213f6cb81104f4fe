"""The `extract` commands that reports offer. The one for a section needs only what a report holds."""

import os
import shlex
from collections.abc import Sequence

from promptlint.advice.files import is_divisible
from promptlint.model import Piece, Section
from promptlint.scan import Scope
from promptlint.text.address import find_section_at

PLAN_FILE = "promptlint-plan.toml"


def find_address(piece: Piece, section: Section | None = None) -> str | None:
    """How `--section` names a section or, without one, the whole piece. None if `extract` does not take it."""
    if piece.secret or piece.kind not in ("instructions", "import", "rule", "skill"):
        return None
    if section is None:
        return piece.path if piece.kind == "import" or is_divisible(piece.path) else None
    if not is_divisible(piece.path) and piece.kind != "skill":
        return None
    place = find_section_at(piece.file_text, section.line)
    return place and f"{piece.path}#{place.address}"


def make_command(piece: Piece, section: Section | None = None, paths: Sequence[str] = (), folder: str = ".") -> str:
    """The command that moves a section or a whole piece to a skill or, given `paths`, to a rule; empty if none does.

    `folder` is where the agents start, as seen from where the command is typed.
    """
    address = find_address(piece, section)
    if address is None:
        return ""
    destination = ["--to", "rule", *(word for glob in paths for word in ("--paths", glob))] if paths else []
    return format_command(folder, "--section", address, *destination)


def make_file_command(path: str, scope: Scope, *options: str) -> str:
    """The command that follows the advice on one file. As PATH, a file makes the agents start in the current folder."""
    if scope.start or scope.command_path != os.curdir or path.startswith("-"):
        return format_command(scope.command_path, "--from", path, *options)
    return format_command(path, *options)


def format_command(path: str, *options: str) -> str:
    """An `extract` command on a folder or a file, quoted for a shell."""
    return shlex.join(["promptlint", "extract", *([] if path == os.curdir else [path]), *options])
