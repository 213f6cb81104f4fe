import codecs
from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding
from promptlint.scan import Scan

SEVERITY = "error"


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    loaded = [(piece, (context.name,)) for context in scan.contexts for piece in context.pieces]
    for piece, contexts in [*loaded, *((skill, ()) for skill in scan.other_skills)]:
        is_suspect = "\ufffd" in piece.body or "\0" in piece.body
        if is_suspect and (fault := _fault(scan.scope.tree.read(piece.path))):
            line, message = fault
            yield Finding(piece.path, line, message, "save the file as UTF-8", contexts=contexts)


def _fault(content: bytes) -> tuple[int, str] | None:
    head = content[:200]
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) // 4
    if is_wide:
        encoding = "UTF-32" if b"\0\0\0" in head else "UTF-16"
        return 1, f"this file is saved as {encoding} but read as UTF-8, so the model gets garbage"
    try:
        content.decode()
    except UnicodeDecodeError as error:
        message = (
            f"this file is not UTF-8 (byte 0x{content[error.start]:02X}, as in Latin-1 or another legacy encoding)"
        )
        return content.count(b"\n", 0, error.start) + 1, f"{message}, so the model gets U+FFFD for such characters"
    if b"\0\n\0" in content:  # what PowerShell's >> appends
        return content.count(b"\n", 0, content.index(0)) + 1, "UTF-16 starts here, so the model gets garbage"
    return None
