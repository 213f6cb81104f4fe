"""What installing a plugin adds to every request of Claude Code."""

import posixpath
from collections.abc import Iterator
from typing import Any

from promptlint.agents.claude import hooks
from promptlint.agents.claude.listing import list_skills
from promptlint.agents.claude.manifests import Plugin
from promptlint.agents.claude.plugin_parts import find_skills_and_commands, find_subagents, is_listed
from promptlint.agents.claude.settings import DIALECT
from promptlint.agents.claude.tools import list_servers, list_subagent
from promptlint.agents.shared.loader import ALWAYS, Loader
from promptlint.agents.shared.mcp import read_servers
from promptlint.agents.shared.settings import Settings, get, read_settings
from promptlint.text.frontmatter import read_frontmatter
from promptlint.tree import join


def load(loader: Loader, plugin: Plugin) -> None:
    hooks.load(loader, list(_read_tables(loader, plugin, "hooks", "hooks/hooks.json", "runs no hook")), plugin.folder)
    _load_output_style(loader, plugin)
    _note_main_agent(loader, plugin)

    agents = find_subagents(loader, plugin)
    loader.pieces += map(list_subagent, agents)
    skills = find_skills_and_commands(loader, plugin)
    if listed := [(skill, ALWAYS) for skill in skills if is_listed(skill)]:
        list_skills(loader, [], listed, set(), plugin.prefix)
    for part in (*agents, *skills):
        if part.source.path.endswith(".md"):  # under its own name, so that copies in several plugins are known
            loader.pieces.append(part._replace(name=part.name.removeprefix(plugin.prefix)).body_piece())

    files = _read_tables(loader, plugin, "mcpServers", ".mcp.json", "starts no server")
    servers = read_servers(loader, files, "mcpServers")
    list_servers(loader, [server._replace(name=f"plugin:{plugin.prefix}{server.name}") for server in servers])


def _read_tables(loader: Loader, plugin: Plugin, key: str, usual_file: str, effect: str) -> Iterator[Settings]:
    """Hooks and servers are in their usual file, in the files that a key names, or under that key itself."""
    paths = [join(plugin.folder, usual_file), *(path for path in plugin.find_all_paths(key) if path.endswith(".json"))]
    for file in read_settings(loader, paths, "JSON", effect):
        yield file if key in file.data else file._replace(data={key: file.data})
    yield from (file for file in plugin.files if get(file.data, key, dict[str, Any]()))


def _load_output_style(loader: Loader, plugin: Plugin) -> None:
    """A style loads only if it forces itself on the plugin's users."""
    for home in [*plugin.find_default("outputStyles", "output-styles"), *plugin.find_all_paths("outputStyles")]:
        for source in map(loader.read, [home] if loader.tree.is_file(home) else loader.files_in(home, ".md")):
            front = read_frontmatter(source.text, DIALECT)
            if front.is_true("force-for-plugin"):
                name = plugin.prefix + (front.text("name") or posixpath.basename(source.path).removesuffix(".md"))
                body, line = source.text_below(front)
                title = f"\n\n# Output Style: {name}\n"
                piece = source.piece("instructions", body.strip(), line=line, component="system_prompt", prefix=title)
                loader.pieces.append(piece)
                return


def _note_main_agent(loader: Loader, plugin: Plugin) -> None:
    """Name a replaced main prompt as not counted. Claude Code says that it will stop taking one from a plugin."""
    for file in read_settings(loader, [join(plugin.folder, "settings.json")], "JSON", "ignores it"):
        if name := get(file.data, "agent", ""):
            loader.uncounted.append(f"the prompt of {name}, which replaces Claude Code's own ({file.source.real})")
