export function registerAll(target, definitions) {
  definitions.forEach(({ name, description, schema, run }) => {
    target.registerTool(name, { description, inputSchema: schema.shape }, run);
  });
}
