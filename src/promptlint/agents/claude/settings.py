"""Claude Code's settings, the output style that they select, and its way with frontmatter."""

import posixpath
import re

from promptlint.agents.shared.fields import FLAG, NUMBER, TEXT
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import (
    LIST,
    TABLE,
    Settings,
    get_entries,
    get_last,
    get_strings,
    note_wrong_value,
    read_settings,
)
from promptlint.text.frontmatter import Dialect, read_frontmatter
from promptlint.text.yaml_values import Quirk
from promptlint.tree import join

DIALECT = Dialect(
    opening=r"\ufeff?---\s*\n",
    closing=r"---\s*",
    quotes=r"[{}\[\]*&#!|>%@`]|: ",
    takes_tabs=True,
    refuses=(Quirk.UNINDENTED,),
)

# One value of another type voids the whole file.
_TYPES = {
    **dict.fromkeys(("model", "agent", "outputStyle", "permissions.defaultMode"), TEXT),
    **dict.fromkeys(("includeCoAuthoredBy", "enableAllProjectMcpServers", "disableBundledSkills"), FLAG),
    **dict.fromkeys(("cleanupPeriodDays", "skillListingBudgetFraction", "skillListingMaxDescChars"), NUMBER),
    **dict.fromkeys(("claudeMdExcludes", "permissions.allow", "permissions.deny", "permissions.ask"), LIST),
    **dict.fromkeys(("env", "permissions", "enabledPlugins", "statusLine", "skillOverrides"), TABLE),
}
_OVERRIDES = ("on", "off", "name-only", "user-invocable-only")
_OLDER_FIXED_TOKENS = 19_869  # older models get a longer prompt
_VOID = "ignores the whole file, permissions included"


def read(loader: Loader) -> list[Settings]:
    """Read the settings that apply, weakest first. Also set the model, and note plugins as uncounted."""
    paths = [join(loader.start, ".claude/settings.json"), ".claude/settings.local.json"]
    paths.append(join(loader.start, ".claude/settings.local.json"))
    files = [file for file in read_settings(loader, paths, "JSON", _VOID, _TYPES) if _has_valid_overrides(loader, file)]
    if not loader.chosen_model and (model := get_last(files, "model", "")).startswith("claude-"):
        loader.model = model
    if not is_current(loader.model):
        loader.fixed_tokens = _OLDER_FIXED_TOKENS
    for name, (file, enabled) in get_entries(files, "enabledPlugins").items():
        if enabled:
            loader.uncounted.append(f"plugin {name} ({file.source.real})")
    return files


def is_current(model: str) -> bool:
    """Whether a model is Claude 4.7 or later. A name without a version stands for the latest."""
    found = re.search(r"(?:claude|opus|sonnet|haiku)-(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)", model)
    return not found or (int(found[1]), int(found[2] or 0)) >= (4, 7)


def get_denied(settings: list[Settings], tool: str) -> list[str]:
    """The arguments of a tool that `permissions.deny` names."""
    rules = get_strings(settings, "permissions.deny")
    return [rule[len(tool) + 1 : -1] for rule in rules if rule.startswith(f"{tool}(") and rule.endswith(")")]


def get_variable(settings: list[Settings], name: str) -> str:
    return str(get_entries(settings, "env").get(name, (None, ""))[1]).lower()


def load_output_style(loader: Loader, settings: list[Settings]) -> None:
    if not (chosen := get_last(settings, "outputStyle", "")):
        return
    for folder in reversed(loader.folders):
        for source in map(loader.read, loader.files_in(join(folder, ".claude/output-styles"), ".md")):
            front = read_frontmatter(source.text, DIALECT)
            if chosen == (front.text("name") or posixpath.basename(source.path)[:-3]):
                body, line = source.text_below(front)
                piece = source.piece(
                    "instructions",
                    body.strip(),
                    line=line,
                    component="system_prompt",
                    prefix=f"# Output Style: {chosen}\n",
                    suffix=f"\n\n{chosen} output style is active. "
                    "Remember to follow the specific guidelines for this style.\n\n",
                )
                loader.pieces.append(piece)
                return


def _has_valid_overrides(loader: Loader, file: Settings) -> bool:
    wrong = [name for name, (_, value) in get_entries([file], "skillOverrides").items() if value not in _OVERRIDES]
    if wrong:
        note_wrong_value(loader, file, f"skillOverrides.{wrong[0]}", f"one of {', '.join(_OVERRIDES)}", _VOID)
    return not wrong
