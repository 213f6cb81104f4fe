"""OpenCode's schema of an agent. One wrong value stops it from starting."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from promptlint.agents.shared.fields import COUNT, FLAG, MAPPING, NUMBER, TEXT, FieldType, find_wrong_keys, one_of
from promptlint.agents.shared.loader import Loader, Source
from promptlint.model.issues import IssueKind, WrongSetting

_FILLED_IN = r"\{(?:env|file):|'<<':"  # a variable or a YAML merge, which OpenCode resolves first
_ACTIONS = ("allow", "ask", "deny")
_WITHOUT_PATTERNS = ("doom_loop", "question", "todowrite", "webfetch", "websearch")  # these take only an action
_THEME_COLORS = ("primary", "secondary", "accent", "success", "warning", "error", "info")


def _is_color(value: Any) -> bool:
    return isinstance(value, str) and (value in _THEME_COLORS or re.fullmatch(r"#[0-9a-fA-F]{6}", value) is not None)


def _are_tools(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(is_on, bool) for is_on in value.values())


def _is_permission(value: Any) -> bool:
    return value in _ACTIONS or (isinstance(value, dict) and all(_is_rule(*entry) for entry in value.items()))


def _is_rule(tool: str, rule: Any) -> bool:
    if isinstance(rule, dict) and tool not in _WITHOUT_PATTERNS:
        return all(action in _ACTIONS for action in rule.values())
    return rule in _ACTIONS


_FIELDS = {
    "description": TEXT,
    "mode": one_of("subagent", "primary", "all"),
    "model": TEXT,
    "variant": TEXT,
    "temperature": NUMBER,
    "top_p": NUMBER,
    "steps": COUNT,
    "maxSteps": COUNT,
    "disable": FLAG,
    "hidden": FLAG,
    "options": MAPPING,
    "color": FieldType('a hex colour in quotes, such as "#22AA55", or a theme colour such as accent', _is_color),
    "tools": FieldType("a mapping from tools to true or false, such as {write: false}", _are_tools),
    "permission": FieldType("allow, ask or deny, or a mapping from tools to those", _is_permission),
}


def check_agent(loader: Loader, source: Source, name: str, data: Any, line_of: Callable[[str], int]) -> bool:
    """Note the fields of an agent that stop OpenCode, and return whether there are none."""
    wrong = find_wrong_keys(data, _FIELDS) if isinstance(data, Mapping) else []
    wrong = [key for key in wrong if not re.search(_FILLED_IN, str(data[key]))]
    for key in wrong:
        details = WrongSetting(key, _FIELDS[key].wanted, "refuses to start")
        loader.note(IssueKind.INVALID_SETTINGS, source.real, line_of(key), details, subject=f"{name} {key}")
    return not wrong
