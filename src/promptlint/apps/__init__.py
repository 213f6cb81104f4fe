"""System prompts and tool schemas in an application's source and data files."""

from collections.abc import Sequence

from promptlint.model import Context
from promptlint.scan import Scope


def load(scope: Scope, named_files: Sequence[str] = ()) -> tuple[list[Context], list[str]]:
    """The apps below the start folder, and notes on the files that were skipped."""
    return [], []
