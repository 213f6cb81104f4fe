import { jsonSchema, tool } from "ai";
import { z } from "zod";

export const search = tool({
  description: "Search the handbook.",
  inputSchema: z.object({ query: z.string().describe("A few keywords"), limit: z.number().default(5) }),
});
export const readPage = tool({
  description: "Read one page in full.",
  inputSchema: jsonSchema({ type: "object", properties: { page: { type: "number" } }, required: ["page"] }),
});
export const deletePage = tool({
  description: "Delete a page for good. Only editors may do this.",
  inputSchema: z.object({ page: z.number() }),
});
