"""The prompts of OpenCode's agents. That of the agent that it starts with replaces its own."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from promptlint.agents.shared.imports import note_secret
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import Settings, get, get_entries, get_last
from promptlint.agents.shared.skills import Skill
from promptlint.model import Piece
from promptlint.tree import join
from promptlint.tree.secrets import is_secret

_BUILT_IN = {"build": "primary", "plan": "primary"} | dict.fromkeys(
    ("general", "explore", "title", "summary", "compaction"), "subagent"
)


def load(loader: Loader, config: list[Settings], agents: list[Skill]) -> None:
    """`agents` are those written in Markdown, which override the config's."""
    options: dict[str, dict[str, Any]] = {name: {"mode": mode} for name, mode in _BUILT_IN.items()}
    prompts: dict[str, list[Piece]] = {}
    for file in config:
        for name, (_, data) in get_entries([file], "agent").items():
            options[name] = options.get(name, {}) | (data if isinstance(data, dict) else {})
            if text := get(data, "prompt", ""):
                prompts[name] = list(_expand_prompt(loader, file, name, text))
    for agent in agents:
        options[agent.name] = options.get(agent.name, {}) | dict(agent.front.data)
        prompts[agent.name] = [agent.body_piece()]
    default = get_last(config, "default_agent", "") or next((name for name in options if _can_start(options[name])), "")
    for name, pieces in prompts.items():
        if name == default and any(piece.body.strip() for piece in pieces):
            loader.pieces += [_send_always(piece) for piece in pieces]
            loader.fixed_tokens = None
        else:
            loader.pieces += pieces


def _can_start(options: dict[str, Any]) -> bool:
    is_off = get(options, "disable", False) or get(options, "hidden", False)
    return get(options, "mode", "all") != "subagent" and not is_off


def _send_always(piece: Piece) -> Piece:
    return replace(piece, kind="agent_prompt", load="always", when="", component="system_prompt")


def _expand_prompt(loader: Loader, file: Settings, name: str, text: str) -> Iterator[Piece]:
    """The files that `{file:PATH}` puts in the text, and the rest of it. `{env:NAME}` is known only at run time."""
    when: dict[str, Any] = {"load": "on-demand", "when": f"when the {name} agent is used"}
    rest, variables = re.subn(r"\{env:[^{}]+\}", "", re.sub(r"\{file:[^{}]+\}", "", text))
    if variables:
        loader.uncounted.append(f"variables in the prompt of the {name} agent ({file.source.real})")
    if rest.strip():
        yield replace(file.piece("agent_prompt", name, rest, suffix="\n"), **when)
    for written in re.findall(r"\{file:([^{}]+)\}", text):
        path = posixpath.normpath(join(file.source.folder, written))
        if is_secret(path) or is_secret(loader.tree.real(path) or ""):
            note_secret(loader, file.source, file.line_of(name), f"{{file:{written}}}", path)
        if written.startswith(("/", "~")) or not loader.is_file(path):
            loader.uncounted.append(f"the prompt of the {name} agent from {written} ({file.source.real})")
        else:
            source = loader.read(path)
            yield replace(
                source.piece("agent_prompt", source.text.removeprefix("\ufeff").rstrip(), suffix="\n"), **when
            )
