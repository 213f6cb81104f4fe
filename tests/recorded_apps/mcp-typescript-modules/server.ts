import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { addBuildTools } from "./builds.js";
import { logTools } from "./logs.js";

const server = new McpServer({ name: "ci", version: "1.0.0" });
addBuildTools(server);
for (const tool of logTools) {
  server.tool(tool.name, tool.description, tool.schema, tool.handler);
}
await server.connect(new StdioServerTransport());
