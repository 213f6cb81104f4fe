import OpenAI from "openai";
import { zodFunction, zodResponseFormat } from "openai/helpers/zod";
import { z } from "zod";

const Query = z.object({
  table: z.enum(["orders", "customers"]),
  columns: z.array(z.string()).describe("The columns to return"),
  limit: z.number().nullable(),
});
const Answer = z.object({ summary: z.string().describe("Two sentences at most"), rows: z.number() });

await new OpenAI().chat.completions.parse({
  model: "gpt-4.1",
  messages: [
    { role: "developer", content: "You answer questions about the shop's database. Never guess a figure." },
    { role: "user", content: "How many orders?" },
  ],
  tools: [zodFunction({ name: "query", description: "Run a read-only query.", parameters: Query })],
  response_format: zodResponseFormat(Answer, "answer"),
});
