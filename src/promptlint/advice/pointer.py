"""The line that stays where text has moved out."""

import re


def pointer(occasion: str, *paths: str) -> str:
    """`occasion` completes "When ..."."""
    return f"When {occasion}, read and follow {' and '.join(f'`{path}`' for path in paths)}."


def opens_with_pointer(text: str) -> bool:
    first = text.lstrip().partition("\n")[0].rstrip()
    return first.startswith("When ") and bool(re.search(r", read and follow `[^`]+`(?:\.$| and `)", first))
