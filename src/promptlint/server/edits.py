"""Turns the new content of files into an edit that the editor applies, and can undo."""

import re
from codecs import BOM_UTF8

from lsprotocol import types

from promptlint.errors import PromptlintError
from promptlint.extract.workspace.checkout import why_not_replaceable
from promptlint.project import Project
from promptlint.server.action import Files
from promptlint.server.documents import EditorFile, decode_as_shown
from promptlint.server.folder import Folder

_Change = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile

_LONE_CR = re.compile(r"\r(?!\n)")


def to_workspace_edit(folder: Folder, files: Files) -> types.WorkspaceEdit:
    """New files come first, so that no text is lost if the editor stops half way."""
    created: list[_Change] = []
    edited: list[_Change] = []
    for path, content in files.items():
        document = folder.documents(path)[0]
        if not folder.project.tree.is_file(path):
            created += [types.CreateFile(document.uri), _edit(document, content)]
        elif problem := why_not_editable(folder.project, path, content):
            raise PromptlintError(f"{path} {problem}")
        else:
            edited.append(_edit(document, content))
    return types.WorkspaceEdit(document_changes=[*created, *edited])


def why_not_editable(project: Project, path: str, new: bytes) -> str:
    """Why no edit of the text can make this change, as words that follow the file's name; empty if one can."""
    old = project.tree.read(path)
    if old.startswith(BOM_UTF8) != new.startswith(BOM_UTF8):
        return "has a byte order mark, which an edit cannot remove; use the command line"
    if _LONE_CR.search(decode_as_shown(old)):
        return "has a CR with no LF after it, and editors disagree on whether that ends a line; use the command line"
    return why_not_replaceable(project.disk, path) if project.disk.is_file(path) else ""


def _edit(document: EditorFile, content: bytes) -> types.TextDocumentEdit:
    target = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
    new_text = decode_as_shown(content)
    if document.text.startswith("\ufeff"):  # this editor shows the mark
        new_text = "\ufeff" + new_text
    return types.TextDocumentEdit(target, [document.edit_to(new_text)])
