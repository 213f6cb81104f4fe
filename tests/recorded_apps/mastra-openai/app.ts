import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";

const plantTool = createTool({
  id: "identify-plant",
  description: "Name a plant from what it looks like.",
  inputSchema: z.object({
    leaves: z.string().min(3).describe("Their shape and colour"),
    heightCm: z.number().min(1).max(5000).optional(),
    flowering: z.boolean().default(false),
  }),
  outputSchema: z.object({ name: z.string() }),
  execute: async () => ({ name: "fern" }),
});
const botanist = new Agent({
  id: "botanist",
  name: "Botanist",
  instructions: `
    You identify plants for walkers.
    Say so at once if a plant is poisonous.
  `,
  model: openai("gpt-4.1"),
  tools: { plantTool },
});
await botanist.generate("What is this?");
