import { anthropic } from "@ai-sdk/anthropic";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";

const model = anthropic("claude-sonnet-4-6");
const sendInvoice = createTool({
  id: "send-invoice",
  description: "Send an invoice to a client.",
  inputSchema: z.object({
    client: z.email(),
    lines: z.array(z.object({ text: z.string(), cents: z.number().int().nonnegative() })).min(1),
    due: z.iso.date().optional().describe("Thirty days from now if left out"),
  }),
  execute: async () => ({}),
});
const chaser = new Agent({ id: "chaser", name: "Chaser", description: "Writes reminders.", instructions: "Be firm.", model });
const clerk = new Agent({
  id: "clerk",
  name: "Clerk",
  instructions: { role: "system", content: "You send a freelancer's invoices, and see that they are paid." },
  model,
  tools: { sendInvoice },
  agents: { chaser },
});
await clerk.generate("Bill the bakery.");
