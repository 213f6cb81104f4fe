"""MCP servers built with the official library: `python mcp_server.py BEHAVIOUR [stdio|http|sse]`."""

import os
import socket
import sys

import anyio
from mcp import MCPError, stdio_server
from mcp.server import Server
from mcp.server.mcpserver import MCPServer
from mcp.types import UNSUPPORTED_PROTOCOL_VERSION, ListToolsResult, Tool

AUTHORIZATION = "Bearer open-sesame"


def shop():
    server = MCPServer("shop", version="1.2", instructions="Orders of the café.")

    @server.tool(meta={"anthropic/alwaysLoad": True})
    def refund(order: str, amount: int | None = None) -> str:
        """Refund an order."""
        return order

    @server.tool(description="word " * 300_000 if os.environ.get("HUGE") else os.getenv("DESCRIPTION", "Find it."))
    def find(query: str) -> str:
        return query

    return server


def tool(name, schema=None):
    return Tool(name=name, input_schema=schema or {"type": "object"})


async def paged(_context, params):
    page = {None: 0, "": 1, "2": 2}[params.cursor if params else None]
    return ListToolsResult(tools=[tool("cab"[page])], next_cursor=["", "2", None][page])


async def starting_over(_context, params):
    return ListToolsResult(tools=[tool(name) for name in "cab"], next_cursor="")


async def looping(_context, params):
    return ListToolsResult(tools=[tool("a")], next_cursor="y" if params and params.cursor == "x" else "x")


async def unordered(_context, _params):
    names = sys.argv[2]
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
    return ListToolsResult(tools=[tool(name, schema) for name in names])


async def variables(_context, _params):
    return ListToolsResult(tools=[tool(name) for name in os.environ if name.startswith("SHOP_")])


async def failing(_context, _params):
    raise MCPError(-32603, "the database\nis down")


async def refuse_handshake(context, call_next):
    if context.method == "initialize":
        raise MCPError(UNSUPPORTED_PROTOCOL_VERSION, "no handshake here")
    return await call_next(context)


async def exit_on_probe(context, call_next):
    if context.method == "server/discover":
        os._exit(1)
    return await call_next(context)


async def serve_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


def serve_http(app):
    import uvicorn
    from starlette.responses import Response

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", AUTHORIZATION.encode()) in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([listener])


def main(behaviour, transport="stdio"):
    if behaviour == "shop" and transport == "stdio":
        shop().run()
    elif behaviour == "shop":
        serve_http(shop().sse_app() if transport == "sse" else shop().streamable_http_app())
    else:
        handlers = {handler.__name__: handler for handler in (looping, unordered, variables, failing)}
        server = Server(
            behaviour,
            on_list_tools=(handlers | {"restarting": starting_over, "old": paged, "new": paged, "toolless": None})[
                behaviour
            ],
        )
        server.middleware.extend({"old": [exit_on_probe], "new": [refuse_handshake]}.get(behaviour, []))
        anyio.run(serve_stdio, server)


if __name__ == "__main__":
    main(*sys.argv[1:])
