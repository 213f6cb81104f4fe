"""Claude Code's one listing of skills, commands and workflows, within its budget."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from promptlint.agents._claude_memory import scope_of
from promptlint.agents._claude_settings import DIALECT, is_current, variable
from promptlint.agents._listing import net_of, overflow
from promptlint.agents._loader import ALWAYS, Loader, Trigger, relative
from promptlint.agents._settings import Settings, entries, last, strings
from promptlint.agents._skill_search import FILE, SkillRules, find_skills
from promptlint.agents._skills import Skill, check_header, first_of_each, locale_order
from promptlint.text.frontmatter import Frontmatter, read_frontmatter
from promptlint.tree import join

_SKILLS = SkillRules(
    own=(".claude/skills",),
    depth=1,
    bare=False,
    dot_folders=True,
    max_bytes=1_000_000,
    dialect=DIALECT,
    needs_frontmatter=False,
)
_LAST_IN_LINE = ("init", "security-review")  # the other built-in entries never lose their descriptions
_NOT_BUNDLED = ("plugin-authoring",)
_MAX_ENTRY = 1536
_MAX_FALLBACK = 100
_JS_STRING = r"""(?s:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""


class _Entry(NamedTuple):
    skill: Skill
    line: str
    trigger: Trigger

    @property
    def name_only(self) -> str:
        return f"- {self.skill.name}"


def load(loader: Loader, settings: list[Settings]) -> None:
    folders = loader.chain[::-1]
    found = [
        *((skill, trigger) for folder in folders for skill, trigger in _skills(loader, folder)),
        *((skill, ALWAYS) for folder in folders for skill in _commands(loader, folder)),
        *((skill, ALWAYS) for folder in folders for skill in _workflows(loader, folder)),
    ]
    names = {skill.name for skill, _ in found}
    for folder, nested in loader.nested(r"\.claude/skills(?:/[^\0]*)?"):
        for skill, _ in _skills(loader, folder):
            if not loader.tree.is_ignored(skill.source.real):
                found.append((_with_scope_note(skill, relative(folder, loader.start), names), nested))
    triggers = {skill.source.path: trigger for skill, trigger in found}
    skills = first_of_each(first_of_each((skill for skill, _ in found), lambda skill: skill.source.real))
    overrides = entries(settings, "skillOverrides")
    cap = int(last(settings, "skillListingMaxDescChars", _MAX_ENTRY))
    listed = []
    for skill in skills:
        override = overrides.get(skill.name, (None, "on"))[1]
        if override in ("on", "name-only") and not skill.front.is_true("disable-model-invocation"):
            line = _line(skill, cap) if override == "on" else f"- {skill.name}"
            listed.append(_Entry(skill, line, triggers[skill.source.path]))
    if "Skill" not in strings(settings, "permissions.deny"):
        _list(loader, settings, listed, names, cap)
    loader.pieces += [skill.body_piece() for skill in skills if skill.source.path.endswith(".md")]


def _with_scope_note(skill: Skill, folder: str, taken: set[str]) -> Skill:
    name, note = skill.name, f"from {folder}/.claude/skills — applies when working on files under {folder}/"
    if name in taken:
        instead = f'use this instead of the unscoped "{name}" skill when the files being changed are under {folder}/'
        name, note = f"{folder}:{name}", f"scoped to {folder}/ — {instead}"
    return skill._replace(name=name, description=f"{skill.description.strip() or _first_line(skill)} ({note})")


def _skills(loader: Loader, folder: str) -> Iterator[tuple[Skill, Trigger]]:
    skills = (skill._replace(name=skill.folder_name) for skill in find_skills(loader, _SKILLS, [folder]))
    for skill in sorted(skills, key=lambda skill: locale_order(skill.name)):
        yield skill, scope_of(loader, skill.front, folder, ALWAYS)


def _commands(loader: Loader, folder: str) -> list[Skill]:
    home, commands = join(folder, ".claude/commands"), []
    for path in loader.files_in(home, ".md"):
        parent, name = posixpath.split(path)
        is_hidden = name != FILE and loader.tree.is_file(join(parent, FILE))
        if not is_hidden and "/node_modules/" not in path[len(home) :]:
            source = loader.read(path)
            front = read_frontmatter(source.text, DIALECT)
            name = (parent if name == FILE and parent != home else path[:-3])[len(home) + 1 :].replace("/", ":")
            commands.append(Skill(source, front, name, front.text("description"), kind="command"))
            check_header(loader, commands[-1], DIALECT, "loses the frontmatter of")
    return sorted(commands, key=lambda command: locale_order(command.name))


def _workflows(loader: Loader, folder: str) -> Iterator[Skill]:
    for source in map(loader.read, loader.files_in(join(folder, ".claude/workflows"), ".js", depth=1)):
        meta = _meta(source.text)
        if meta.get("name") and meta.get("description"):
            front = Frontmatter({"when_to_use": meta.get("whenToUse")})
            yield Skill(source, front, meta["name"], meta["description"], kind="command")


def _meta(script: str) -> dict[str, str]:
    """The texts in a workflow's `meta`, which must be an object of literals."""
    start = re.search(r"export\s+const\s+meta\s*=\s*(?=\{)", script)
    texts: dict[str, str] = {}
    depth, key, previous = 0, "", ""
    for match in re.compile(rf"//.*|{_JS_STRING}|\w+|\S").finditer(script, start.end() if start else len(script)):
        token = match[0]
        depth += (token in "{[") - (token in "}]")
        if token == "+":
            return {}
        if not depth:
            break
        if token == ":":
            key = previous.strip("'\"")
        elif depth == 1 and previous == ":" and token[0] in "'\"`":
            texts[key] = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), token[1:-1])
        previous = previous if token.startswith("//") else token
    return texts


