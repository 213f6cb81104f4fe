import { createAnthropic } from "@ai-sdk/anthropic";
import { streamText, tool } from "ai";
import { z } from "zod";

const provider = createAnthropic({});
const system = ({ shop }: { shop: string }) => `You help the staff of ${shop}. Check the stock before you promise anything.`;
const makeTools = (user: string) => ({
  stock: tool({ description: "Count what is in stock.", inputSchema: z.object({ sku: z.string(), sizes: z.array(z.number()).optional() }) }),
  reorder: tool({ description: "Order more.", inputSchema: z.object({ sku: z.string(), units: z.int().min(1), rush: z.boolean().default(false) }) }),
});

await streamText({
  model: provider("claude-opus-5-6"),
  system: system({ shop: "a running shop" }),
  tools: { ...makeTools("a"), web_search: provider.tools.webSearch_20250305({ maxUses: 2 }) },
  prompt: "Any size nine?",
}).consumeStream();
