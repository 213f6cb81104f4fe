"""Names the encoding of a file that an agent will misread. Nothing is decoded by it."""

import codecs


def wide_encoding(content: bytes) -> str:
    """UTF-16 or UTF-32, by the first bytes; empty for anything else."""
    head = content[:200]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) // 4:
        return "UTF-32" if b"\0\0\0" in head else "UTF-16"
    return ""