def _line(skill: Skill, cap: int) -> str:
    text = skill.description.strip() or _first_line(skill)
    if when := skill.front.text("when_to_use"):
        text += f" - {when}"
    if skill.source.path.endswith(".md"):
        text = re.sub(r"[\r\n\t]+", " ", text).replace("<", "&lt;").replace(">", "&gt;")
    units = text.encode("utf-16-le", "replace")
    if len(units) > 2 * cap:
        text = units[: 2 * max(cap - 1, 0)].decode("utf-16-le", "replace") + "…"
    alias = skill.front.text("name") if skill.kind == "skill" else ""
    shows_alias = alias != skill.folder_name and re.fullmatch(r"[\w.:-]+", alias)
    return f"- {skill.name} ({alias}): {text}" if shows_alias else f"- {skill.name}: {text}"


def _first_line(skill: Skill) -> str:
    line = re.sub(r"^#+\s+", "", skill.body.strip().partition("\n")[0].strip())
    if len(line) > _MAX_FALLBACK:
        return line[: _MAX_FALLBACK - 3] + "..."
    return line or ("Skill" if skill.kind == "skill" else "Custom command")


def _list(loader: Loader, settings: list[Settings], listed: list[_Entry], names: set[str], cap: int) -> None:
    bundled = not last(settings, "disableBundledSkills", False)
    present = {name: size for name, size in loader.agent.built_in_skills.items() if bundled or name in _NOT_BUNDLED}
    displaced = sum(present.pop(name)[1] for name in names & present.keys())
    for name, (size, tokens) in present.items():
        capped = min(size, len(f"- {name}: ") + max(cap, 0))
        present[name] = capped, tokens * capped // size
        displaced += tokens - present[name][1]
    budget = _budget(loader, settings)
    at_start = [entry for entry in listed if entry.trigger == ALWAYS]
    room = budget + 1 - sum(_width(entry.name_only) + 1 for entry in at_start)
    room -= sum((len(name) + 2 if name in _LAST_IN_LINE else size) + 1 for name, (size, _) in present.items())
    pieces, bare = [], []
    for entry in listed:
        extra = _width(entry.line) - _width(entry.name_only) if entry.trigger == ALWAYS else 0
        fits = extra <= max(room, 0)
        room -= extra * fits
        bare += [entry.skill] * (not fits)
        pieces.append(entry.skill.listing(f"\n{entry.line if fits else entry.name_only}", entry.trigger))
    for name in filter(present.__contains__, _LAST_IN_LINE):
        size, tokens = present[name]
        extra = size - len(name) - 2
        displaced += tokens * extra // size * (extra > room)
        room -= extra * (extra <= room)
    loader.pieces += net_of(pieces, displaced)
    remedy = "shorten descriptions, or set disable-model-invocation: true on those that only people start"
    overflow(loader, bare, f"{budget:,} characters", "the model sees no description for", remedy)


def _budget(loader: Loader, settings: list[Settings]) -> int:
    """A share of the model's window, in characters."""
    if re.fullmatch(r"[1-9]\d{0,9}", fixed := variable(settings, "SLASH_COMMAND_TOOL_CHAR_BUDGET")):
        return int(fixed)
    window = 1_000_000 if is_current(loader.model) or "[1m]" in loader.model else 200_000
    share = last(settings, "skillListingBudgetFraction", 0.0) or last(settings, "skillListingBudgetFraction", 0)
    return round(window * (3 if is_current(loader.model) else 4) * (share if 0 < share <= 1 else 0.01))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
