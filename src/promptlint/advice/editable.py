"""The one test of whether promptlint may edit a file, for `extract` and `--fix` alike."""

import posixpath
from collections.abc import Sequence

from promptlint.advice.files import is_divisible
from promptlint.model import Edit
from promptlint.text.generated import find_generated_blocks, overlapping
from promptlint.tree import MAX_FILE_BYTES, Tree, is_vendored_or_fixture


def name_refusal(path: str) -> str:
    """Why a path cannot be written in a link, a pointer or a patch, as a clause; empty if it can."""
    is_utf8 = path.encode(errors="replace").decode() == path
    return "" if is_utf8 else f"the name {path} is not UTF-8; rename it"


def file_refusal(tree: Tree, path: str) -> str:
    """Why no part of a file may be edited, as a clause; empty if it may. `path` is real."""
    text = tree.text(path)
    has_bad_bytes = "\ufffd" in text and text.encode() != tree.read(path)
    if has_bad_bytes or "\0" in text:
        return f"{path} is not UTF-8"
    if "\r" in text and "\n" not in text:
        return f"{path} ends its lines with CR alone"
    if path not in tree.files and not tree.is_ignored(path):
        return f"{path} belongs to a submodule"
    if is_vendored_or_fixture(path):
        return f"{path} is vendored or a test fixture"
    return name_refusal(path)


def edit_refusal(tree: Tree, path: str, line: int, end_line: int) -> str:
    """Why some lines of a file may not be edited, as a clause; empty if they may."""
    if refusal := file_refusal(tree, path):
        return refusal
    for block in overlapping(find_generated_blocks(tree.text(path)), line, end_line):
        return f"{block.reason}, so change it at its source"
    return ""


def can_repair(tree: Tree, edits: Sequence[Edit]) -> bool:
    """Whether `--fix` may make all of these edits: in instructions and skills, never in a README or source code."""
    for path in {edit.path for edit in edits}:
        lines = [edit.line for edit in edits if edit.path == path]
        is_for_agents = is_divisible(path) or posixpath.basename(path) == "SKILL.md"
        if not is_for_agents or tree.size(path) > MAX_FILE_BYTES or edit_refusal(tree, path, min(lines), max(lines)):
            return False
    return True
