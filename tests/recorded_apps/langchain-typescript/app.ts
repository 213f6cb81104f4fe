import { ChatAnthropic } from "@langchain/anthropic";
import { createAgent, tool } from "langchain";
import * as z from "zod";

const searchFilms = tool(async () => "none", {
  name: "search_films",
  description: "Search the films that are showing.",
  schema: z.object({ title: z.string().optional(), year: z.number().int().describe("The year of release") }),
});
const agent = createAgent({
  model: new ChatAnthropic({ model: "claude-sonnet-4-6" }),
  tools: [searchFilms],
  systemPrompt: "You recommend films at the local cinema.",
});
await agent.invoke({ messages: "Anything good?" });
