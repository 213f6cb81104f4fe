"""Copilot CLI's subagents, which it calls custom agents."""

import re
from typing import Any

from promptlint.agents.copilot.skills import DIALECT, sort_by_name
from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.fields import FLAG, LIST_OF_TEXT, TEXT, TEXT_OR_LIST, FieldType, check_fields
from promptlint.agents.shared.listing import make_names_piece
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.skills import Skill, find_subagents, keep_first_of_each, note_fault
from promptlint.model.issues import SkillFault, SkillLoss, SkillProblem
from promptlint.tree import join


def _are_hooks(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(entries, list) for entries in value.values())


def _are_servers(value: Any) -> bool:
    return value is None or (isinstance(value, dict) and all(map(_is_server, value.values())))


def _is_server(server: Any) -> bool:
    return isinstance(server, dict) and ("command" not in server or {"args", "tools"} <= server.keys())


_FIELDS = {
    "name": TEXT,
    "description": TEXT,
    "tools": TEXT_OR_LIST,
    "model": FieldType("the name of a model", lambda value: value != [] and TEXT_OR_LIST.accepts(value)),
    "skills": LIST_OF_TEXT,
    "infer": FLAG,
    "user-invocable": FLAG,
    "disable-model-invocation": FLAG,
    "hooks": FieldType("a mapping from events to lists of hooks", _are_hooks),
    "mcp-servers": FieldType("a mapping of servers, with args: and tools: beside each command:", _are_servers),
}


def load(loader: Loader) -> None:
    homes = [join(folder, name) for folder in loader.folders[::-1] for name in (".github/agents", ".claude/agents")]
    found = find_subagents(loader, homes, DIALECT, own=".github/agents", judges_others=True)
    agents = keep_first_of_each(keep_first_of_each(found, _name_from_file), lambda agent: agent.source.real)
    agents = [agent._replace(name=agent.front.text("name") or _name_from_file(agent)) for agent in agents]
    agents = [agent for agent in agents if _is_accepted(loader, agent)]
    listed = sort_by_name(filter(_is_offered, agents))
    pieces = [agent.listing(f"- **{agent.name}**: {agent.description}\n\n") for agent in listed]
    loader.pieces += [*wrap_pieces(pieces, "\nUser-provided custom agents:\n"), *make_names_piece(listed, "{0}\n")]
    loader.pieces += [agent.body_piece() for agent in agents]


def _is_accepted(loader: Loader, agent: Skill) -> bool:
    front = agent.front
    fault = check_fields(front.data, _FIELDS)
    if not front.end:
        is_further_down = re.search(r"\n---\r?\n(?:name|description):", agent.source.text)
        fault = SkillFault(SkillProblem.MISPLACED_HEADER if is_further_down else SkillProblem.NO_HEADER)
    elif "description" not in front.data:
        fault = SkillFault(SkillProblem.MISSING_KEY, "description")
    is_meant = "name" in front.data or "description" in front.data or agent.source.path.endswith(".agent.md")
    if fault and is_meant and front.text("target") != "vscode":
        note_fault(loader, agent, SkillLoss.EVERYTHING, fault)
    return not fault


def _is_offered(agent: Skill) -> bool:
    return not agent.front.is_true("disable-model-invocation") and agent.front.text("infer") != "false"


def _name_from_file(agent: Skill) -> str:
    return agent.source.path[len(agent.home) + 1 : -3].removesuffix(".agent").replace("/", "--")
