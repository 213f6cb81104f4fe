"""Reads and rewrites the Markdown that moves: its extent, links, imports and frontmatter."""
