"""Cline, from https://docs.cline.bot/customization/cline-rules and https://docs.cline.bot/customization/skills."""

from promptlint.agents.shared.documented import load_files, load_rule, load_skills, read_scope
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader
from promptlint.agents.shared.scoping import check_unscoped
from promptlint.agents.shared.skill_search import SkillRules
from promptlint.model.issues import Scoping
from promptlint.text.frontmatter import Frontmatter, read_frontmatter
from promptlint.text.wildcards import matches_file
from promptlint.tree import join

_SKILLS = SkillRules(own=(".cline/skills", ".clinerules/skills"), others=(".claude/skills",))
_NOT_RULES = ("/skills/", "/workflows/", "/hooks/")


def load(loader: Loader) -> None:
    load_files(loader, (".clinerules", ".cursorrules", ".windsurfrules", "AGENTS.md"))
    for folder in loader.folders:
        home = join(folder, ".clinerules")
        paths = (path for path in loader.files_in(home, ".md", ".txt") if not path.startswith(_NOT_RULES, len(home)))
        for source in map(loader.read, paths):
            front = read_frontmatter(source.text)
            if front.data.get("paths") == []:
                continue
            trigger = read_scope(loader, front, "paths", folder) if front.items("paths") else ALWAYS
            load_rule(loader, source, Frontmatter() if front.error else front, trigger)
            if trigger == ALWAYS:
                check_unscoped(loader, source, front, Scoping("paths", folder, matches_file))
    load_skills(loader, _SKILLS)


AGENT = Agent(
    name="cline",
    title="Cline",
    load=load,
    folders=(".cline", ".clinerules"),
    files=(".clinerules", ".clinerules/**"),
    skill_folders=_SKILLS.folders,
    marker_paths=(".clinerules", ".cline"),
)
