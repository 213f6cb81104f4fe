import { z } from "zod";

const run = async () => ({ content: [] });
const Slug = z.string().regex(/^[a-z0-9-]+$/).describe("The page's address");
enum Format { Markdown = "markdown", Html = "html" }

export const readPage = { name: "read_page", description: "Read a page.", schema: z.object({ slug: Slug, format: z.nativeEnum(Format).default(Format.Markdown) }), run };
export const editPage = {
  name: "edit_page",
  description: "Change a page.",
  schema: z.object({
    slug: Slug,
    change: z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("append"), text: z.string() }),
      z.object({ kind: z.literal("replace"), from: z.string().startsWith("#"), to: z.string() }),
    ]),
    link: z.string().url().optional(),
    when: z.string().datetime({ offset: true }).optional(),
    meta: z.record(z.string(), z.any()).optional(),
    minor: z.boolean().nullable().optional(),
  }),
  run,
};
