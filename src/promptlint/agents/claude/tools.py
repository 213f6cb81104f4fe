"""Claude Code's subagents and MCP servers."""

import re
from dataclasses import replace

from promptlint.agents.claude.settings import DIALECT, denied, variable
from promptlint.agents.shared.assembly import wrapped
from promptlint.agents.shared.listing import subtract_displaced_tokens
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.mcp import DEFERRED, as_tool, identifier, servers
from promptlint.agents.shared.settings import Settings, get, last, read_settings, strings
from promptlint.agents.shared.skills import Skill, find_subagents, first_of_each, locale_order, note_fault
from promptlint.model.issues import Message, SkillFault, SkillLoss, SkillProblem
from promptlint.tree import join

_BUILT_IN_TOKENS = {"claude": 48, "Explore": 195, "general-purpose": 87, "Plan": 136, "statusline-setup": 41}
_MAX_TEXT, _MAX_DEFERRED_TEXT = 4096, 16_384
_INSTRUCTIONS = (
    "\n\n# MCP Server Instructions\n\n"
    "The following MCP servers have provided instructions for how to use their tools and resources:\n\n"
)


def load_subagents(loader: Loader, settings: list[Settings]) -> None:
    found = find_subagents(loader, [join(folder, ".claude/agents") for folder in loader.folders[::-1]], DIALECT)
    agents = first_of_each(
        agent._replace(description=agent.description.replace("\\n", "\n")) for agent in found if _loads(loader, agent)
    )
    agents.sort(key=lambda agent: locale_order(agent.name))
    hidden = {*denied(settings, "Agent"), *denied(settings, "Task")}
    may_delegate = "Agent" not in strings(settings, "permissions.deny")
    listed = [agent for agent in agents if may_delegate and agent.name not in hidden]
    pieces = [agent.listing(f"\n- {agent.name}: {agent.description} (Tools: {_tools(agent)})") for agent in listed]
    loader.pieces += subtract_displaced_tokens(pieces, sum(_BUILT_IN_TOKENS.get(agent.name, 0) for agent in listed))
    for agent in agents:
        body = agent.body_piece()
        if agent.name == last(settings, "agent", ""):
            body = replace(body, body=body.body.strip(), prefix="\n", load="always", when="", component="system_prompt")
            loader.fixed_tokens = None  # the body replaces most of Claude Code's own prompt
        loader.pieces.append(body)


def _loads(loader: Loader, agent: Skill) -> bool:
    if not agent.front.text("name") and not agent.description:
        return False  # a note, not a subagent
    if fault := _find_fault(agent):
        note_fault(loader, agent, SkillLoss.EVERYTHING, fault)
    return not fault


def _find_fault(agent: Skill) -> SkillFault | None:
    for key in ("name", "description"):
        if not agent.front.text(key):
            return (
                SkillFault(SkillProblem.NOT_TEXT, key)
                if agent.front.data.get(key)
                else SkillFault(SkillProblem.MISSING_KEY, key)
            )
    if not isinstance(agent.front.data["name"], str):
        return SkillFault(SkillProblem.NOT_TEXT, "name")
    if ":" in agent.name or agent.name.startswith("-"):
        return SkillFault(Message("its name has a colon or a leading hyphen", "rename it"), "name")
    return None


def _tools(agent: Skill) -> str:
    allowed, refused = (
        [name for item in agent.front.items(key) for name in re.findall(r"(?:\([^()]*\)|\S)+", item)]
        for key in ("tools", "disallowedTools")
    )
    if allowed and "*" not in allowed:
        if agent.front.text("memory"):
            allowed += [name for name in ("Write", "Edit", "Read") if name not in allowed]
        return ", ".join(name for name in allowed if name not in refused) or "None"
    return f"All tools except {', '.join(refused)}" if refused else "All tools"


def load_servers(loader: Loader, settings: list[Settings]) -> None:
    files = read_settings(loader, (join(folder, ".mcp.json") for folder in loader.folders), "JSON", "starts no server")
    search = variable(settings, "ENABLE_TOOL_SEARCH")
    defers = search not in ("false", "0") and not search.startswith("auto")
    instructions = []
    for server in servers(loader, files, "mcpServers", strings(settings, "disabledMcpjsonServers")):
        names = []
        for entry in server.tools:
            tool = as_tool(entry, f"mcp__{identifier(server.name)}__{identifier(entry['name'])}")
            is_pinned = get(server.settings, "alwaysLoad", False) or get(entry, "_meta.anthropic/alwaysLoad", False)
            if defers and not is_pinned:
                names.append(f"\n{tool.name}")
                piece = server.tool_piece(
                    tool._replace(description=_cut(tool.description, _MAX_DEFERRED_TEXT)), DEFERRED
                )
            else:
                piece = server.tool_piece(tool._replace(description=_cut(tool.description, _MAX_TEXT)))
            loader.pieces.append(piece)
        if names:
            loader.pieces.append(server.text_piece("tool names", "".join(sorted(names))))
        if server.instructions:
            text = _cut(server.instructions, _MAX_TEXT)
            instructions.append(server.text_piece("instructions", text, f"## {server.name}\n", "\n\n"))
    loader.pieces += wrapped(instructions, _INSTRUCTIONS)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [truncated]"
