"""System prompts and tool schemas in an application's source and data files."""

from collections.abc import Sequence

from promptlint.apps.candidates import find_candidates
from promptlint.apps.files import Files
from promptlint.model import Context
from promptlint.scan import Scope


def load(scope: Scope, named_files: Sequence[str] = ()) -> tuple[list[Context], list[str]]:
    """The apps below the start folder, and notes on what was skipped.

    Each of `named_files` is read wherever it is, and as a system prompt if nothing else is recognised in it.
    """
    files, config = Files(scope.tree), scope.config
    found = find_candidates(scope, files)
    if not (found or named_files or config.prompts or config.tools or config.contexts):
        return [], []
    from promptlint.apps.configured import Configured
    from promptlint.apps.contexts import contexts
    from promptlint.apps.found import Claim
    from promptlint.apps.reading import Reader

    reader = Reader(files)
    configured = Configured(scope, reader)
    claims: dict[str, Claim] = {path: "" for path in found if path not in config.snapshots.values()}
    claims |= dict.fromkeys(named_files, "named")
    claims |= configured.claims()
    groups = [group for path in sorted(claims) for group in reader.groups(path, claims[path])]
    return contexts(scope.tree, list(configured.apps()), groups), list(dict.fromkeys(reader.notes))
