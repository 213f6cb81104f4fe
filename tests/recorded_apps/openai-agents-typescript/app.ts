import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";

const getParcel = tool({
  name: "get_parcel",
  description: "Say where a parcel is.",
  parameters: z.object({ code: z.string().describe("The tracking code"), detailed: z.boolean().default(false) }),
  execute: async () => "in transit",
});
const claims = new Agent({ name: "Claims", instructions: "You take claims.", handoffDescription: "Lost parcels." });
const desk = Agent.create({
  name: "Desk",
  model: "gpt-4.1",
  instructions: "You answer questions about deliveries. Look the parcel up first.",
  tools: [getParcel],
  handoffs: [claims],
});
await run(desk, "Where is it?");
