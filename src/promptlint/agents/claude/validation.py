"""The subagents that Claude Code drops. It puts up with a wrong value in most fields."""

from typing import Any

from promptlint.agents.shared.fields import TEXT, FieldType, check_fields
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.skills import Skill, note_fault
from promptlint.model.issues import Message, SkillFault, SkillLoss, SkillProblem

_GUARDS = ("PreToolUse", "PermissionRequest")  # a fault in the hooks of other events loses only those hooks
_HOOK_KEYS = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}  # by type


def _are_hooks(value: Any) -> bool:
    if not isinstance(value, dict):
        return value in (None, False, "")
    groups = (value[event] for event in _GUARDS if value.get(event) is not None)
    return all(isinstance(entries, list) and all(map(_is_group, entries)) for entries in groups)


def _is_group(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("hooks"), list) and all(map(_is_hook, entry["hooks"]))


def _is_hook(hook: Any) -> bool:
    return isinstance(hook, dict) and _HOOK_KEYS.get(str(hook.get("type")), "") in hook


_FIELDS = {
    "name": TEXT,
    "description": TEXT,
    "hooks": FieldType("a mapping such as {PreToolUse: [{hooks: [{type: command, command: ./check.sh}]}]}", _are_hooks),
}


def accepts_subagent(loader: Loader, agent: Skill) -> bool:
    """Whether Claude Code takes a subagent. If it drops one, that is noted."""
    if not agent.front.text("name") and not agent.description:
        return False  # a note, not a subagent
    if fault := _find_fault(agent):
        note_fault(loader, agent, SkillLoss.EVERYTHING, fault)
    return not fault


def _find_fault(agent: Skill) -> SkillFault | None:
    for key in ("name", "description"):
        if not agent.front.text(key) and not agent.front.data.get(key):
            return SkillFault(SkillProblem.MISSING_KEY, key)
    if ":" in agent.name or agent.name.startswith("-"):
        return SkillFault(Message("its name has a colon or a leading hyphen", "rename it"), "name")
    return check_fields(agent.front.data, _FIELDS)
