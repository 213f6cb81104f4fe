"""Roo Code, from https://docs.roocode.com/features/custom-instructions and https://docs.roocode.com/features/skills."""

from promptlint.agents.shared.documented import load_servers, load_skills, make_file_piece
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader, Trigger
from promptlint.agents.shared.skill_search import SkillRules
from promptlint.agents.shared.skills import Skill
from promptlint.model.issues import Message, SkillFault
from promptlint.tree import join

_SKIPPED_ENDINGS = (".DS_Store", ".bak", ".cache", ".log", ".tmp", "Thumbs.db")


def _find_fault(skill: Skill) -> SkillFault | None:
    if skill.name == skill.folder_name:
        return None
    return SkillFault(Message("its name differs from its folder's", f"write name: {skill.folder_name}"), "name")


_SKILLS = SkillRules(own=(".roo/skills",), others=(".agents/skills",), fault=_find_fault)


def load(loader: Loader) -> None:
    for folder in loader.folders:
        _load_rules(loader, folder, "rules", (".roorules", ".clinerules"), ALWAYS)
        for path in loader.find_first(folder, ("AGENTS.md", "AGENT.md")):
            loader.pieces.append(make_file_piece(loader.read(path), "instructions", ALWAYS))
        for name in loader.children(join(folder, ".roo")):
            kind, _, mode = name.partition("-")
            in_mode = Trigger("conditional", f"in the {mode} mode")
            if mode and kind == "rules":
                _load_rules(loader, folder, name, (), in_mode)
            elif mode and kind == "skills":
                load_skills(loader, _SKILLS._replace(own=(f".roo/{name}",), others=()), [(folder, in_mode)])
    load_skills(loader, _SKILLS)
    load_servers(loader, ".roo/mcp.json")


def _load_rules(loader: Loader, folder: str, home: str, fallbacks: tuple[str, ...], trigger: Trigger) -> None:
    paths = [path for path in loader.files_in(join(folder, ".roo", home), "") if not path.endswith(_SKIPPED_ENDINGS)]
    for source in map(loader.read, paths or loader.find_first(folder, fallbacks)):
        loader.pieces.append(make_file_piece(source, "rule", trigger))


AGENT = Agent(
    name="roo",
    title="Roo Code",
    load=load,
    folders=(".roo",),
    files=(".roorules", "AGENT.md"),
    skill_folders=_SKILLS.folders,
    marker_paths=(".roo", ".roorules"),
)
