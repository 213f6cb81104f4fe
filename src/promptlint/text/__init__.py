"""Reading text: Markdown sections, frontmatter, imports and globs."""
