"""Detects encodings and line endings that make an agent misread a whole file. It decodes nothing."""

import codecs

HEAD_BYTES = 200


def detect_wide_encoding(content: bytes) -> str:
    """Return "UTF-16" or "UTF-32" if the first bytes look like one of them, and "" otherwise."""
    head = content[:HEAD_BYTES]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) // 4:
        return "UTF-32" if b"\0\0\0" in head else "UTF-16"
    return ""


def explain_misreading(content: bytes) -> str:
    """Say why an agent would misread a file that starts with these bytes. Returns "" if it would not."""
    head = content[:HEAD_BYTES]
    if encoding := detect_wide_encoding(head):
        return f"this file is saved as {encoding} but read as UTF-8, which makes it garbage"
    if head.startswith(b"---\r") and b"\n" not in head:
        return "this file ends its lines with CR alone, which hides its frontmatter"
    return ""
