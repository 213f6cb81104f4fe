"""Works out what `check --fix` writes."""

from collections.abc import Iterable
from typing import NamedTuple

from promptlint.model import Edit, Finding
from promptlint.tree import Tree


class FixedFile(NamedTuple):
    path: str
    old: bytes
    new: bytes


def plan_fixes(tree: Tree, findings: Iterable[Finding]) -> list[FixedFile]:
    """Apply the findings' edits in memory, and list the files that they change."""
    edits_by_path: dict[str, list[Edit]] = {}
    for finding in findings:
        if finding.status != "fixed":
            for edit in finding.edits:
                edits_by_path.setdefault(edit.path, []).append(edit)
    files = []
    for path, edits in sorted(edits_by_path.items()):
        old = tree.read(path)
        new = _apply_edits(old, dict.fromkeys(edits))  # two findings can offer the same edit
        if new != old:
            files.append(FixedFile(path, old, new))
    return files


def _apply_edits(content: bytes, edits: Iterable[Edit]) -> bytes:
    lines = content.split(b"\n")  # an edit that adds lines keeps them in one item, so later numbers still hold
    for edit in edits:
        line = lines[edit.line - 1]
        ended_line = line if edit.line < len(lines) else lines[0]  # the last line has no line end to go by
        new = edit.new
        if ended_line.endswith(b"\r"):
            new = new.replace("\n", "\r\n")
        lines[edit.line - 1] = line.replace(edit.old.encode(), new.encode(), 1)
    return b"\n".join(lines)
