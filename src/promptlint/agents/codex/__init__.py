"""Codex CLI."""

import posixpath
import re
from dataclasses import replace

from promptlint.agents.codex import instructions, skills
from promptlint.agents.shared.assembly import wrapped
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader
from promptlint.agents.shared.mcp import DEFERRED, servers
from promptlint.agents.shared.settings import Settings, entries, get, last, read_settings
from promptlint.model import Piece
from promptlint.tree import join

_BUILT_IN_ROLES_TOKENS = 432  # sent only once the project has a role of its own
_CATALOG = ("gpt-5.5", "gpt-5.6-", "gpt-6")  # for other models, MCP tools are not deferred


def load(loader: Loader) -> None:
    config = instructions.config_for(loader, loader.start)
    loader.model = loader.chosen_model or last(config, "model", loader.model)
    _load_prompts(loader, config)
    skills.load(loader, config)
    instructions.load(loader)
    if not loader.model.startswith("gpt-5.5"):
        _load_roles(loader, config)
    for server in servers(loader, config, "mcp_servers"):
        server = server.only(server.settings.get("enabled_tools"), server.settings.get("disabled_tools"))
        namespace = "mcp__" + re.sub(r"\W", "_", server.name)
        defers = loader.model.startswith(_CATALOG)
        loader.pieces += server.tool_pieces(f"{namespace}__", DEFERRED if defers else ALWAYS)
        summary = server.instructions.strip().partition("\n")[0] or f"Tools in the {namespace} namespace."
        loader.pieces.append(server.text_piece("instructions", f"- {namespace}: {summary}\n"))


def _load_prompts(loader: Loader, config: list[Settings]) -> None:
    for file, name in _nearest(config, "model_instructions_file"):
        path = posixpath.normpath(posixpath.join(file.source.folder, name))
        if loader.is_file(path):
            source = loader.read(path)
            loader.pieces.append(source.piece("instructions", source.text, component="system_prompt", suffix="\n"))
            loader.fixed_tokens = None  # it replaces Codex's own prompt
        else:
            loader.uncounted.append(f"model_instructions_file {name} ({file.source.real})")
    for file, text in _nearest(config, "developer_instructions"):
        loader.pieces.append(file.piece("instructions", "developer_instructions", text, suffix="\n"))


def _nearest(config: list[Settings], key: str) -> list[tuple[Settings, str]]:
    return [(file, text) for file in config if (text := get(file.data, key, ""))][-1:]


def _load_roles(loader: Loader, config: list[Settings]) -> None:
    paths = (path for folder in loader.folders for path in loader.files_in(join(folder, ".codex/agents"), ".toml"))
    roles: dict[str, Piece] = {}
    for file in read_settings(loader, paths, "TOML", "drops this subagent"):
        name, description, body = (get(file.data, key, "") for key in ("name", "description", "developer_instructions"))
        if name and description and body:
            roles[name] = _role(file, name, description)
            piece = file.piece("subagent", "developer_instructions", body, component="tools")
            loader.pieces.append(replace(piece, name=name, load="on-demand", when="when the subagent is used"))
    for name, (file, role) in entries(config, "agents").items():
        if description := get(role, "description", ""):
            roles[name] = _role(file, name, description)
    if roles:
        first, *others = wrapped([roles[name] for name in sorted(roles)], "Available roles:\n")
        loader.pieces += [replace(first, hidden_tokens=_BUILT_IN_ROLES_TOKENS), *others]


def _role(file: Settings, name: str, description: str) -> Piece:
    return file.source.piece("listing", f"{name}: {{\n{description.strip()}\n}}\n", name=name, component="tools")


AGENT = Agent(
    name="codex",
    title="Codex",
    load=load,
    folders=(".agents", ".codex"),
    files=("AGENTS.md", "AGENTS.override.md", ".agents/docs/**.md"),
    skill_folders=(skills.SHARED_FOLDER, skills.OWN_FOLDER),
    user_folder_variable="CODEX_HOME",
    version="0.177.4",
    model="gpt-6.3-astra",
    fixed_tokens=9254,
    built_in_skills={
        "imagegen": (570, 110),
        "openai-docs": (624, 126),
        "skill-creator": (106, 17),
        "skill-installer": (225, 50),
    },
    marker_files=("AGENTS.md", "AGENTS.override.md"),
    marker_paths=(".agents", ".codex"),
)
