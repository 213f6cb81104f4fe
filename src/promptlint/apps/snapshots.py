"""Puts what an app was recorded to send, or an MCP server to list, in the place of what its source shows."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from promptlint.apps import Apps
from promptlint.config.snapshots import SnapshotFile
from promptlint.errors import FileError, PromptlintError
from promptlint.model import Context, Kind, Piece, Tool
from promptlint.model.pieces import WHEN_SEARCHED
from promptlint.scan import Scope
from promptlint.stats.itemize import describe_stored
from promptlint.stats.request import PROVIDERS
from promptlint.stats.shapes import Json, as_count, as_list, as_object, as_text
from promptlint.text.parse_cost import is_too_costly
from promptlint.tokens.tools import read_tools
from promptlint.tree import inside

SURE_LINE = 40  # characters; a shorter line of a prompt may be missing from a request by chance


def apply_snapshots(scope: Scope, found: Apps) -> Apps:
    """Return the apps with the snapshots in place, and with a note on each that looks out of date."""
    contexts = {context.name: context for context in found.contexts}
    notes = list(found.notes)
    for name, path in scope.config.snapshots.items():
        static = contexts.get(name)
        if static is None and not _names_a_path(name, scope):
            continue  # it is for a server that an agent uses
        recorded = _SnapshotReader(scope, name, path, static).read()
        contexts.pop(name, None)
        contexts |= {context.name: context for context in recorded}
        if static and (piece := _find_unrecorded(static, recorded)):
            notes.append(f"{path} may be out of date: it lacks text of {piece.path}:{piece.line}; record it again")
    return found._replace(contexts=tuple(contexts.values()), notes=tuple(notes))


def _names_a_path(name: str, scope: Scope) -> bool:
    """Whether a name has the form of an app's: a file or a folder with its slash, and perhaps a label."""
    path = name.partition(":")[0]
    if path == "./":
        return not scope.start
    exists = scope.tree.is_folder(path[:-1]) if path.endswith("/") else scope.tree.is_file(path)
    return exists and inside(path, scope.start)


def _find_unrecorded(static: Context, recorded: Sequence[Context]) -> Piece | None:
    """Find a tool or a line of a prompt that the source has, and no recorded request."""
    pieces = [piece for context in recorded for piece in context.pieces]
    tools = {piece.name for piece in pieces if piece.tool}
    text = " ".join(word for piece in pieces for word in piece.body.split())
    certain = (piece for piece in static.pieces if not piece.partial)
    return next((piece for piece in certain if _is_missing(piece, tools, text)), None)


def _is_missing(piece: Piece, tools: Collection[str], text: str) -> bool:
    if piece.tool:
        return not piece.provider_type and piece.name not in tools
    lines = (" ".join(line.split()) for line in piece.body.splitlines())
    return any(len(line) >= SURE_LINE and line not in text for line in lines)


class _SnapshotReader:
    def __init__(self, scope: Scope, name: str, path: str, static: Context | None) -> None:
        self.scope = scope
        self.name = name
        self.model = static.model if static else ""
        self.file = SnapshotFile(path, name, "[--app]")
        self.file.require_in(scope.tree)
        self.path = scope.tree.real(path) or path
        self.text = scope.tree.text(path)
        if is_too_costly(self.text):
            raise FileError(self.path, f"{self.path} is too large to count")
        self.offset = 0
        self.line = 1

    def read(self) -> list[Context]:
        """Make a context of each request that has a prompt or a tool. The first has the name, as in the source."""
        data = self.file.parse(self.text)
        as_server = {"system": data.get("instructions"), "tools": data.get("tools")}
        try:
            requests = as_list(data.get("requests", [as_server]), '"requests"')
            contexts = [self._read_request(as_object(request, "a request")) for request in requests]
        except FileError:
            raise
        except PromptlintError as error:
            raise self.file.error(f"cannot be read: {error}") from error
        sent = [context for context in contexts if context.pieces] or contexts[:1]
        if not sent:
            raise self.file.error("holds no request")
        others = [replace(context, name=f"{self.name}#{number}") for number, context in enumerate(sent[1:], 2)]
        return [sent[0], *others]

    def _read_request(self, request: Json) -> Context:
        tools = self.file.check_tools(request.get("tools"), "name", "type")
        model = as_text(request.get("model"), '"model"') or self.model
        pieces = [*self._read_prompt(as_text(request.get("system"), '"system"')), *self._read_tools(tools)]
        if schema := as_object(request.get("output_schema"), '"output_schema"'):
            output = self._make_piece("system_prompt", "output schema", "instructions", self.line)
            pieces.append(replace(output, output_schema=schema))
        held = as_list(request.get("held_by_provider"), '"held_by_provider"')
        api = as_text(request.get("api"), '"api"')
        return Context(
            self.name,
            "app",
            model,
            tuple(pieces),
            uncounted=tuple(describe_stored(key) for key in held),
            provider=PROVIDERS.get(api, ""),
            chat_api=api == "chat",
            forces_tool=bool(request.get("forces_tool")),
            basis=f"recorded in {self.path}",
            max_output_tokens=as_count(request.get("max_output_tokens"), '"max_output_tokens"'),
        )

    def _read_prompt(self, system: str) -> Iterator[Piece]:
        if system:
            piece = self._make_piece("system_prompt", "system", "system_prompt", self._advance_to(system))
            yield replace(piece, body=system)

    def _read_tools(self, definitions: Sequence[Mapping[str, Any]]) -> Iterator[Piece]:
        for definition in definitions:
            if not isinstance(definition.get("name"), str) and (kind := definition.get("type")):
                piece = self._make_piece("tool", kind, "tools", self._advance_to(kind, key='"type": '))
                yield replace(piece, tool=Tool(kind, "", {}), provider_type=kind)
            for tool, is_deferred in read_tools(definition, certain=True):
                piece = self._make_piece("tool", tool.name, "tools", self._advance_to(tool.name, key='"name": '))
                if is_deferred:
                    piece = replace(piece, load="on-demand", when=WHEN_SEARCHED)
                yield replace(piece, tool=tool)

    def _make_piece(self, kind: Kind, name: str, component: str, line: int) -> Piece:
        return Piece(kind, name, self.path, line, line, "always", component, "")

    def _advance_to(self, value: str, key: str = "") -> int:
        """Return the line on which a value next stands, or the last one found if the file spells it otherwise."""
        offset = self.text.find(key + json.dumps(value, ensure_ascii=False), self.offset)
        if offset < 0:
            self.offset = len(self.text)
        else:
            self.line += self.text.count("\n", self.offset, offset)
            self.offset = offset
        return self.line
