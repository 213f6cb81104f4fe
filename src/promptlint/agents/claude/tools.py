"""Claude Code's subagents and MCP servers."""

import re
from collections.abc import Iterable

from promptlint.agents.claude.agent_memory import load_prompt
from promptlint.agents.claude.settings import DIALECT, get_denied, get_variable
from promptlint.agents.claude.validation import accepts_subagent
from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.listing import subtract_displaced_tokens
from promptlint.agents.shared.loader import ALWAYS, Loader
from promptlint.agents.shared.mcp import DEFERRED, Server, make_identifier, make_tool, read_servers
from promptlint.agents.shared.settings import Settings, get, get_strings, read_settings
from promptlint.agents.shared.skills import Skill, find_subagents, keep_first_of_each, locale_order
from promptlint.model import Piece
from promptlint.model.issues import CutText, IssueKind
from promptlint.tree import join

_BUILT_IN_TOKENS = {"claude": 48, "Explore": 195, "general-purpose": 87, "Plan": 136, "statusline-setup": 41}
_MAX_TEXT, _MAX_DEFERRED_TEXT = 4096, 16_384
_INSTRUCTIONS = (
    "\n\n# MCP Server Instructions\n\n"
    "The following MCP servers have provided instructions for how to use their tools and resources:\n\n"
)


def load_subagents(loader: Loader, settings: list[Settings]) -> None:
    found = find_subagents(loader, [join(folder, ".claude/agents") for folder in loader.folders[::-1]], DIALECT)
    agents = keep_first_of_each(
        agent._replace(description=agent.description.replace("\\n", "\n"))
        for agent in found
        if accepts_subagent(loader, agent)
    )
    agents.sort(key=lambda agent: locale_order(agent.name))
    hidden = {*get_denied(settings, "Agent"), *get_denied(settings, "Task")}
    may_delegate = "Agent" not in get_strings(settings, "permissions.deny")
    listed = [agent for agent in agents if may_delegate and agent.name not in hidden]
    pieces = [list_subagent(agent) for agent in listed]
    loader.pieces += subtract_displaced_tokens(pieces, sum(_BUILT_IN_TOKENS.get(agent.name, 0) for agent in listed))
    for agent in agents:
        load_prompt(loader, settings, agent)


def list_subagent(agent: Skill) -> Piece:
    return agent.listing(f"\n- {agent.name}: {agent.description} (Tools: {_describe_tools(agent)})")


def _describe_tools(agent: Skill) -> str:
    allowed = _read_tool_names(agent, "tools")
    refused = _read_tool_names(agent, "disallowedTools")
    if allowed and "*" not in allowed:
        if agent.front.text("memory"):
            allowed += [name for name in ("Write", "Edit", "Read") if name not in allowed]
        return ", ".join(name for name in allowed if name not in refused) or "None"
    return f"All tools except {', '.join(refused)}" if refused else "All tools"


def _read_tool_names(agent: Skill, key: str) -> list[str]:
    """Split at white space, except within parentheses, as in `Read Bash(git diff)`."""
    return [name for item in agent.front.items(key) for name in re.findall(r"(?:\([^()]*\)|\S)+", item)]


def load_servers(loader: Loader, settings: list[Settings]) -> None:
    files = read_settings(loader, (join(folder, ".mcp.json") for folder in loader.folders), "JSON", "starts no server")
    search = get_variable(settings, "ENABLE_TOOL_SEARCH")
    defers = search not in ("false", "0") and not search.startswith("auto")
    servers = read_servers(loader, files, "mcpServers", get_strings(settings, "disabledMcpjsonServers"))
    list_servers(loader, servers, defers=defers)


def list_servers(loader: Loader, servers: Iterable[Server], *, defers: bool = True) -> None:
    instructions = []
    for server in servers:
        names = []
        for entry in server.tools:
            tool = make_tool(entry, f"mcp__{make_identifier(server.name)}__{make_identifier(entry['name'])}")
            is_pinned = get(server.settings, "alwaysLoad", False) or get(entry, "_meta.anthropic/alwaysLoad", False)
            if defers and not is_pinned:
                names.append(f"\n{tool.name}")
                limit, trigger = _MAX_DEFERRED_TEXT, DEFERRED
            else:
                limit, trigger = _MAX_TEXT, ALWAYS
            description = _truncate(loader, server, f"the description of {entry['name']}", tool.description, limit)
            loader.pieces.append(server.tool_piece(tool._replace(description=description), trigger))
        if names:
            loader.pieces.append(server.text_piece("tool names", "".join(sorted(names))))
        if server.instructions:
            text = _truncate(loader, server, f"the instructions of {server.name}", server.instructions, _MAX_TEXT)
            instructions.append(server.text_piece("instructions", text, f"## {server.name}\n", "\n\n"))
    loader.pieces += wrap_pieces(instructions, _INSTRUCTIONS)


def _truncate(loader: Loader, server: Server, what: str, text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    details = CutText(what, len(text), limit, "characters", text[limit:])
    loader.note(IssueKind.CUT_TEXT, server.snapshot.real, server.line_of(text), details, subject=what)
    return f"{text[:limit]}… [truncated]"
