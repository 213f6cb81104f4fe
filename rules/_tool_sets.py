"""Finds the sets in which an app's tools could be offered, and notices an app that offers sets already."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from promptlint.apps import words
from promptlint.errors import PromptlintError
from promptlint.model import Context, Piece
from promptlint.tree import Tree, folders_down_to, join

MAX_NAMED = 3
SMALLEST_SET = 3  # tools
MIN_TOOLS_FOR_WORDS = 30  # among fewer, names share a word by chance

# An option, a variable or a setting by which users choose tools: --toolsets, ENABLED_TOOLS, toolGroups.
_CHOOSES_TOOLS = (
    r"toolsets|[-_]toolset\b|tool[-_]?(?:include|exclude|group|profile|preset|filter)"
    r"|--tools\b|[?&`]tools=\w|[-_]allowed[-_]tools|(?:restrict|filter|limit|select)\w*.{0,30}tool categories"
    r"""|(?:en|dis)abled?[-_]?(?:tools|apps|domains|modules|categories)(?!": \[\])"""
)
# Words of tools' names that do not say what a tool is about.
_ACTIONS = (
    *("add", "all", "and", "bulk", "by", "create", "delete", "edit", "fetch", "find", "for", "from", "get", "list"),
    *("manage", "read", "remove", "run", "search", "set", "to", "update", "with", "write"),
)


def is_folder_of_tools(context: Context) -> bool:
    """Whether its tools only share a folder, and nothing was seen to send them."""
    return context.kind == "app" and context.name.partition("#")[0].endswith("/")


def offers_sets(tree: Tree, context: Context) -> bool:
    """Whether the file that makes a server, or a README above it, names a way to choose among its tools."""
    path = context.name.partition(":")[0]
    readmes = (join(folder, "README.md") for folder in folders_down_to(posixpath.dirname(path)))
    for each in filter(tree.is_file, (path, *readmes)):
        with suppress(PromptlintError):
            if re.search(_CHOOSES_TOOLS, tree.excerpt(each)[0].lower()):
                return True
    return False


def name_sets(tools: Sequence[Piece]) -> str:
    """The costliest groups of tools that share a file, or else a folder, or else a word. Empty if there are none."""
    ways: Sequence[tuple[str, Callable[[Piece], Iterable[str]]]] = (
        ("in {}", lambda tool: [tool.path]),
        ("in {}", lambda tool: [posixpath.dirname(tool.path)]),
        ('with "{}" in their names', _list_subjects if len(tools) >= MIN_TOOLS_FOR_WORDS else lambda _: ()),
    )
    for label, keys_of in ways:
        sets = _pick_sets(tools, keys_of)
        if len(sets) > 1:
            return ", ".join(
                f"the {len(group)} {label.format(key)} ({_cost(group):,} tokens)" for key, group in sets.items()
            )
    return ""


def _pick_sets(tools: Sequence[Piece], keys_of: Callable[[Piece], Iterable[str]]) -> dict[str, list[Piece]]:
    """No two share a tool, and none has nearly all."""
    groups: dict[str, list[Piece]] = {}
    for tool in tools:
        for key in filter(None, keys_of(tool)):
            groups.setdefault(key, []).append(tool)
    picked: dict[str, list[Piece]] = {}
    taken: set[str] = set()
    for key, group in sorted(groups.items(), key=lambda item: (-_cost(item[1]), item[0])):
        names = {tool.name for tool in group}
        if SMALLEST_SET <= len(group) <= len(tools) - SMALLEST_SET and taken.isdisjoint(names):
            picked[key] = group
            taken |= names
        if len(picked) == MAX_NAMED:
            break
    return picked


def _list_subjects(tool: Piece) -> set[str]:
    return {re.sub("s$", "", re.sub("ies$", "y", word)) for word in words.split(tool.name) if word not in _ACTIONS}


def _cost(tools: Iterable[Piece]) -> int:
    return sum(tool.body_tokens for tool in tools)
