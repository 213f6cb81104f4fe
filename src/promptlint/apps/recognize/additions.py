"""Adds to a request what its framework sends beside the prompt and the tools, and notes what cannot be counted."""

import json
import sys

from promptlint.apps import words
from promptlint.apps.evaluate.values import Record, Unknown, Value, as_string, elements, largest_option, origin
from promptlint.apps.found import Part
from promptlint.apps.recognize import prompts
from promptlint.apps.recognize.delegates import add_delegates
from promptlint.apps.recognize.drafts import Draft
from promptlint.apps.recognize.outputs import add_output
from promptlint.apps.recognize.schemas import dialects
from promptlint.apps.recognize.tool_lists import add_tools
from promptlint.tokens.models import find_model

# An agent whose class is built on one of these is the app's own.
_GENERAL_LIBRARIES = {"", "pydantic", "typing_extensions", *sys.stdlib_module_names}
_FREE_CHOICES = ("", "auto", "none")


def add_all(draft: Draft) -> None:
    framework = draft.framework
    for argument in framework.toolsets:
        add_tools(draft, draft.get(argument))
    _keep_active_tools(draft)
    _describe_tools_in_prompt(draft)
    if words.is_agent(draft.call.callee) or draft.call.callee in framework.agents:
        _add_agents_own(draft)
    for argument, delegates in framework.delegates.items():
        add_delegates(draft, argument, delegates)
    add_output(draft)
    draft.forces_tool |= _forces_tool(draft.get("tool_choice"))
    draft.uncounted += (f"what `{name}` adds" for name in framework.unresolved if draft.is_set(name))
    if draft.call.open:
        draft.uncounted.append("arguments that are known only at run time")


def _add_agents_own(draft: Draft) -> None:
    framework = draft.framework
    library = origin(draft.call).partition(".")[0]
    if not framework.is_recorded and library not in _GENERAL_LIBRARIES:
        draft.uncounted.append(f"what {library} adds")
    if draft.is_set(*framework.replaces_prompt):
        return
    draft.add(framework.always)
    for start, adds in framework.for_models.items():
        if find_model(draft.sender.model).name.startswith(start):
            draft.add(adds)
    _add_other_prompts(draft)
    for argument, adds in framework.switches.items():
        if draft.is_set(argument):
            draft.add(adds)
    for argument in framework.plugins:
        for plugin in elements(draft.get(argument)) or ([Unknown(argument)] if draft.is_set(argument) else []):
            _add_plugin(draft, largest_option(plugin), argument)


def _add_other_prompts(draft: Draft) -> None:
    for argument, wraps in draft.framework.prompts.items():
        if not draft.is_set(argument):
            continue
        value = draft.get(argument)
        draft.add_tokens(wraps.around)
        for _ in elements(value):
            draft.add_tokens(wraps.each_item)
        if words.key(argument) in words.AMBIGUOUS_KEYS:
            continue  # its text has been added
        if found := prompts.texts(value):
            draft.add_text(found[0])
        else:
            draft.uncounted.append(f"`{argument}`")


def _add_plugin(draft: Draft, plugin: Value, argument: str) -> None:
    name = plugin.callee if isinstance(plugin, Record) else ""
    adds = draft.framework.library.get(name[:1].upper() + name[1:])  # in JavaScript, a function makes it
    is_changed = isinstance(plugin, Record) and plugin.has("system_prompt", "tool_description")
    if adds is None or is_changed:
        draft.uncounted.append(f"what {name or f'`{argument}`'} adds")
    else:
        draft.add(adds)


def _keep_active_tools(draft: Draft) -> None:
    names = [as_string(name) for name in elements(draft.get("activeTools", "experimental_activeTools"))]
    if names and all(names):
        draft.withheld += (part.key for part in draft.parts if part.schema is not None and part.name not in names)
        draft.parts = [part for part in draft.parts if part.schema is None or part.name in names]


def _describe_tools_in_prompt(draft: Draft) -> None:
    how = draft.framework.tools.in_prompt
    tools = [part for part in draft.parts if part.schema is not None]
    if how == "code":
        draft.parts = [part for part in draft.parts if part.schema is None]
    if how:
        describe = _write_as_code if how == "code" else _write_as_entry
        draft.parts += (part._replace(body=describe(part), schema=None) for part in tools)


def _write_as_entry(tool: Part) -> str:
    inputs = json.dumps(dialects.properties_of(dict(tool.schema or {})), ensure_ascii=False)
    return f"- {tool.name}: {tool.body}\n    Takes inputs: {inputs}\n    Returns an output of type: string\n"


def _write_as_code(tool: Part) -> str:
    inputs = dialects.properties_of(dict(tool.schema or {}))
    signature = ", ".join(f"{name}: {schema.get('type', 'any')}" for name, schema in inputs.items())
    entries = "".join(f"        {name}: {schema.get('description', '')}\n" for name, schema in inputs.items())
    return f'def {tool.name}({signature}) -> string:\n    """{tool.body}\n\n    Args:\n{entries}    """\n\n'


def _forces_tool(choice: Value) -> bool:
    """Whether the model must call a tool, which makes Anthropic's preamble longer."""
    chosen = largest_option(choice)
    return as_string(chosen.get("type") if isinstance(chosen, Record) else chosen) not in _FREE_CHOICES
