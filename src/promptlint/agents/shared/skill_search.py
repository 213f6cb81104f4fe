"""Finds skills, and notes those that the agent drops. An agent gives its rules as a SkillRules."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from promptlint.agents.shared.loader import MAX_FOLDER_DEPTH, Loader
from promptlint.agents.shared.skills import Skill, check_header, note_fault
from promptlint.model.issues import IssueKind, MissedSkills, SkillFault, SkillLoss, SkillProblem
from promptlint.text.frontmatter import STANDARD, Dialect, Frontmatter, find_frontmatter, read_frontmatter
from promptlint.tree import inside, join

SKILL_FILE = "SKILL.md"
_SPARE_LEVELS = 3
_COMMON_FOLDER = ".agents/skills"  # many agents read it, and some of them take loose files
_SET_ASIDE = (
    r"(?i)/(?:[._]|(?:archived?|disabled|deprecated|drafts?|templates?|examples?|references?|node_modules)/)"
    r"|/(?:skill[\w-]*[_-])?template\.md$"
)


class SkillRules(NamedTuple):
    """Where one agent looks for skills, and which ones it accepts."""

    own: tuple[str, ...]  # its own skills folders
    others: tuple[str, ...] = ()  # other agents' folders, which it reads too
    judges_others: bool = True  # we know its rules well enough to report what it drops there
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
    accepts_plain_text: bool = False  # a file may have no frontmatter, but one that it has must be valid
    fault: Callable[[Skill], SkillFault | None] = lambda skill: None  # any further reason to drop one

    @property
    def folders(self) -> tuple[str, ...]:
        return (*self.own, *self.others)


def find_skills(loader: Loader, rules: SkillRules, folders: Iterable[str]) -> list[Skill]:
    """The skills that the agent loads from the skills folders of each of `folders`, in that order."""
    skills = []
    for folder in folders:
        for name in rules.folders:
            search = _Search(loader, rules, join(folder, name), is_shared=name not in rules.own)
            skills += loader.reuse((rules, search.home), search.skills)
    return skills


class _Search:
    """Goes through one skills folder."""

    def __init__(self, loader: Loader, rules: SkillRules, home: str, *, is_shared: bool) -> None:
        self.loader, self.tree, self.rules, self.home, self.is_shared = loader, loader.tree, rules, home, is_shared
        self.reports = rules.judges_others or not is_shared
        self._entered: set[str | None] = set()
        self._missed: dict[SkillFault, list[str]] = {}

    def skills(self) -> list[Skill]:
        skills = [skill for path in self._files(self.home, 0) if (skill := self._read(path))]
        loaded = {skill.source.real for skill in skills}
        for fault, paths in self._missed.items():
            if self.reports and (lost := [path for path in paths if self.tree.real(path) not in loaded]):
                self._note_missed(fault, lost)
        return skills

    def _note_missed(self, fault: SkillFault, paths: list[str]) -> None:
        names = tuple(path[len(self.home) + 1 :].removesuffix(f"/{SKILL_FILE}") for path in paths)
        first = self.tree.real(paths[0]) or paths[0]
        kind = IssueKind.SHARED_SKILL_NOT_LOADED if self.is_shared else IssueKind.SKILL_NOT_LOADED
        self.loader.note(kind, first, 1, MissedSkills(names, fault), subject="place")

    def _files(self, folder: str, depth: int) -> Iterator[str]:
        """Find the SKILL.md files that the agent opens, in a folder and below it."""
        names = self.loader.children(folder)
        file = join(folder, SKILL_FILE)
        is_skill = SKILL_FILE in names and self.loader.is_file(file)
        if is_skill and depth > self.rules.depth:
            self._miss(file, SkillProblem.TOO_DEEP, self.rules.depth, self.home)
            return
        if is_skill and depth == 0 and not self.rules.bare:
            self._miss(file, SkillProblem.NO_FOLDER, folder)
        elif is_skill:
            yield file
            if depth == 0 and self.rules.bare_hides_others:
                self._miss_skills_hidden_by(file)
                return
            if depth > 0 and not self.rules.inside_skills:
                return
        yield from self._files_below(folder, names, depth, is_skill=is_skill)

    def _files_below(self, folder: str, names: Iterable[str], depth: int, *, is_skill: bool) -> Iterator[str]:
        self._entered.add(self.tree.real(folder))
        for name in names:
            path = join(folder, name)
            if not self.tree.is_folder(path):
                if not is_skill and name != SKILL_FILE:
                    self._check_stray(path, name, depth)
            elif (self.rules.dot_folders or not name.startswith(".")) and self._may_enter(path, depth):
                yield from self._files(path, depth + 1)

    def _miss_skills_hidden_by(self, bare_file: str) -> None:
        for name in self.tree.children(self.home):
            if self.tree.is_file(path := join(self.home, name, SKILL_FILE)):
                self._miss(path, SkillProblem.HIDDEN, bare_file)

    def _may_enter(self, folder: str, depth: int) -> bool:
        """The search goes a little past the agent's own depth, so as to find the skills that it misses."""
        max_depth = min(self.rules.depth + _SPARE_LEVELS, MAX_FOLDER_DEPTH)
        return depth < max_depth and self.tree.real(folder) not in self._entered

    def _check_stray(self, path: str, name: str, depth: int) -> None:
        """Look at a file that is no SKILL.md, outside any skill."""
        if not depth and not name.endswith(".md"):
            self.loader.children(path)  # it may be a broken link to a skill
        elif name.lower() == SKILL_FILE.lower() and depth <= self.rules.depth:
            self._miss(path, SkillProblem.WRONG_CASE)
        elif not depth and name.lower() != "readme.md" and self.loader.is_file(path):
            if self.home.endswith(_COMMON_FOLDER):
                return
            header = find_frontmatter(self.tree.excerpt(path)[0]).header
            if re.search(r"(?m)^description:", header):
                self._miss(path, SkillProblem.LOOSE_FILE, self.home)

    def _miss(self, path: str, problem: SkillProblem, *values: str | int) -> None:
        """Remember a skill that the agent does not open, unless it looks set aside on purpose."""
        if not re.search(_SET_ASIDE, path[len(self.home) :]):
            self._missed.setdefault(SkillFault(problem, values=values), []).append(path)

    def _read(self, path: str) -> Skill | None:
        rules = self.rules
        if not rules.linked_files and self.tree.is_link(path):
            self._miss(path, SkillProblem.LINKED_FILE)
            return None
        if rules.max_bytes and self.tree.size(path) > rules.max_bytes:
            self._miss(path, SkillProblem.FILE_TOO_LARGE, rules.max_bytes)
            return None
        source = self.loader.read(path)
        front = rules.read(source.text, rules.dialect)
        name = front.text("name").strip() or posixpath.basename(source.folder)
        skill = Skill(source, front, name, front.text("description"), self.home, is_shared=self.is_shared)
        return skill if self._is_accepted(skill) else None

    def _is_accepted(self, skill: Skill) -> bool:
        """Whether the agent takes a skill with this frontmatter. What it loses is noted."""
        rules, front = self.rules, skill.front
        # A file below another skill may be a template that was never meant to load.
        reports = self.reports and not self._is_inside_a_skill(skill.source.path)
        if rules.accepts_plain_text and not front.end:
            return not rules.fault(skill)
        if not rules.needs_frontmatter:
            if reports:
                self._check_optional_header(skill)
            return True
        parses = check_header(self.loader, skill, rules.dialect, SkillLoss.EVERYTHING) if reports else not front.error
        if not parses:
            return False
        fault = _check_required_keys(front, rules) or rules.fault(skill)
        if fault and reports:
            note_fault(self.loader, skill, SkillLoss.EVERYTHING, fault)
        return not fault

    def _check_optional_header(self, skill: Skill) -> None:
        check_header(self.loader, skill, self.rules.dialect, SkillLoss.HEADER)
        if isinstance(skill.front.data.get("description"), list | dict):
            note_fault(self.loader, skill, SkillLoss.DESCRIPTION, SkillFault(SkillProblem.NOT_TEXT, "description"))

    def _is_inside_a_skill(self, path: str) -> bool:
        folder = posixpath.dirname(posixpath.dirname(path))
        while folder != self.home and inside(folder, self.home):
            if self.tree.is_file(join(folder, SKILL_FILE)):
                return True
            folder = posixpath.dirname(folder)
        return False


def _check_required_keys(front: Frontmatter, rules: SkillRules) -> SkillFault | None:
    if not front.end:
        return SkillFault(SkillProblem.NO_HEADER)
    for key in rules.required:
        if isinstance(front.data.get(key), list | dict):
            return SkillFault(SkillProblem.NOT_TEXT, key)
        if front.data.get(key) is None or not (front.text(key).strip() or rules.may_be_empty):
            return SkillFault(SkillProblem.MISSING_KEY, key)
    return None
