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
    edits: dict[str, dict[Edit, None]] = {}
    for finding in findings:
        for edit in finding.edits if finding.status != "fixed" else ():
            edits.setdefault(edit.path, {})[edit] = None
    files = ((path, tree.read(path)) for path in sorted(edits))
    fixed = (FixedFile(path, old, _edited(old, edits[path])) for path, old in files)
    return [file for file in fixed if file.new != file.old]


def _edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    lines = content.split(b"\n")  # an edit that adds lines keeps them in one item, so later numbers still hold
    for edit in edits:
        line = lines[edit.line - 1]
        is_crlf = (line if edit.line < len(lines) else lines[0]).endswith(b"\r")
        new = edit.new.replace("\n", "\r\n") if is_crlf else edit.new
        lines[edit.line - 1] = line.replace(edit.old.encode(), new.encode(), 1)
    return b"\n".join(lines)
