from features import lights, scenes
from mcp.server.mcpserver import MCPServer

mcp = MCPServer("home", instructions="Control the lights of the house. Name a room in every call.")
lights.register(mcp)
mcp.add_tool(scenes.activate_scene)
mcp.add_tool(scenes.list_scenes, name="scenes", description="List the scenes that have been saved.")
mcp.run()
