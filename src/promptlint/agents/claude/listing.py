"""Claude Code's one listing of skills, commands and workflows, within its budget."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from promptlint.agents.claude.settings import get_variable, is_current
from promptlint.agents.shared.listing import note_overflow, subtract_displaced_tokens
from promptlint.agents.shared.loader import ALWAYS, Loader, Trigger
from promptlint.agents.shared.settings import Settings, get_entries, get_last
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


def list_skills(
    loader: Loader, settings: list[Settings], skills: list[tuple[Skill, Trigger]], taken: set[str], prefix: str = ""
) -> None:
    """List every skill's name. Add the descriptions in order, each if it still fits in the budget.

    The names of a plugin's skills start with its `prefix`.
    """
    cap = int(get_last(settings, "skillListingMaxDescChars", _MAX_ENTRY))
    listed = list(_make_entries(settings, skills, cap, prefix))
    built_in, displaced = _fit_built_in_entries(loader, settings, taken, cap)
    budget = _compute_budget(loader, settings)
    least = [_display_width(entry.name_only) for entry in listed if entry.trigger == ALWAYS]
    least += [len(f"- {name}") if name in _LAST_IN_LINE else size for name, (size, _) in built_in.items()]
    room = budget - sum(least) - (len(least) - 1)  # the newlines between entries count too
    pieces, name_only = [], []
    for entry in listed:
        extra = _display_width(entry.line) - _display_width(entry.name_only) if entry.trigger == ALWAYS else 0
        if extra <= max(room, 0):
            room -= extra
            pieces.append(entry.skill.listing(f"\n{entry.line}", entry.trigger))
        else:
            name_only.append(entry.skill)
            pieces.append(entry.skill.listing(f"\n{entry.name_only}", entry.trigger))
    loader.pieces += subtract_displaced_tokens(pieces, displaced + _count_crowded_out_tokens(built_in, room))
    note_overflow(loader, name_only, SkillLoss.DESCRIPTION, budget)


def _make_entries(
    settings: list[Settings], skills: list[tuple[Skill, Trigger]], cap: int, prefix: str
) -> Iterator[_Entry]:
    overrides = {name: value for name, (_, value) in get_entries(settings, "skillOverrides").items()}
    for skill, trigger in skills:
        override = overrides.get(skill.name, "on")
        if override in ("on", "name-only") and not skill.front.is_true("disable-model-invocation"):
            yield _Entry(skill, _format_entry(skill, cap, prefix) if override == "on" else f"- {skill.name}", trigger)


def _fit_built_in_entries(loader: Loader, settings: list[Settings], taken: set[str], cap: int) -> tuple[_Sizes, int]:
    """The built-in entries that are left, and the tokens that they lose to the project's names and its cap."""
    is_bundled = not get_last(settings, "disableBundledSkills", False)
    left, displaced = {}, 0
    for name, (size, tokens) in loader.agent.built_in_skills.items():
        if is_bundled or name in _NOT_BUNDLED:
            displaced += tokens
            if name not in taken:
                capped = min(size, len(f"- {name}: ") + max(cap, 0))
                left[name] = capped, tokens * capped // size
    return left, displaced - sum(tokens for _, tokens in left.values())


def _count_crowded_out_tokens(built_in: _Sizes, room: int) -> int:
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


def _format_entry(skill: Skill, cap: int, prefix: str) -> str:
    text = describe_skill(skill)
    if when := skill.front.text("when_to_use"):
        text += f" - {when}"
    if skill.source.path.endswith(".md"):
        text = re.sub(r"[\r\n\t]+", " ", text).replace("<", "&lt;").replace(">", "&gt;")
    units = text.encode("utf-16-le", "replace")
    if len(units) > 2 * cap:
        text = units[: 2 * max(cap - 1, 0)].decode("utf-16-le", "replace") + "…"
    alias = skill.front.text("name").removeprefix(prefix) if prefix or skill.kind == "skill" else ""
    own_name = skill.name.removeprefix(prefix) if prefix else skill.folder_name
    shows_alias = alias != own_name and re.fullmatch(r"[\w.:-]+", alias)
    return f"- {skill.name} ({prefix}{alias}): {text}" if shows_alias else f"- {skill.name}: {text}"


def describe_skill(skill: Skill) -> str:
    """Give a skill's description or, if it has none, the first line of its body."""
    if description := skill.description.strip():
        return description
    line = re.sub(r"^#+\s+", "", skill.body.strip().partition("\n")[0].strip())
    if len(line) > _MAX_FALLBACK:
        return line[: _MAX_FALLBACK - 3] + "..."
    return line or ("Skill" if skill.kind == "skill" else "Custom command")


def _compute_budget(loader: Loader, settings: list[Settings]) -> int:
    """Give the listing's budget in characters, which by default is a share of the model's window."""
    if re.fullmatch(r"[1-9]\d{0,9}", fixed := get_variable(settings, "SLASH_COMMAND_TOOL_CHAR_BUDGET")):
        return int(fixed)
    window = 1_000_000 if is_current(loader.model) or "[1m]" in loader.model else 200_000
    characters_per_token = 3 if is_current(loader.model) else 4
    key = "skillListingBudgetFraction"
    share = get_last(settings, key, 0.0) or get_last(settings, key, 0)  # JSON has 1 as well as 1.0
    if not 0 < share <= 1:
        share = 0.01
    return round(window * characters_per_token * share)


def _display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
