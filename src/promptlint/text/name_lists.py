"""Writes a long list of names in a few words."""

from collections.abc import Sequence


def list_names(names: Sequence[str], shown: int = 5) -> str:
    """Join the first few names, as in "claude, codex, gemini and 2 more"."""
    listed = ", ".join(names[:shown])
    if len(names) > shown:
        return f"{listed} and {len(names) - shown:,} more"
    return listed
