"""Writes a planned change so that no failure loses text: new files first, and last the files that text leaves."""

import errno
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from promptlint.errors import PromptlintError
from promptlint.extract.workspace import Workspace
from promptlint.tree import folders_down_to
from promptlint.writing import create_file, locked, replace_file

Undo = list[Callable[[], None]]

# Windows' "a required privilege is not held" has no errno of its own, and arrives as EINVAL.
_NO_LINKS = (errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


class LinkRefused(PromptlintError):
    """The system or the file system makes no symbolic link, as Windows outside Developer Mode."""


def apply(workspace: Workspace, sources: Collection[str]) -> None:
    """All of it or, after an error, none. `sources` are the files that text moves out of.

    They change last, so that after a kill the next run plans the same move, and takes up what was written.
    """
    root = workspace.disk.root
    undo: Undo = []
    with locked(root):
        try:
            _add_new_files(workspace, undo)
            for path in workspace.required:
                if not os.path.isfile(os.path.join(root, path)):
                    raise PromptlintError(f"{path} cannot be reached, so nothing was moved; run the command again")
            for path in sorted(workspace.originals, key=lambda path: path in sources):
                old, new = workspace.originals[path], workspace.files[path].encode()
                replace_file(root, path, old, new)
                undo.append(partial(replace_file, root, path, new, old))
        except PromptlintError:
            # A file that cannot be put back still points to the new files, so the undoing stops there.
            with suppress(OSError, PromptlintError):
                for step in reversed(undo):
                    step()
            raise


def _add_new_files(workspace: Workspace, undo: Undo) -> None:
    root = workspace.disk.root
    for path, text in workspace.files.items():
        if path not in workspace.originals:
            _make_folders(root, path, undo)
            create_file(root, path, text.encode())
            undo.append(partial(os.remove, os.path.join(root, path)))
    for path, target in workspace.links.items():
        _make_folders(root, path, undo)
        _make_link(root, path, target, undo)


def _make_folders(root: str, path: str, undo: Undo) -> None:
    """Make the folders above a new file."""
    folder = os.path.dirname(os.path.normpath(os.path.join(root, path)))
    if os.path.realpath(folder) != folder:
        raise PromptlintError(f"cannot write {path}: a link is in the way")
    try:
        for folder in (os.path.join(root, above) for above in folders_down_to(path)[:-1]):
            if not os.path.isdir(folder):
                os.mkdir(folder)
                undo.append(partial(os.rmdir, folder))
    except OSError as error:
        raise PromptlintError(f"cannot write {path}: {error.strerror}") from error


def _make_link(root: str, path: str, target: str, undo: Undo) -> None:
    link = os.path.normpath(os.path.join(root, path))
    try:
        os.symlink(os.path.normpath(target), link, target_is_directory=True)  # Windows follows no forward slash
    except OSError as error:
        is_unsupported = error.errno in _NO_LINKS
        raise (LinkRefused if is_unsupported else PromptlintError)(f"cannot link {path}: {error.strerror}") from error
    if os.path.lexists(link):
        undo.append(partial(os.remove, link))
    if not os.path.isdir(link):
        raise LinkRefused(f"cannot link {path}: the link cannot be followed")
