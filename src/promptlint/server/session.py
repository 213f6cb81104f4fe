"""Answers the editor."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from promptlint.errors import PromptlintError
from promptlint.formats.plain import plain
from promptlint.server.action import KINDS
from promptlint.server.actions import find_actions
from promptlint.server.diagnostics import to_diagnostic
from promptlint.server.documents import Buffer
from promptlint.server.editor import Editor
from promptlint.server.edits import to_workspace_edit
from promptlint.server.hints import find_hints
from promptlint.server.schedule import Schedule
from promptlint.server.workspace import OpenFolders
from promptlint.version import __version__


def serve() -> None:
    """Speak the protocol on standard input and output until the editor leaves."""
    # pygls applies partial changes at the wrong line after a form feed or U+2028, so ask for the whole text.
    server = LanguageServer("promptlint", __version__, types.TextDocumentSyncKind.Full)
    Session(server).register()
    to_editor = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a plugin's print() would corrupt the protocol
        server.start_io(sys.stdin.buffer, to_editor)


class Session:
    _workspace: OpenFolders  # from `initialize` on

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._editor = Editor(server)
        self._schedule = Schedule(self._check, lambda: self._workspace.refresh())

    def register(self) -> None:
        handlers: dict[str, Callable[[Any], Any]] = {
            types.INITIALIZE: self.initialize,
            types.INITIALIZED: self.start,
            types.SHUTDOWN: self.stop,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self.change_folders,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self.change_files,
            types.TEXT_DOCUMENT_DID_OPEN: self.open,
            types.TEXT_DOCUMENT_DID_CHANGE: self.change,
            types.TEXT_DOCUMENT_DID_SAVE: self.save,
            types.TEXT_DOCUMENT_DID_CLOSE: self.close,
            types.TEXT_DOCUMENT_INLAY_HINT: self.list_hints,
            types.TEXT_DOCUMENT_HOVER: self.hover,
            types.TEXT_DOCUMENT_CODE_ACTION: self.list_actions,
            types.CODE_ACTION_RESOLVE: self.resolve_action,
        }
        options = {types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(KINDS, resolve_provider=True)}
        for method, handler in handlers.items():
            # pygls sets attributes on a handler, which a bound method does not allow.
            self._server.feature(method, options.get(method))(partial(handler))

    # What the editor tells us.

    def initialize(self, params: types.InitializeParams) -> None:
        self._workspace = OpenFolders(self._server.workspace.position_codec)

    def start(self, params: types.InitializedParams) -> None:
        if self._editor.watches_files:
            self._editor.watch_files()
        self._schedule.check_soon()

    def stop(self, params: None) -> None:
        self._schedule.cancel()

    def change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        self._schedule.check_soon()

    def change_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        if any("/.git/" not in change.uri for change in params.changes):
            self._schedule.refresh_soon()

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        self._put(Buffer(opened.uri, opened.text, opened.version))

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        changed = params.text_document
        self._put(Buffer(changed.uri, self._server.workspace.get_text_document(changed.uri).source, changed.version))

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        self._schedule.refresh_soon()

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._workspace.close(params.text_document.uri)
        self._workspace.refresh()  # the file on disk counts again, and may have been saved just now
        self._schedule.check_soon()

    # What the editor asks.

    async def list_hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        await self._schedule.wait_until_current()
        found = self._workspace.find(params.text_document.uri)
        if not found:
            return []
        folder, path, document = found
        return [
            types.InlayHint(
                document.end_of_line(hint.line), hint.label, tooltip=_markdown(hint.details), padding_left=True
            )
            for hint in find_hints(folder.report, path)
            if params.range.start.line <= hint.line - 1 <= params.range.end.line
        ]

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        await self._schedule.wait_until_current()
        found = self._workspace.find(params.text_document.uri)
        if not found:
            return None
        folder, path, _ = found
        details = [hint.details for hint in find_hints(folder.report, path) if hint.line - 1 == params.position.line]
        return types.Hover(_markdown(details[0])) if details else None

    async def list_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """An editor asks whenever the cursor moves, so an edit is worked out only once it is chosen, if it can be."""
        await self._schedule.wait_until_current()
        found = self._workspace.find(params.text_document.uri)
        if not found:
            return []
        folder, path, document = found
        first, last = params.range.start.line + 1, params.range.end.line + 1
        offered = []
        for action in find_actions(folder.project, folder.report, path, first, last):
            if not action.is_among(params.context.only or KINDS):
                continue
            if action.creates_files and not self._editor.creates_files:
                continue
            offer = types.CodeAction(plain(action.title), action.kind)
            if action.finding:
                offer.diagnostics = [to_diagnostic(action.finding, document, folder)]
            if self._editor.resolves_edits:
                offer.data = {
                    "uri": document.uri,
                    "version": document.version,
                    "lines": [first, last],
                    "key": action.key,
                }
                offered.append(offer)
            else:
                with suppress(PromptlintError):
                    offer.edit = to_workspace_edit(folder, action.plan())
                    offered.append(offer)
        return offered

    def resolve_action(self, offer: types.CodeAction) -> types.CodeAction:
        if offer.data:
            self._schedule.refresh_now()  # an edit must fit the files as they are now
            try:
                offer.edit = self._plan_edit(**offer.data)
            except PromptlintError as error:
                self._editor.show_error(str(error))
        return offer

    def _plan_edit(self, uri: str, version: int, lines: list[int], key: str) -> types.WorkspaceEdit:
        if found := self._workspace.find(uri):
            folder, path, document = found
            for action in find_actions(folder.project, folder.report, path, *lines):
                if action.key == key and document.version == version:
                    return to_workspace_edit(folder, action.plan())
        raise PromptlintError("the files have changed since this action was offered; choose it again")

    def _put(self, buffer: Buffer) -> None:
        self._workspace.put(buffer)
        self._schedule.check_soon()
        if not self._editor.watches_files:
            self._schedule.refresh_when_idle()

    def _check(self) -> None:
        self._workspace.set_folders(self._editor.folder_uris)
        self._workspace.check()
        self._editor.publish(self._workspace.folders)
        _drop_finished_futures(self._server)


def _drop_finished_futures(server: LanguageServer) -> None:
    """pygls 3.0 keeps one for each notification that it has handled: 2 KB a keystroke."""
    futures = server.protocol._request_futures
    for key in [key for key, future in futures.items() if future.done()]:
        del futures[key]


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)
