import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { registerAll } from "./register.js";
import * as pages from "./pages.js";

const server = new McpServer({ name: "wiki", version: "1.0.0" }, { instructions: "Read a page before you edit it." });
registerAll(server, Object.values(pages));
await server.connect(new StdioServerTransport());
