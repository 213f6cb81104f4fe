"""Writes a planned change so that no failure loses text: new files first, then each changed file atomically."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from promptlint.errors import PromptlintError
from promptlint.extract.workspace import Workspace
from promptlint.tree import chain
from promptlint.writing import replace_file

Undo = list[Callable[[], None]]


def apply(workspace: Workspace) -> None:
    """All of it or, after an error, none. A kill can leave new files behind, which the next run takes up."""
    root = workspace.disk.root
    undo: Undo = []
    try:
        for path, text in workspace.files.items():
            if path not in workspace.originals:
                with _creating(root, path, undo) as absolute:
                    _write(absolute, text.encode())
        for path, target in workspace.links.items():
            with _creating(root, path, undo) as absolute:
                os.symlink(target, absolute, target_is_directory=True)
        for path, old in workspace.originals.items():
            new = workspace.files[path].encode()
            replace_file(root, path, old, new)
            undo.append(partial(replace_file, root, path, new, old))
    except PromptlintError:
        # A file that cannot be put back still points to the new files, so the undoing stops there.
        with suppress(OSError, PromptlintError):
            for step in reversed(undo):
                step()
        raise


@contextmanager
def _creating(root: str, path: str, undo: Undo) -> Iterator[str]:
    """Make the folders above a new file, and note how to remove them and it."""
    absolute = os.path.normpath(os.path.join(root, path))
    if os.path.realpath(absolute) != absolute:
        raise PromptlintError(f"cannot write {path}: a link is in the way")
    try:
        for folder in (os.path.join(root, above) for above in chain(path)[:-1]):
            if not os.path.isdir(folder):
                os.mkdir(folder)
                undo.append(partial(os.rmdir, folder))
        yield absolute
    except OSError as error:
        raise PromptlintError(f"cannot write {path}: {error.strerror}; nothing was moved") from error
    undo.append(partial(os.remove, absolute))


def _write(absolute: str, content: bytes) -> None:
    """Fails if the file exists, and leaves none if the content does not reach the disk."""
    file = open(absolute, "xb")  # noqa: SIM115  (only a file that we made may be removed)
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        os.remove(absolute)
        raise
