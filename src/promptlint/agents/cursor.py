"""Cursor, from https://cursor.com/docs/rules and https://cursor.com/docs/skills."""

from promptlint.agents.shared.documented import (
    CHOSEN,
    LENIENT,
    MANUAL,
    load_files,
    load_rule,
    load_servers,
    load_skills,
    scoped,
)
from promptlint.agents.shared.imports import Importer
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader, Source
from promptlint.agents.shared.scoping import narrows, note_unscoped
from promptlint.agents.shared.skill_search import SkillRules
from promptlint.agents.shared.skills import find_subagents, first_of_each
from promptlint.text.frontmatter import find_frontmatter, read_by_line
from promptlint.text.imports import Mention, outside_code
from promptlint.tree import join

_SKILLS = SkillRules(own=(".cursor/skills",), others=(".agents/skills", ".claude/skills", ".codex/skills"))


class _Importer(Importer):
    hops = 1
    repeats = "in another file"
    placement = "below"
    diagnoses = False  # the documentation does not say where paths start from

    def mentions(self, source: Source) -> list[Mention]:
        return outside_code(r"@(?<!\S@)([\w./-]*\w)", source.text)

    def base(self, source: Source, *, imported: bool) -> str:
        return source.path.partition(".cursor/")[0].rstrip("/")


def load(loader: Loader) -> None:
    load_files(loader, ("AGENTS.md", "CLAUDE.md", ".cursorrules"), nested=("AGENTS.md",))
    at_start = [(folder, ALWAYS) for folder in loader.folders]
    for folder, inherited in [*at_start, *loader.nested(r"\.cursor/rules/[^\0]*")]:
        for source in map(loader.read, loader.files_in(join(folder, ".cursor/rules"), ".mdc")):
            front = read_by_line(find_frontmatter(source.text))  # not YAML: a bare **/*.ts is normal
            trigger = inherited if front.is_true("alwaysApply") else scoped(loader, front, "globs", folder)
            if trigger == MANUAL and front.text("description") and inherited == ALWAYS:
                trigger = CHOSEN
            load_rule(loader, source, front, trigger, _Importer(loader))
            if trigger == ALWAYS and narrows(front, "globs"):
                reason, remedy = "alwaysApply: true overrides globs:", "set alwaysApply: false, or remove globs:"
                note_unscoped(loader, source, front.line_of("alwaysApply"), reason, remedy)
    nested = loader.nested(r"\.(?:cursor|agents|claude|codex)/skills/[^\0]*")
    load_skills(loader, _SKILLS, [*at_start[::-1], *nested], honours=("paths", "disable-model-invocation"))
    homes = [
        join(folder, name, "agents") for folder in loader.folders[::-1] for name in (".cursor", ".claude", ".codex")
    ]
    for agent in first_of_each(find_subagents(loader, homes, LENIENT, own=".cursor/agents")):
        if agent.description:
            loader.pieces += [agent.listing(f"- {agent.name}: {agent.description}\n"), agent.body_piece()]
    load_servers(loader, ".cursor/mcp.json")


AGENT = Agent(
    name="cursor",
    title="Cursor",
    load=load,
    folders=(".cursor",),
    files=(".cursorrules", "*.mdc"),
    skill_folders=_SKILLS.folders,
    marker_paths=(".cursor", ".cursorrules"),
)
