import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";

const invite = betaZodTool({
  name: "invite",
  description: "Invite someone to the workspace.",
  inputSchema: z.object({
    email: z.email().describe("Where the invitation goes"),
    role: z.enum(["viewer", "editor", "owner"]).default("viewer"),
    days: z.number().int().min(1).max(30).optional().describe("How long it stays valid"),
  }),
  run: async () => "sent",
});

await new Anthropic().beta.messages.toolRunner({
  model: "claude-sonnet-4-6",
  max_tokens: 500,
  system: "You manage the members of a workspace. Ask before you make anyone an owner.",
  tools: [invite],
  messages: [{ role: "user", content: "Add a viewer." }],
});
