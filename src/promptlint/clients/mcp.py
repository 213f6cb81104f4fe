"""Asks an MCP server for its tools and instructions. Only this module needs the `mcp` extra."""

import json
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import IO, Any, Protocol, TextIO, cast

import anyio
import httpx2
from mcp import Client, ConnectionClosedError, MCPError, StdioServerParameters, Tool, stdio_client
from mcp.client import MCPMessage, SendNext
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import ValidationError

from promptlint.errors import PromptlintError

MAX_PAGES = 1000
MAX_EVENT_BYTES = 64 * 2**20  # a page of tools is one event, and the client's own limit is 1 MiB
STDERR_TAIL_BYTES = 8192
# The client starts a server as the leader of a process group, but ends that group only if the leader hangs.
RUN_THEN_END_GROUP = '"$@"; kill -s KILL -- -$$'


class Endpoint(Protocol):
    def connect(self) -> AbstractAsyncContextManager[Any]:
        """A fresh transport."""

    def describe_failure(self) -> str:
        """What the server said outside the protocol that may explain a failure."""


class LocalServer:
    """A command that speaks MCP on its standard input and output."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        program = shutil.which(command[0], path=env.get("PATH"))
        if program is None:
            hint = "; give the program and its arguments as separate words" if " " in command[0] else ""
            raise PromptlintError(f"cannot start {command[0].partition(' ')[0]!r}: no such program{hint}")
        wrapper = ["/bin/sh", "-c", RUN_THEN_END_GROUP, "sh"] if os.name == "posix" else []
        words = [*wrapper, program, *command[1:]]
        self._parameters = StdioServerParameters(command=words[0], args=words[1:], env=dict(env))
        self._stderr = ""

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Any]:
        with tempfile.TemporaryFile("a+b") as log:
            try:
                async with stdio_client(self._parameters, errlog=cast(TextIO, log)) as streams:
                    yield streams
            finally:
                self._stderr = _read_tail(log)

    def describe_failure(self) -> str:
        lines = [line.strip() for line in self._stderr.splitlines() if line.strip()]
        if not lines:
            return ""
        # Node.js ends a crash with its own version; the cause is further up.
        causes = [line for line in lines if "Error:" in line or line.startswith("Error")]
        if causes and causes[-1] != lines[-1]:
            return f"its stderr: {causes[-1]} ... {lines[-1]}"
        return f"its stderr: {lines[-1]}"


class RemoteServer:
    """A URL that speaks Streamable HTTP or, with `sse`, the older HTTP+SSE transport."""

    def __init__(self, url: str, headers: Mapping[str, str], *, sse: bool) -> None:
        self._url, self._headers, self._sse = url, dict(headers), sse
        self._refusal = ""

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Any]:
        if self._sse:
            transport = sse_client(
                self._url, httpx_client_factory=self._make_http_client, max_sse_event_size=MAX_EVENT_BYTES
            )
            async with transport as streams:
                yield streams
        else:
            async with (
                self._make_http_client() as http,
                streamable_http_client(self._url, http_client=http, max_sse_event_size=MAX_EVENT_BYTES) as streams,
            ):
                yield streams

    def describe_failure(self) -> str:
        return self._refusal

    def _make_http_client(self, *_arguments: object, **_options: object) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(headers=self._headers, timeout=None, event_hooks={"response": [self._note_status]})

    async def _note_status(self, response: httpx2.Response) -> None:
        """The client turns an HTTP error into an MCP error without its status."""
        if response.request.method == "POST" or self._sse:
            hints = {401: "; pass credentials with --header", 405: "" if self._sse else "; an older server needs --sse"}
            status = f"HTTP {response.status_code} {response.reason_phrase}{hints.get(response.status_code, '')}"
            self._refusal = status if response.is_error else ""


def take_snapshot(server: Endpoint, timeout: float) -> dict[str, Any]:
    """Ask a server for its name, instructions and tools. The tools are sorted by name."""
    try:
        return anyio.run(_query_with_timeout, server, timeout)
    except Exception as error:  # the client has no common base class for what a server can cause
        cause = _explain(_unwrap_groups(error), timeout)
        details = server.describe_failure()
        raise PromptlintError(f"{cause} ({details})" if details else cause) from error


async def _query_with_timeout(server: Endpoint, timeout: float) -> dict[str, Any]:
    with anyio.fail_after(timeout):
        # The handshake goes first: some older servers exit on the `server/discover` probe that "auto" opens with.
        try:
            return await _query(server, "legacy")
        except Exception as error:
            if (
                type(_unwrap_groups(error)) is not MCPError
            ):  # its subclasses are failures of the connection, not answers
                raise
        return await _query(server, "auto")


class _ToolCatcher:
    """Takes the tools out of each page before the client checks it, since one off-spec tool fails the whole page."""

    def __init__(self) -> None:
        self.last_page: list[dict[str, Any]] = []

    async def __call__(self, message: MCPMessage, send_next: SendNext) -> Any:
        result = await send_next(message)
        if message.method != "tools/list" or not result or not isinstance(result.get("tools"), list):
            return result
        self.last_page = [_normalize_tool(entry) for entry in result["tools"] if _has_name(entry)]
        return {**result, "tools": []}


async def _query(server: Endpoint, mode: str) -> dict[str, Any]:
    catcher = _ToolCatcher()
    async with Client(server.connect(), mode=mode, cache=None, middleware=[catcher]) as client:
        tools = await _list_tools(client, catcher) if client.server_capabilities.tools is not None else []
        info = client.server_info
        return {
            "server": {"name": info.name if info else "", "version": info.version if info else ""},
            "instructions": client.instructions,
            "tools": sorted(tools, key=lambda tool: tool["name"]),
        }


async def _list_tools(client: Client, catcher: _ToolCatcher) -> list[dict[str, Any]]:
    tools: list[dict[str, Any]] = []
    seen: set[str] = set()
    cursor = None
    for _ in range(MAX_PAGES):
        # An empty cursor is valid, but some servers end with one, and then refuse it or start over.
        try:
            page = await client.list_tools(cursor=cursor)
        except MCPError:
            if cursor == "":
                return tools
            raise
        if cursor == "" and all(tool in tools for tool in catcher.last_page):
            return tools
        tools += catcher.last_page
        cursor = page.next_cursor
        if cursor is None:
            return tools
        if cursor in seen:
            raise PromptlintError(f"the server's tool list never ends: page {len(seen) + 1} repeats an earlier cursor")
        seen.add(cursor)
    raise PromptlintError(f"the server's tool list has more than {MAX_PAGES:,} pages")


def _has_name(entry: Any) -> bool:
    """No agent can offer a tool that has none."""
    return isinstance(entry, dict) and isinstance(entry.get("name"), str) and entry["name"] != ""


def _normalize_tool(entry: dict[str, Any]) -> dict[str, Any]:
    """Put a tool's keys in a fixed order, so that snapshots of the same server are identical."""
    try:
        fields = Tool.model_validate(entry, by_name=False).model_dump(mode="json", by_alias=True, exclude_none=True)
    except ValidationError:
        fields = dict(sorted(entry.items()))
    return {key: json.loads(json.dumps(value, sort_keys=True)) for key, value in fields.items()}


def _unwrap_groups(error: BaseException) -> BaseException:
    """Unwrap nested exception groups to their first exception."""
    return _unwrap_groups(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _explain(error: BaseException, timeout: float) -> str:
    match error:
        case PromptlintError():
            return str(error)
        case TimeoutError():
            return f"the server did not list its tools within {timeout:g} s; --timeout allows more"
        case ConnectionClosedError():
            return "the server stopped before it listed its tools"
        case MCPError():
            return f"the server answered with an error: {error.message}"
        case httpx2.HTTPStatusError():  # its text holds the URL, which may hold a key
            return "the server answered with an error"
        case ValidationError():
            problem = error.errors()[0]
            return f"the server's answer is not valid MCP: {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        case _:
            return f"cannot talk to the server: {str(error) or type(error).__name__}"


def _read_tail(log: IO[bytes]) -> str:
    log.seek(max(0, log.seek(0, os.SEEK_END) - STDERR_TAIL_BYTES))
    return log.read(STDERR_TAIL_BYTES).decode(errors="replace")
