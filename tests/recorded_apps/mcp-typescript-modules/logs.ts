import { z } from "zod/v3";

const handler = async () => ({ content: [] });
export const logTools = [
  { name: "log_read", description: "Read the log of a build.", schema: { build: z.number(), from: z.number().optional() }, handler },
  { name: "log_search", description: "Search all logs for a text.", schema: { text: z.string().min(3) }, handler },
];
