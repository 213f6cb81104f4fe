import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from shapes import Commit, Names, Status


async def list_tools(context, params):
    return types.ListToolsResult(
        tools=[
            types.Tool(name=Names.STATUS, description="Show the state of the work tree.", input_schema=Status.model_json_schema()),
            types.Tool(name=Names.COMMIT, description="Record the staged changes.", input_schema=Commit.model_json_schema()),
        ]
    )


server = Server("versions", on_list_tools=list_tools)


async def main():
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


anyio.run(main)
