import { openai } from "@ai-sdk/openai";
import { Output, ToolLoopAgent } from "ai";
import { z } from "zod";
import * as tools from "./tools.js";

const agent = new ToolLoopAgent({
  model: openai("gpt-4.1"),
  instructions: ["You answer questions from the company's handbook.", "Quote the page that you rely on."].join("\n"),
  tools,
  activeTools: ["search", "readPage"],
  output: Output.object({ schema: z.object({ answer: z.string(), pages: z.array(z.number()) }) }),
});
await agent.generate({ prompt: "How much leave do I get?" });
