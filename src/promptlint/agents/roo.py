"""Roo Code, from its documentation and the source of 3.52.1. It reads only the folder that it starts in."""

import re
from dataclasses import replace
from typing import Any

from promptlint.agents.shared.documented import load_servers, make_file_piece
from promptlint.agents.shared.listing import make_located_listing
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader, Trigger
from promptlint.agents.shared.settings import get
from promptlint.agents.shared.skill_search import SkillRules, find_skills
from promptlint.agents.shared.skills import MAX_DESCRIPTION, MAX_NAME, Skill, check_length, keep_first_of_each
from promptlint.agents.shared.unread import note_unread
from promptlint.model.issues import Message, SkillFault
from promptlint.text.yaml_values import parse_yaml
from promptlint.tree import join

_SKIPPED_ENDINGS = (
    *(".DS_Store", ".bak", ".cache", ".crdownload", ".db", ".dmp", ".dump", ".eslintcache", ".lock", ".log"),
    *(".old", ".part", ".partial", ".pyc", ".pyo", ".stackdump", ".swo", ".swp", ".temp", ".tmp"),
)
_SKILL_GUIDANCE_TOKENS = 500  # sent only once there is a skill


def _find_fault(skill: Skill) -> SkillFault | None:
    if skill.name != skill.folder_name:
        return SkillFault(Message("its name differs from its folder's", f"write name: {skill.folder_name}"), "name")
    if not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", skill.name):
        remedy = "name it and its folder with lower-case letters, digits and single hyphens"
        return SkillFault(Message("its name is not valid", remedy), "name")
    return check_length("name", skill.name, MAX_NAME) or check_length("description", skill.description, MAX_DESCRIPTION)


_SKILLS = SkillRules(own=(".roo/skills",), others=(".agents/skills",), depth=1, bare=False, fault=_find_fault)


def load(loader: Loader) -> None:
    start = loader.start
    _load_modes(loader)
    paths = [*loader.find_first(start, ("AGENTS.md", "AGENT.md")), *loader.find_existing(start, ["AGENTS.local.md"])]
    loader.pieces += [make_file_piece(loader.read(path), "instructions", ALWAYS) for path in paths]
    _load_rules(loader, "rules", (".roorules", ".clinerules"), ALWAYS)
    _load_skills(loader, _SKILLS, [])
    for mode in _find_modes(loader):
        _load_rules(loader, f"rules-{mode}", (f".roorules-{mode}",), _in_modes([mode]))
        _load_skills(loader, _SKILLS._replace(own=(f".roo/skills-{mode}",), others=()), [mode])
    load_servers(loader, ".roo/mcp.json", [start])


def _in_modes(modes: list[str]) -> Trigger:
    return Trigger("conditional", f"in the {' or '.join(modes)} mode") if modes else ALWAYS


def _find_modes(loader: Loader) -> list[str]:
    """The modes that have rules or skills of their own."""
    matches = [re.fullmatch(r"(?:rules|skills)-(.+)", name) for name in loader.children(join(loader.start, ".roo"))]
    matches += [re.fullmatch(r"\.roorules-(.+)", name) for name in loader.children(loader.start)]
    return sorted({match[1] for match in matches if match})


def _load_modes(loader: Loader) -> None:
    """Every request lists all modes, each with when to use it."""
    for source in map(loader.read, loader.find_existing(loader.start, [".roomodes"])):
        parsed = parse_yaml(source.text.removeprefix("\ufeff"))
        if parsed.error:
            loader.uncounted.append(f"the modes in {source.real} ({parsed.error})")
        for mode in get(parsed.value, "customModes", list[Any]()):
            slug, role = get(mode, "slug", ""), get(mode, "roleDefinition", "")
            summary = get(mode, "whenToUse", "").replace("\n", "\n    ") or role.partition(".")[0]
            entry = f'  * "{get(mode, "name", "")}" mode ({slug}) - {summary}\n'
            loader.pieces.append(source.piece("listing", entry, name=slug, component="system_prompt"))


def _load_rules(loader: Loader, home: str, fallbacks: tuple[str, ...], trigger: Trigger) -> None:
    found = loader.files_in(join(loader.start, ".roo", home), "")
    paths = [path for path in found if not path.endswith(_SKIPPED_ENDINGS)]
    if paths:
        hidden, folder = join(loader.start, fallbacks[0]), join(loader.start, ".roo", home)
        note_unread(loader, [hidden], Message(f"it reads {folder} instead", f"move it into {folder}"), "hidden")
    for source in map(loader.read, paths or loader.find_first(loader.start, fallbacks)):
        loader.pieces.append(make_file_piece(source, "rule", trigger))


def _load_skills(loader: Loader, rules: SkillRules, modes: list[str]) -> None:
    guidance = _SKILL_GUIDANCE_TOKENS
    for skill in keep_first_of_each(find_skills(loader, rules, [loader.start])):
        trigger = _in_modes(skill.front.items("modeSlugs") or modes)
        entry = replace(make_located_listing(skill), load=trigger.load, when=trigger.when)
        if trigger == ALWAYS:
            entry, guidance = replace(entry, hidden_tokens=guidance), 0
        loader.pieces += [entry, skill.body_piece()]


AGENT = Agent(
    name="roo",
    title="Roo Code",
    load=load,
    folders=(".roo",),
    files=(".roorules", ".roorules-*", ".roomodes", "AGENT.md"),
    skill_folders=_SKILLS.folders,
    marker_paths=(".roo", ".roorules", ".roomodes"),
)
