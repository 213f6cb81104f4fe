"""What the editor can do, and what it has been told."""

from collections.abc import Collection
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from promptlint.formats.plain import plain
from promptlint.server.diagnostics import FileDiagnostics, collect_diagnostics
from promptlint.server.folder import Folder


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._published: dict[str, FileDiagnostics] = {}
        self._shown_failures: set[str] = set()

    @property
    def watches_files(self) -> bool:
        return bool(self._capability("workspace.did_change_watched_files.dynamic_registration"))

    @property
    def creates_files(self) -> bool:
        return "create" in self._capability("workspace.workspace_edit.resource_operations", ())

    @property
    def resolves_edits(self) -> bool:
        return "edit" in self._capability("text_document.code_action.resolve_support.properties", ())

    @property
    def folder_uris(self) -> list[str]:
        told = self._server.workspace
        uris = [folder.uri for folder in told.folders.values()]
        return uris or ([told.root_uri] if told.root_uri else [])

    def watch_files(self) -> None:
        """Any file can matter, since any can be imported or pointed to."""
        every_file = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, every_file)
        self._server.client_register_capability(types.RegistrationParams([registration]))

    def publish(self, folders: Collection[Folder]) -> None:
        current = collect_diagnostics(folders)
        cleared = {uri: FileDiagnostics(None, []) for uri in self._published if uri not in current}
        for uri, file in (cleared | current).items():
            if file != self._published.get(uri):
                params = types.PublishDiagnosticsParams(uri, file.diagnostics, file.version)
                self._server.text_document_publish_diagnostics(params)
        self._published = current
        self._show_new_failures(folders)
        if self._capability("workspace.inlay_hint.refresh_support"):
            self._server.workspace_inlay_hint_refresh(None)  # an edit to one file changes the totals in others

    def show_error(self, message: str) -> None:
        text = plain(message).replace("](", "] (")  # VS Code would make a link of [text](target)
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"promptlint: {text}"))

    def _show_new_failures(self, folders: Collection[Folder]) -> None:
        """A failure in an open file has its diagnostic, and would otherwise pop up at each keystroke."""
        messages = set()
        for folder in folders:
            if folder.failure and folder.failure.path not in folder.open_paths:
                messages.add(folder.failure.message)
        for message in messages - self._shown_failures:
            self.show_error(message)
        self._shown_failures = messages

    def _capability(self, name: str, default: Any = None) -> Any:
        return get_capability(self._server.client_capabilities, name, default)
