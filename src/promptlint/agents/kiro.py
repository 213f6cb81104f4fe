"""Kiro, from https://kiro.dev/docs/steering/ and https://kiro.dev/docs/cli/skills/."""

from promptlint.agents.shared.documented import (
    WHEN_NAMED,
    WHEN_RELEVANT,
    load_files,
    load_rule,
    load_servers,
    load_skills,
    read_scope,
)
from promptlint.agents.shared.imports import Importer
from promptlint.agents.shared.loader import ALWAYS, Agent, Loader, Source, Trigger
from promptlint.agents.shared.rule_form import RuleForm
from promptlint.agents.shared.scoping import limits_files, note_misplaced_header, note_unscoped
from promptlint.agents.shared.skill_search import SkillRules
from promptlint.text.frontmatter import (
    Frontmatter,
    find_frontmatter,
    find_misplaced_frontmatter,
    read_by_line,
    read_frontmatter,
)
from promptlint.text.imports import Mention, find_outside_code
from promptlint.text.wildcards import matches_file
from promptlint.tree import join

_SKILLS = SkillRules(own=(".kiro/skills",))
_INCLUSIONS = {"manual": WHEN_NAMED, "auto": WHEN_RELEVANT}


class _Importer(Importer):
    hops = 1
    repeats = "in another file"
    placement = "below"
    notes_failures = False

    def mentions(self, source: Source) -> list[Mention]:
        return find_outside_code(r"#\[\[file:([^\]\[\n]+)\]\]", source.text)

    def base(self, source: Source, *, imported: bool) -> str:
        return source.path.partition(".kiro/")[0].rstrip("/")


def load(loader: Loader) -> None:
    load_files(loader, ("AGENTS.md",), nested=("AGENTS.md",))
    for folder in loader.folders:
        for source in map(loader.read, loader.files_in(join(folder, ".kiro/steering"), ".md")):
            front = read_frontmatter(source.text)
            front = read_by_line(front) if front.error else front
            inclusion = front.text("inclusion")
            trigger = _INCLUSIONS.get(inclusion, ALWAYS)
            if inclusion == "fileMatch":
                trigger = _read_scope(loader, front, folder)
            load_rule(loader, source, front, trigger, _Importer(loader))
            if not front.end:
                _check_misplaced_header(loader, source)
            elif trigger == ALWAYS and limits_files(front, "fileMatchPattern"):
                reason, remedy = "fileMatchPattern: counts only with inclusion: fileMatch", "set inclusion: fileMatch"
                note_unscoped(loader, source, front.line_of("fileMatchPattern"), reason, remedy)
    load_skills(loader, _SKILLS)
    load_servers(loader, ".kiro/settings/mcp.json")


def _read_scope(loader: Loader, front: Frontmatter, folder: str) -> Trigger:
    """Commas do not separate patterns: a string is one pattern, and several take a list."""
    written = front.text("fileMatchPattern").strip()
    if written and not written.startswith("["):
        return loader.make_pattern_trigger([written], folder, matches_file)
    return read_scope(loader, front, "fileMatchPattern", folder)


def _check_misplaced_header(loader: Loader, source: Source) -> None:
    written = read_by_line(find_frontmatter(find_misplaced_frontmatter(source.text)))
    if written.text("inclusion") in _INCLUSIONS or limits_files(written, "fileMatchPattern"):
        note_misplaced_header(loader, source)


AGENT = Agent(
    name="kiro",
    title="Kiro",
    load=load,
    folders=(".kiro",),
    files=(),
    rule_forms=(
        RuleForm(
            ".kiro/steering", ".md", "fileMatchPattern", when_scoped={"inclusion": "fileMatch"}, include="#[[file:{}]]"
        ),
    ),
    nested_file="AGENTS.md",
    skill_folders=_SKILLS.folders,
    marker_paths=(".kiro/steering", ".kiro/skills", ".kiro/settings"),
)
