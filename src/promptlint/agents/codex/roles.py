"""Codex's subagents, which it calls roles."""

import posixpath
from dataclasses import replace

from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.fields import TEXT, find_wrong_keys, one_of
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import TABLE, Settings, get, get_entries, read_settings
from promptlint.model import Piece
from promptlint.model.issues import IssueKind, Message
from promptlint.tree import join

_BUILT_IN_ROLES_TOKENS = 432  # sent only once the project has a role of its own
_REQUIRED = ("name", "description", "developer_instructions")
_FIELDS = {
    "model": TEXT,
    "sandbox_mode": one_of("read-only", "workspace-write", "danger-full-access"),
    "tools": TABLE,
    "skills": TABLE,
    "mcp_servers": TABLE,
}
# A role takes any key of config.toml and no other. These are other agents' keys, and were seen to fail.
_UNKNOWN_KEYS = (
    "color",
    "max_turns",
    "mode",
    "permission",
    "prompt",
    "reasoning_effort",
    "system_prompt",
    "temperature",
    "version",
)


def load(loader: Loader, config: list[Settings]) -> None:
    paths = (path for folder in loader.folders for path in loader.files_in(join(folder, ".codex/agents"), ".toml"))
    declared = get_entries(config, "agents")
    # The config may name a file, and then supplies what that lacks.
    named = {posixpath.basename(get(role, "config_file", "")) for _, role in declared.values()}
    roles: dict[str, Piece] = {}
    for file in read_settings(loader, paths, "TOML", "drops this subagent"):
        if fault := _find_fault(file):
            if posixpath.basename(file.source.path) not in named:
                loader.note(IssueKind.SUBAGENT_NOT_LOADED, file.source.real, file.line_of(fault[0]), fault[1])
            continue
        name, description, body = (file.data[key] for key in _REQUIRED)
        roles[name] = _make_entry(file, name, description)
        piece = file.piece("subagent", "developer_instructions", body, component="tools")
        loader.pieces.append(replace(piece, name=name, load="on-demand", when="when the subagent is used"))
    for name, (file, role) in declared.items():
        if description := get(role, "description", ""):
            roles[name] = _make_entry(file, name, description)
    if roles:
        first, *others = wrap_pieces([roles[name] for name in sorted(roles)], "Available roles:\n")
        loader.pieces += [replace(first, hidden_tokens=_BUILT_IN_ROLES_TOKENS), *others]


def _find_fault(file: Settings) -> tuple[str, Message] | None:
    """The key for which Codex drops a role, and why."""
    for key in _REQUIRED:
        if not get(file.data, key, ""):
            return key, Message(f"it has no {key}", f'add {key} = "..." above the first table')
    for key in _UNKNOWN_KEYS:
        if key in file.data:
            return key, Message(f"it takes no unknown key, and there is {key}", f"remove {key}")
    for key in find_wrong_keys(file.data, _FIELDS):
        return key, Message(f"its {key} must be {_FIELDS[key].wanted}", f"correct or remove {key}")
    return None


def _make_entry(file: Settings, name: str, description: str) -> Piece:
    return file.source.piece("listing", f"{name}: {{\n{description.strip()}\n}}\n", name=name, component="tools")
