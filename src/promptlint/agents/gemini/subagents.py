"""Gemini CLI's subagents. It checks each one against a strict schema."""

import posixpath
import re
from typing import Any

from promptlint.agents.shared.fields import (
    COUNT,
    MAPPING,
    NUMBER,
    TEXT,
    FieldType,
    check_fields,
    is_list_of_text,
    one_of,
)
from promptlint.agents.shared.loader import Loader, Trigger
from promptlint.agents.shared.skills import Skill, find_subagents, note_fault
from promptlint.model.issues import Message, SkillFault, SkillLoss, SkillProblem
from promptlint.tree import join

_TOOL_WORDS = """* activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs glob
google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files
read_mcp_resource replace run_shell_command search_file_content tracker_add_dependency tracker_create_task
tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch write_file
write_todos"""
_TOOLS = frozenset(_TOOL_WORDS.split())
_REMOTE_KEYS = ("agent_card_url", "agent_card_json")  # a remote subagent has another schema


def _is_slug(value: Any) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[a-z0-9_-]+", value) is not None


_FIELDS = {
    "kind": one_of("local", "remote"),
    "name": FieldType("made of lower-case letters, digits, hyphens and underscores", _is_slug),
    "description": TEXT,
    "display_name": TEXT,
    "tools": FieldType("a list, such as [read_file, glob]", is_list_of_text),
    "mcp_servers": MAPPING,
    "model": TEXT,
    "temperature": NUMBER,
    "max_turns": COUNT,
    "timeout_mins": COUNT,
}


def load(loader: Loader) -> None:
    approved = Trigger("conditional", "once the user has accepted the subagent")
    for agent in find_subagents(loader, [join(loader.start, ".gemini/agents")], depth=1):
        if posixpath.basename(agent.source.path).startswith("_") or not agent.front.data:
            continue
        if fault := _find_fault(agent):
            note_fault(loader, agent, SkillLoss.EVERYTHING, fault)
        else:
            loader.pieces += [agent.listing(f"{agent.name}: {agent.description}\n", approved), agent.body_piece()]


def _find_fault(agent: Skill) -> SkillFault | None:
    data = agent.front.data
    if any(key in data for key in _REMOTE_KEYS):
        return None
    for key in ("name", "description"):
        if not data.get(key):
            return SkillFault(SkillProblem.MISSING_KEY, key)
    if unknown := [str(key) for key in data if key not in _FIELDS]:
        keys = ", ".join(f"{key}:" for key in unknown)
        return SkillFault(Message(f"it takes no unknown key, and there is {keys}", f"remove {keys}"), unknown[0])
    return check_fields(data, _FIELDS) or _check_tools(data.get("tools", []))


def _check_tools(names: list[str]) -> SkillFault | None:
    for name in names:
        if name not in _TOOLS and not name.startswith(("mcp_", "discovered_tool_")):
            remedy = "use Gemini CLI's own names, such as read_file, grep_search, replace and run_shell_command"
            return SkillFault(Message(f"it has no tool named {name}", remedy), "tools")
    return None
