import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { openai } from "@ai-sdk/openai";
import { z } from "zod";

const forecast = createTool({
  id: "get-forecast",
  description: "Get the forecast for a town.",
  inputSchema: z.object({ town: z.string().min(2).describe("Its name"), days: z.number().int().min(1).max(7).default(3), unit: z.enum(["c", "f"]).optional() }),
  outputSchema: z.object({ text: z.string() }),
  execute: async () => ({ text: "" }),
});

const agent = new Agent({ id: "w", name: "Weather", instructions: ["You give weather advice.", "Ask for the town if none is given."], model: openai.chat("gpt-5.4"), tools: { forecast } });
await agent.generate("Rain?");
