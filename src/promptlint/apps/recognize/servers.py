"""Finds what is added to an MCP server or an agent after it is made: tools, a list of them, or another server."""

from collections.abc import Iterator

from promptlint.apps import words
from promptlint.apps.evaluate.values import Function, Record, Unknown, Value, as_string, largest_option, options
from promptlint.apps.found import RUN_TIME_TOOLS, Group, Part
from promptlint.apps.languages import has_runtime_types
from promptlint.apps.recognize import frameworks, tools
from promptlint.apps.recognize.drafts import Draft
from promptlint.apps.recognize.frameworks.senders import Sender
from promptlint.apps.recognize.tool_lists import add_tools

_REGISTERS = ("tool", "toolplain", "registertool", "registertooltask", "addtool", "addfunction")
MOUNTS = ("mount", "import_server")
_EXTENDS = ("add_provider", "add_transform")


def find_owner(tool: Value) -> Value:
    """The `server` of `@server.tool` or `server.registerTool(...)`. None for a tool that is not being registered."""
    call = tools.tool_decorator(tool) if isinstance(tool, Function) else tool
    if not isinstance(call, Record):
        return None
    if maker := tools.applied_decorator(call):
        call = maker
    elif call is tool and not call.arguments and not call.has(*words.FUNCTION_FIELDS, *words.SCHEMA_FIELDS):
        return None  # it only makes a decorator
    if words.key(call.callee) not in _REGISTERS:
        return None
    return next(filter(is_traced, options(call.receiver())), largest_option(call.receiver()))


def is_traced(owner: Value) -> bool:
    return isinstance(owner, Record) and owner.callee[:1].isupper()


def register(tool: Value, owner: Value, sender: Sender, path: str) -> Iterator[Group]:
    """A tool on its agent or server. One that cannot be resolved leaves a note there."""
    if isinstance(owner, Record) and is_traced(owner):
        draft = Draft(owner, sender)
        found = tools.defined_tool(tool, sender=draft.sender)
        yield _with_tool(draft.finish(owner.place.name), found)
        return
    # The server is found later, among all files, and then decides which of these holds.
    possible = frameworks.PYTHON_SERVERS if has_runtime_types(path) else frameworks.JAVASCRIPT_SERVERS
    imported = sender.imported_framework(path)
    for framework in [imported] if imported in frameworks.PYTHON_SERVERS and imported is not possible[0] else possible:
        found = tools.defined_tool(tool, sender=sender._replace(framework=framework))
        yield _with_tool(Group("served", "", path, "tools", [], framework=framework.name), found)


def extend(call: Record, sender: Sender) -> Iterator[Group]:
    """What a method of a server adds to it, other than one tool."""
    is_listing = call.callee == "setRequestHandler" and _asks_for_tools(call.argument(0))
    if not (is_listing or call.callee in (*MOUNTS, *_EXTENDS)):
        return
    if is_listing:
        yield from list_tools(call.receiver(), call.argument(1), sender)
    elif isinstance(server := largest_option(call.receiver()), Record) and words.is_server(server.callee):
        draft = Draft(server, sender)
        _mount(draft, call)
        yield draft.finish(server.place.name)


def list_tools(server: Value, handler: Value, sender: Sender) -> Iterator[Group]:
    """The tools that the handler of `tools/list` returns."""
    server, handler = largest_option(server), largest_option(handler)
    if isinstance(server, Record) and words.is_server(server.callee) and isinstance(handler, Function):
        draft = Draft(server, sender)
        add_tools(draft, handler.call((), {}))
        if not (draft.parts or draft.uncounted):  # a registry, which starts empty
            draft.uncounted.append(RUN_TIME_TOOLS)
        yield draft.finish(server.place.name)


def _with_tool(group: Group, tool: Part | None) -> Group:
    return group._replace(parts=[tool]) if tool else group._replace(uncounted=[RUN_TIME_TOOLS])


def _asks_for_tools(method: Value) -> bool:
    return as_string(method) == "tools/list" or (isinstance(method, Unknown) and method.name.startswith("ListTools"))


def _mount(draft: Draft, call: Record) -> None:
    given = [largest_option(lazy()) for lazy in (*call.arguments, *call.fields.values())]
    inner = next((value for value in given if isinstance(value, Record) and words.is_server(value.callee)), None)
    if inner is None or call.callee not in MOUNTS:
        draft.uncounted.append(f"the tools that `{call.callee}` adds")
        return
    prefix = next(filter(None, map(as_string, given)), "")
    draft.includes.append((inner.place.key, f"{prefix}_" if prefix else ""))
