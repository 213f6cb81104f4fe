import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod/v3";

const NAMES = { start: "build_start", list: "build_list" } as const;
const project = z.string().describe("The project's name or id");

export function addBuildTools(server: McpServer) {
  server.tool(
    NAMES.start,
    "Start a build of a branch.",
    { project, branch: z.string().default("main"), variables: z.record(z.string()).optional() },
    async () => ({ content: [] }),
  );
  server.tool(NAMES.list, "List the latest builds.", { project, top: z.coerce.number().int().max(100) }, async () => ({
    content: [],
  }));
}
