"""Claude Code's settings, the output style that they select, and its way with frontmatter."""

import posixpath
from typing import Any

from promptlint.agents._loader import Loader
from promptlint.agents._settings import Settings, entries, get, last, read_settings, strings
from promptlint.text.frontmatter import Dialect, read_frontmatter
from promptlint.text.yaml_values import UNINDENTED
from promptlint.tree import join

DIALECT = Dialect(
    opening=r"\ufeff?---\s*\n",
    closing=r"---\s*",
    quotes=r"[{}\[\]*&#!|>%@`]|: ",
    takes_tabs=True,
    refuses=(UNINDENTED,),
)

_TEXT, _FLAG, _NUMBER = ("text", (str,)), ("true or false", (bool,)), ("a number", (int, float))
_LIST, _OBJECT = ("a list", (list,)), ("an object", (dict,))
# One value of another type voids the whole file.
_TYPES = {
    **dict.fromkeys(("model", "agent", "outputStyle", "permissions.defaultMode"), _TEXT),
    **dict.fromkeys(("includeCoAuthoredBy", "enableAllProjectMcpServers", "disableBundledSkills"), _FLAG),
    **dict.fromkeys(("cleanupPeriodDays", "skillListingBudgetFraction", "skillListingMaxDescChars"), _NUMBER),
    **dict.fromkeys(("claudeMdExcludes", "permissions.allow", "permissions.deny", "permissions.ask"), _LIST),
    **dict.fromkeys(("env", "permissions", "enabledPlugins", "statusLine", "skillOverrides"), _OBJECT),
}
_OVERRIDES = ("on", "off", "name-only", "user-invocable-only")
_VOID = "ignores the whole file, permissions included"


def read(loader: Loader) -> list[Settings]:
    """The settings that apply, weakest first. Also settles the model, and notes what they add beyond our sight."""
    paths = [join(loader.start, ".claude/settings.json"), ".claude/settings.local.json"]
    paths.append(join(loader.start, ".claude/settings.local.json"))
    files = [file for file in read_settings(loader, paths, "JSON", _VOID) if _is_well_typed(loader, file)]
    if not loader.chosen_model and (model := last(files, "model", "")).startswith("claude-"):
        loader.model = model
    for event, (file, hooks) in entries(files, "hooks").items():
        if event in ("SessionStart", "UserPromptSubmit") and hooks:
            loader.uncounted.append(f"output of the {event} hook ({file.source.real})")
    for name, (file, enabled) in entries(files, "enabledPlugins").items():
        if enabled:
            loader.uncounted.append(f"plugin {name} ({file.source.real})")
    return files


def denied(settings: list[Settings], tool: str) -> list[str]:
    """The arguments of a tool that `permissions.deny` names."""
    rules = strings(settings, "permissions.deny")
    return [rule[len(tool) + 1 : -1] for rule in rules if rule.startswith(f"{tool}(") and rule.endswith(")")]


def variable(settings: list[Settings], name: str) -> str:
    return str(entries(settings, "env").get(name, (None, ""))[1]).lower()


def load_output_style(loader: Loader, settings: list[Settings]) -> None:
    if not (chosen := last(settings, "outputStyle", "")):
        return
    for folder in reversed(loader.chain):
        for source in map(loader.read, loader.files_in(join(folder, ".claude/output-styles"), ".md")):
            front = read_frontmatter(source.text, DIALECT)
            if chosen == (front.text("name") or posixpath.basename(source.path)[:-3]):
                piece = source.piece(
                    "instructions",
                    source.text[front.end :].removeprefix("\ufeff").strip(),
                    line=source.text.count("\n", 0, front.end) + 1,
                    component="system_prompt",
                    prefix=f"# Output Style: {chosen}\n",
                    suffix=f"\n\n{chosen} output style is active. "
                    "Remember to follow the specific guidelines for this style.\n\n",
                )
                loader.pieces.append(piece)
                return


def _is_well_typed(loader: Loader, file: Settings) -> bool:
    faults = []
    for key, (wanted, types) in _TYPES.items():
        parent, _, name = key.rpartition(".")
        table = get(file.data, parent, dict[str, Any]()) if parent else file.data
        if name in table and type(table[name]) not in types:
            faults.append((name, wanted))
    overrides = get(file.data, "skillOverrides", dict[str, Any]())
    faults += [(name, f"one of {', '.join(_OVERRIDES)}") for name in overrides if overrides[name] not in _OVERRIDES]
    for name, wanted in faults[:1]:
        cause, remedy = f"{name} is not {wanted}, so Claude Code {_VOID}", f"correct or remove {name}"
        loader.trap("invalid-settings", file.source.real, file.line_of(f'"{name}"'), cause, remedy)
    return not faults
