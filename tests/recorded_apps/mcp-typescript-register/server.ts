import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "crm", version: "1.0.0" }, { instructions: "Search before you create a contact." });
const Contact = z.object({ name: z.string().min(1), email: z.string().email(), born: z.iso.date().optional() });

server.registerTool(
  "create_contact",
  { title: "Create", description: "Add a contact.", inputSchema: Contact.shape },
  async () => ({ content: [] }),
);
server.registerTool(
  "update_contact",
  {
    description: "Change some fields of a contact.",
    inputSchema: { id: z.uuid().describe("The contact's id"), changes: Contact.partial(), version: z.number().int() },
  },
  async () => ({ content: [] }),
);
server.registerTool("count_contacts", { description: "Count the contacts." }, async () => ({ content: [] }));
await server.connect(new StdioServerTransport());
