"""Finds skills, and notes those that the agent drops. An agent gives its rules as a SkillRules."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from promptlint.agents.shared.loader import MAX_FOLDER_DEPTH, Loader, name_list
from promptlint.agents.shared.skills import Fault, Skill, check_header, missing, not_text, report
from promptlint.text.frontmatter import STANDARD, Dialect, Frontmatter, find_frontmatter, read_frontmatter
from promptlint.tree import inside, join

SKILL_FILE = "SKILL.md"
_SPARE_LEVELS = 3
_SET_ASIDE = r"(?i)/(?:[._]|(?:archived?|disabled|deprecated|drafts?|templates?|examples?|references?|node_modules)/)"


class SkillRules(NamedTuple):
    own: tuple[str, ...]  # the skills folders where a dropped skill is reported
    others: tuple[str, ...] = ()  # other agents' folders, which it reads too
    depth: int = MAX_FOLDER_DEPTH
    bare: bool = True  # lists a SKILL.md that lies in the skills folder itself
    bare_hides_others: bool = False
    inside_skills: bool = False  # looks for skills within a skill
    dot_folders: bool = False
    linked_files: bool = True
    max_bytes: int | None = None
    dialect: Dialect = STANDARD
    read: Callable[[str, Dialect], Frontmatter] = read_frontmatter
    required: tuple[str, ...] = ("name", "description")
    may_be_empty: bool = False  # whether "" will do for a required key
    needs_frontmatter: bool = True
    fault: Callable[[Skill], Fault | None] = lambda skill: None  # any further reason to drop one

    @property
    def folders(self) -> tuple[str, ...]:
        return (*self.own, *self.others)


def find_skills(loader: Loader, rules: SkillRules, folders: Iterable[str]) -> list[Skill]:
    """The skills that the agent loads from the skills folders of each of `folders`, in that order."""
    skills = []
    for folder in folders:
        for name in rules.folders:
            search = _Search(loader, rules, join(folder, name), reports=name in rules.own)
            skills += search.skills()
    return skills


class _Search:
    """Goes through one skills folder."""

    def __init__(self, loader: Loader, rules: SkillRules, home: str, *, reports: bool) -> None:
        self.loader, self.tree, self.rules, self.home, self.reports = loader, loader.tree, rules, home, reports
        self._entered: set[str | None] = set()
        self._missed: dict[Fault, list[str]] = {}

    def skills(self) -> list[Skill]:
        skills = [skill for path in self._files(self.home, 0) if (skill := self._read(path))]
        loaded = {skill.source.real for skill in skills}
        for fault, paths in self._missed.items():
            if self.reports and (lost := [path for path in paths if self.tree.real(path) not in loaded]):
                self._report_missed(fault, lost)
        return skills

    def _report_missed(self, fault: Fault, paths: list[str]) -> None:
        names = name_list([path[len(self.home) + 1 :].removesuffix(f"/{SKILL_FILE}") for path in paths])
        which = "this skill" if len(paths) == 1 else f"{len(paths)} skills ({names})"
        cause, first = f"the agent never loads {which}: {fault.reason}", self.tree.real(paths[0]) or paths[0]
        self.loader.trap("skill-not-loaded", first, 1, cause, fault.remedy, subject="place")

    def _files(self, folder: str, depth: int) -> Iterator[str]:
        rules, names, file = self.rules, self.loader.children(folder), join(folder, SKILL_FILE)
        is_skill = SKILL_FILE in names and self.loader.is_file(file)
        if is_skill and depth > rules.depth:
            levels = "one folder" if rules.depth == 1 else f"{rules.depth} folders"
            self._miss(file, f"it looks only {levels} deep in {self.home}", "move or link each one higher")
            return
        if is_skill and not depth and not rules.bare:
            self._miss(file, "a skill needs a folder of its own", f"move it to {folder}/NAME/{SKILL_FILE}")
        elif is_skill:
            yield file
            if not depth and rules.bare_hides_others:
                self._report_hidden(file)
                return
            if depth and not rules.inside_skills:
                return
        self._entered.add(self.tree.real(folder))
        for name in names:
            path = join(folder, name)
            if not self.tree.is_folder(path):
                if not is_skill and name != SKILL_FILE:
                    self._check_stray(path, name, depth)
            elif (rules.dot_folders or name[0] != ".") and self._may_enter(path, depth):
                yield from self._files(path, depth + 1)

    def _report_hidden(self, bare: str) -> None:
        for name in self.tree.children(self.home):
            if self.tree.is_file(path := join(self.home, name, SKILL_FILE)):
                self._miss(path, f"{bare} hides every other skill", "move that file to a folder of its own")

    def _may_enter(self, folder: str, depth: int) -> bool:
        """A little past the agent's own depth, so as to find the skills that it misses."""
        return (
            depth < min(self.rules.depth + _SPARE_LEVELS, MAX_FOLDER_DEPTH)
            and self.tree.real(folder) not in self._entered
        )

    def _check_stray(self, path: str, name: str, depth: int) -> None:
        """Look at a file that is no SKILL.md, outside any skill."""
        if not depth and not name.endswith(".md"):
            self.loader.children(path)  # it may be a broken link to a skill
        elif name.lower() == SKILL_FILE.lower() and depth <= self.rules.depth:
            self._miss(path, f"the file must be named {SKILL_FILE}, in that letter case", f"rename it to {SKILL_FILE}")
        elif not depth and name.lower() != "readme.md" and self.loader.is_file(path):
            header = find_frontmatter(self.tree.excerpt(path)[0]).header
            if re.search(r"(?m)^description:", header):
                self._miss(path, "a skill needs a folder of its own", f"move NAME.md to {self.home}/NAME/{SKILL_FILE}")

    def _miss(self, path: str, reason: str, remedy: str) -> None:
        if not re.search(_SET_ASIDE, path[len(self.home) :]):
            self._missed.setdefault(Fault(reason, remedy), []).append(path)

    def _read(self, path: str) -> Skill | None:
        rules = self.rules
        if not rules.linked_files and self.tree.is_link(path):
            self._miss(path, f"it does not follow a {SKILL_FILE} that is a link", "link the skill's folder instead")
            return None
        if rules.max_bytes and self.tree.size(path) > rules.max_bytes:
            self._miss(path, f"it skips a {SKILL_FILE} over {rules.max_bytes:,} bytes", "move text to files beside it")
            return None
        source = self.loader.read(path)
        front = rules.read(source.text, rules.dialect)
        name = front.text("name").strip() or posixpath.basename(source.folder)
        skill = Skill(source, front, name, front.text("description"), self.home)
        # A file below another skill may be a template that was never meant to load.
        reports = self.reports and not self._is_material(path)
        effect = "drops" if rules.needs_frontmatter else "loses the frontmatter of"
        is_whole = check_header(self.loader, skill, rules.dialect, effect) if reports else not front.error
        if not rules.needs_frontmatter:
            if reports and isinstance(front.data.get("description"), list | dict):
                report(self.loader, skill, "loses the description of", not_text("description"))
            return skill
        fault = _missing_part(front, rules) or rules.fault(skill)
        if fault and is_whole and reports:
            report(self.loader, skill, effect, fault)
        return skill if is_whole and not fault else None

    def _is_material(self, path: str) -> bool:
        folder = posixpath.dirname(posixpath.dirname(path))
        while folder != self.home and inside(folder, self.home):
            if self.tree.is_file(join(folder, SKILL_FILE)):
                return True
            folder = posixpath.dirname(folder)
        return False


def _missing_part(front: Frontmatter, rules: SkillRules) -> Fault | None:
    if not front.end:
        return Fault("it has no frontmatter", "start it with a name: and a description: between lines of ---")
    for key in rules.required:
        if isinstance(front.data.get(key), list | dict):
            return not_text(key)
        if front.data.get(key) is None or not (front.text(key).strip() or rules.may_be_empty):
            return missing(key)
    return None
