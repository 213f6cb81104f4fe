"""Puts what the files hold together into contexts, each with a name that stays the same when lines move."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from promptlint.apps.found import RUN_TIME_TOOLS, Group, Part
from promptlint.apps.languages import LANGUAGES, SOURCE_SUFFIXES, language_of
from promptlint.apps.languages.base import Language, shared_folders
from promptlint.apps.merging import distinct, merged, with_included, written_parts
from promptlint.model import Context
from promptlint.tree import Tree, folders_down_to, join

_MANIFESTS = [name for language in LANGUAGES for name in language.manifests]
_OWNERS = ("request", "server", "class")
_MAX_NAMED_TOOLS = 5
_IN_TOOLS = r"/tools(?:\.\w+|(?:/[^/]+){1,2})$"


def contexts(tree: Tree, configured: Sequence[Group], found: Sequence[Group]) -> list[Context]:
    servers: dict[object, list[Group]] = {}  # by file, and by package
    for server in merged(group for group in found if group.kind == "server"):
        servers.setdefault(server.path, []).append(server)
        servers.setdefault(_package(tree, server.path), []).append(server)
    placed = [_placed(tree, group, servers) for group in _choose_readings(tree, found, servers)]
    owned = with_included(merged(group for group in placed if group.kind in _OWNERS))
    lacking = {group.key for group in owned if RUN_TIME_TOOLS in group.uncounted}
    loose = [group for group in placed if group.kind not in _OWNERS]
    claimed = {part.key for group in configured for part in group.parts}
    used = claimed | {key for group in owned for key in (*group.withheld, *(part.key for part in group.parts))}
    owned = distinct([group for group in owned if any(part.key not in claimed for part in written_parts(group))])
    tools = (group for group in loose if group.kind != "prompt")
    unused = [group._replace(parts=[part for part in group.parts if part.key not in used]) for group in tools]
    served = {group.key for group in owned if any(part.schema is not None for part in group.parts)}
    adopted = [_adopted(tree, group, servers, served, lacking) for group in unused if group.parts]
    groups = [*merged([*owned, *adopted]), *_unused_prompts(loose, used)]
    return list(_named([*configured, *sorted(groups, key=lambda group: group.path)]))


def _choose_readings(tree: Tree, found: Sequence[Group], servers: Mapping[object, Sequence[Group]]) -> list[Group]:
    """A tool whose server was not traced is read once for each framework. Keep its server's, or else the first."""
    readings: dict[str, dict[str, None]] = {}
    for group in found:
        if group.kind == "served":
            readings.setdefault(group.path, {})[group.framework] = None
    chosen = {}
    for path, frameworks in readings.items():
        near = servers.get(path) or servers.get(_package(tree, path))
        wanted = _nearest(near, path).framework if near else None
        chosen[path] = wanted if wanted in frameworks else next(iter(frameworks))
    return [group for group in found if group.kind != "served" or group.framework == chosen[group.path]]


def _placed(tree: Tree, group: Group, servers: Mapping[object, Sequence[Group]]) -> Group:
    """Tools whose request or server was not traced go with the nearest server, or with the tools beside them."""
    folder, beside = posixpath.dirname(group.path), servers.get(group.path, ())
    if group.kind == "served":
        package = _package(tree, group.path)
        if near := beside or servers.get(package, ()):
            return _nearest(near, group.path)._replace(parts=group.parts, uncounted=group.uncounted)
        folder = package[0] or folder
    elif group.kind != "tools" or not group.label:
        return group
    elif len(beside) == 1 and not _lists_all_tools(beside[0]):
        return beside[0]._replace(parts=group.parts)
    elif not re.search(r"(?i)tools?$|/tools/[^/]*$", folder) and not re.search(r"(?i)[-_.]tools?\.\w+$", group.path):
        return group
    return group._replace(key=f"{folder or '.'}/", path=f"{folder or '.'}/", label="")


