import { SystemMessage } from "@langchain/core/messages";
import { DynamicStructuredTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

const add = new DynamicStructuredTool({ name: "add", description: "Add two numbers.", schema: z.object({ a: z.number(), b: z.number().describe("The second") }), func: async () => "" });
const model = new ChatOpenAI({ model: "gpt-4.1" }).bindTools([add]);

async function call(messages) {
  return model.invoke([new SystemMessage("You do sums for a child. Show your working."), ...messages]);
}
await call(["Two and two?"]);
