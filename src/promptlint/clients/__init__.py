"""Talks to GitHub and to MCP servers. Only the commands `comment` and `snapshot` use these."""