def _adopted(
    tree: Tree, group: Group, servers: Mapping[object, Sequence[Group]], served: set[str], lacking: set[str]
) -> Group:
    """Tools that nothing was seen to use go to a server whose registering of them could not be followed.

    That is the only server of a package, if it is `lacking` tools. Where none is seen to have `served` any, it is
    the nearest, for the tools in the package's `tools` folders.
    """
    path = group.parts[0].path
    package = _package(tree, path)
    near, below = servers.get(package, ()), f"/{path.removeprefix(package[0])}"
    if not near or not path.endswith(SOURCE_SUFFIXES) or re.search("agent.*/", below):
        return group
    is_lacked = len(near) == 1 and near[0].key in lacking and not re.search("(?:example|script|eval)s?/", below)
    if is_lacked or (re.search(_IN_TOOLS, below) and not any(server.key in served for server in near)):
        server = _nearest(near, path)
        return server._replace(parts=group.parts, uncounted=[*server.uncounted, *group.uncounted])
    return group


def _lists_all_tools(server: Group) -> bool:
    return RUN_TIME_TOOLS not in server.uncounted and any(part.schema is not None for part in server.parts)


def _nearest(servers: Sequence[Group], path: str) -> Group:
    return max(servers, key=lambda server: shared_folders(server.path, path))


def _package(tree: Tree, path: str) -> tuple[str, Language | None]:
    folders = reversed(folders_down_to(posixpath.dirname(path)))
    found = (folder for folder in folders if any(join(folder, name) in tree.files for name in _MANIFESTS))
    return next(found, ""), language_of(path)


def _unused_prompts(groups: Sequence[Group], used: set[str]) -> list[Group]:
    """The prompts that no request and no larger prompt includes, in their order."""
    prompts = [group for group in groups if group.kind == "prompt"]
    kept: dict[tuple[str, str], int] = {}  # of the variants that are built around one text under one name, the largest
    for at in sorted(range(len(prompts)), key=lambda at: -sum(len(part.body) for part in prompts[at].parts)):
        if not used.issuperset(keys := [part.key for part in prompts[at].parts]):
            used.update(keys)
            kept.setdefault((prompts[at].label, max(prompts[at].parts, key=lambda part: len(part.body)).key), at)
    return [prompts[at] for at in sorted(kept.values())]


def _named(groups: Sequence[Group]) -> Iterator[Context]:
    seen: Counter[str] = Counter()
    for group in groups:
        name = ":".join(filter(None, (group.path, " ".join(group.label.split()))))
        for parts in _alternatives(group.parts):
            seen[name] += 1
            yield Context(
                name if seen[name] == 1 else f"{name}#{seen[name]}",
                "app",
                group.model,
                tuple(part.piece() for part in parts),
                uncounted=(*group.uncounted, *_name_partial_tools(parts)),
                max_output_tokens=group.max_output_tokens,
                incomplete=group.incomplete,
                provider=group.provider,
                chat_api=group.chat_api,
                forces_tool=group.forces_tool,
            )


def _name_partial_tools(parts: Sequence[Part]) -> list[str]:
    names = [part.name for part in parts if part.partial and part.schema is not None and not part.deferred]
    more = len(names) - _MAX_NAMED_TOOLS
    return [f"part of the tool {name}" for name in names[:_MAX_NAMED_TOOLS]] + (
        [f"part of {more:,} more tools"] if more > 0 else []
    )


def _alternatives(parts: Sequence[Part]) -> list[list[Part]]:
    """The prompt and the tools. No request has two tools of one name, so the smaller ones follow on their own."""
    prompts = {(part.key, part.body): part for part in parts if part.schema is None}
    tools: dict[str, list[Part]] = {}
    for part in parts:
        if part.schema is not None:
            tools.setdefault(part.name, []).append(part)
    ranks: list[list[Part]] = [list(prompts.values())]
    for namesakes in tools.values():
        namesakes.sort(key=lambda part: len(f"{part.body}{part.schema}"))
        by_place = {part.key: part for part in namesakes}  # the largest stays, here and below
        different = {(part.path, part.body): part for part in namesakes if by_place[part.key] is part}
        for rank, part in enumerate(reversed(different.values())):
            if rank == len(ranks):
                ranks.append([])
            ranks[rank].append(part)
    return ranks
