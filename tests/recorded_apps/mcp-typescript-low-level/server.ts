import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const Write = z.object({ path: z.string(), content: z.string().describe("The whole new text") });
const server = new Server({ name: "notes", version: "1.0.0" }, { capabilities: { tools: {} } });

server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [
    { name: "write_note", description: "Create or replace a note.", inputSchema: z.toJSONSchema(Write) },
    {
      name: "read_note",
      description: "Read a note.",
      inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
    },
  ],
}));
await server.connect(new StdioServerTransport());
