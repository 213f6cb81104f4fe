import { anthropic } from "@ai-sdk/anthropic";
import { generateObject } from "ai";
import { z } from "zod";

await generateObject({
  model: anthropic("claude-sonnet-4-6"),
  system: "You turn notes into recipes.",
  schema: z.object({ name: z.string(), steps: z.array(z.string().describe("One action")).min(1), serves: z.number().int().optional() }),
  prompt: "Eggs, flour.",
});
