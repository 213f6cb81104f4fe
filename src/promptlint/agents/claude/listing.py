"""Claude Code's one listing of skills, commands and workflows, within its budget."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from promptlint.agents.claude.settings import is_current, variable
from promptlint.agents.shared.listing import note_overflow, subtract_displaced_tokens
from promptlint.agents.shared.loader import ALWAYS, Loader, Trigger
from promptlint.agents.shared.settings import Settings, entries, last
from promptlint.agents.shared.skills import Skill
from promptlint.model.issues import SkillLoss

_LAST_IN_LINE = ("init", "security-review")  # the other built-in entries never lose their descriptions
_NOT_BUNDLED = ("plugin-authoring",)
_MAX_ENTRY = 1536
_MAX_FALLBACK = 100

_Sizes = dict[str, tuple[int, int]]  # characters and tokens, by name


class _Entry(NamedTuple):
    skill: Skill
    line: str
    trigger: Trigger

    @property
    def name_only(self) -> str:
        return f"- {self.skill.name}"


def list_skills(loader: Loader, settings: list[Settings], skills: list[tuple[Skill, Trigger]], taken: set[str]) -> None:
    """Every name is listed. Descriptions are added in order, each if it fits."""
    cap = int(last(settings, "skillListingMaxDescChars", _MAX_ENTRY))
    listed = list(_entries(settings, skills, cap))
    built_in, displaced = _built_in(loader, settings, taken, cap)
    budget = _budget(loader, settings)
    least = [_width(entry.name_only) for entry in listed if entry.trigger == ALWAYS]
    least += [len(f"- {name}") if name in _LAST_IN_LINE else size for name, (size, _) in built_in.items()]
    room = budget - sum(least) - (len(least) - 1)  # the newlines between entries count too
    pieces, bare = [], []
    for entry in listed:
        extra = _width(entry.line) - _width(entry.name_only) if entry.trigger == ALWAYS else 0
        if extra <= max(room, 0):
            room -= extra
            pieces.append(entry.skill.listing(f"\n{entry.line}", entry.trigger))
        else:
            bare.append(entry.skill)
            pieces.append(entry.skill.listing(f"\n{entry.name_only}", entry.trigger))
    loader.pieces += subtract_displaced_tokens(pieces, displaced + _crowded_out(built_in, room))
    note_overflow(loader, bare, SkillLoss.DESCRIPTION, budget)


def _entries(settings: list[Settings], skills: list[tuple[Skill, Trigger]], cap: int) -> Iterator[_Entry]:
    overrides = {name: value for name, (_, value) in entries(settings, "skillOverrides").items()}
    for skill, trigger in skills:
        override = overrides.get(skill.name, "on")
        if override in ("on", "name-only") and not skill.front.is_true("disable-model-invocation"):
            yield _Entry(skill, _line(skill, cap) if override == "on" else f"- {skill.name}", trigger)


def _built_in(loader: Loader, settings: list[Settings], taken: set[str], cap: int) -> tuple[_Sizes, int]:
    """The built-in entries that are left, and the tokens that they lose to the project's names and its cap."""
    is_bundled = not last(settings, "disableBundledSkills", False)
    left, displaced = {}, 0
    for name, (size, tokens) in loader.agent.built_in_skills.items():
        if is_bundled or name in _NOT_BUNDLED:
            displaced += tokens
            if name not in taken:
                capped = min(size, len(f"- {name}: ") + max(cap, 0))
                left[name] = capped, tokens * capped // size
    return left, displaced - sum(tokens for _, tokens in left.values())


def _crowded_out(built_in: _Sizes, room: int) -> int:
    """The tokens of the built-in descriptions that come last, and find no room."""
    lost = 0
    for name in _LAST_IN_LINE:
        if name in built_in:
            size, tokens = built_in[name]
            extra = size - len(f"- {name}")
            if extra <= room:
                room -= extra
            else:
                lost += tokens * extra // size
    return lost


def _line(skill: Skill, cap: int) -> str:
    text = description_of(skill)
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


def description_of(skill: Skill) -> str:
    """Its own, or else the first line of its body."""
    if description := skill.description.strip():
        return description
    line = re.sub(r"^#+\s+", "", skill.body.strip().partition("\n")[0].strip())
    if len(line) > _MAX_FALLBACK:
        return line[: _MAX_FALLBACK - 3] + "..."
    return line or ("Skill" if skill.kind == "skill" else "Custom command")


def _budget(loader: Loader, settings: list[Settings]) -> int:
    """A share of the model's window, in characters."""
    if re.fullmatch(r"[1-9]\d{0,9}", fixed := variable(settings, "SLASH_COMMAND_TOOL_CHAR_BUDGET")):
        return int(fixed)
    window = 1_000_000 if is_current(loader.model) or "[1m]" in loader.model else 200_000
    share = last(settings, "skillListingBudgetFraction", 0.0) or last(settings, "skillListingBudgetFraction", 0)
    return round(window * (3 if is_current(loader.model) else 4) * (share if 0 < share <= 1 else 0.01))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
