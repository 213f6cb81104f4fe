import { anthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

await generateText({
  model: anthropic("claude-sonnet-4-6"),
  system: "You run the bookings of a climbing gym. Children need an adult with them.",
  stopWhen: stepCountIs(5),
  tools: {
    bookSlot: tool({
      description: "Book a slot on the wall.",
      inputSchema: z.object({
        member: z.uuid(),
        start: z.iso.datetime().describe("When the slot starts"),
        climbers: z.array(z.object({ name: z.string(), age: z.number().int().positive() })).min(1),
      }),
    }),
    sendReceipt: tool({
      description: "Email a receipt.",
      inputSchema: z.object({ to: z.email(), note: z.string().max(200).nullish() }),
    }),
  },
  prompt: "Saturday at ten.",
});
