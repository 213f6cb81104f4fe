"""Recognises a call, an agent or a mapping that puts a system prompt, tools and a model together."""

from collections.abc import Iterator

from promptlint.apps import words
from promptlint.apps.evaluate.values import Lazy, Record, Value, as_string, as_text, elements, largest_option, options
from promptlint.apps.found import Group, Part
from promptlint.apps.recognize import prompts, tools
from promptlint.apps.text import Text, separated, unplaced

_MAX_MODEL_DEPTH = 4


def request(record: Record, label: str, *, expected: bool = False) -> Iterator[Group]:
    """The request, if it is one, and its other possible prompts. In a file of prompts, one is `expected`."""
    fields = _fields(record)
    has_prompt = any(key in fields for key in (*words.SYSTEM_KEYS, *words.AMBIGUOUS_KEYS, *words.MESSAGE_KEYS))
    has_tools = any(key in fields for key in words.TOOL_KEYS) or words.key(record.callee) == "bindtools"
    is_agent, is_server = words.is_agent(record.callee), words.is_server(record.callee)
    if not (has_prompt or has_tools or is_agent or is_server):
        return
    is_llm = (
        words.calls_model(record.callee) or is_server or ("model" in fields and (has_tools or "messages" in fields))
    )
    parts: list[Part] = []
    for value, is_sure in _system_values(record, fields):
        found = prompts.texts(value)
        is_llm = is_llm or bool(found and (find_request_model(record) or any(_tools(record, fields))))
        found = [text for text in found if _is_prompt(text, is_llm, is_sure or expected)]
        sent = 0 if record.callee == "partial" else 1  # which only fills in a part of something else
        parts += (part for text in found[:sent] for part in prompts.parts_of(text))
        for other in found[sent:]:
            if words.is_prose(other.value, 5):
                yield from prompts.alone(other)
    sends_tools = parts or words.calls_model(record.callee) or is_server or (has_tools and find_request_model(record))
    listed = list(_tools(record, fields)) if sends_tools else []
    parts += filter(None, listed)
    if parts or (is_server and record.callee != "Server"):
        limit = largest_option(_first(fields, words.OUTPUT_KEYS))
        yield owned_by(record, label, parts)._replace(
            max_output_tokens=limit if isinstance(limit, int) else None,
            uncounted=["tools that are known only at run time"] if None in listed else [],
        )


def owned_by(owner: Record, label: str, parts: list[Part]) -> Group:
    """Parts of a request, an agent or a server."""
    is_server = words.is_server(owner.callee)
    if is_server or words.is_agent(owner.callee):
        first = largest_option(owner.argument(0))
        given = first.get("name") if isinstance(first, Record) else first if is_server else None
        names = (as_text(owner.get("name")), as_text(given))
        label = next(
            (name.value for name in names if 0 < name.size < 60 and not name.partial), owner.place.name or label
        )
    return Group(
        "server" if is_server else "request", owner.place.key, owner.place.path, label, parts, find_request_model(owner)
    )


def find_request_model(record: Record, depth: int = 0) -> str:
    """The model's name, through the clients and settings that wrap it."""
    takes_model = depth or words.is_agent(record.callee)
    given = [_first(_fields(record), words.MODEL_KEYS), record.argument(0) if takes_model else None]
    given += [record.receiver()] if words.key(record.callee) == "bindtools" else []
    for value in (option for each in given for option in elements(each) or options(each)):
        if isinstance(value, Text) and not value.partial and words.is_model(value.value) and value.size < 200:
            return value.value.strip()
        if isinstance(value, Record) and depth < _MAX_MODEL_DEPTH and (name := find_request_model(value, depth + 1)):
            return name
    return ""


def _fields(record: Record) -> dict[str, Lazy]:
    fields = {words.key(name): field for name, field in record.fields.items()}
    if "model" in fields and isinstance(settings := largest_option(_first(fields, words.SETTINGS_KEYS)), Record):
        return {words.key(name): field for name, field in settings.fields.items()} | fields
    return fields


def _first(fields: dict[str, Lazy], keys: tuple[str, ...]) -> Value:
    return next((fields[key]() for key in keys if key in fields), None)


def _system_values(record: Record, fields: dict[str, Lazy]) -> Iterator[tuple[Value, bool]]:
    """Each value that is sent as a system prompt, and whether its key alone says so."""
    for key, field in fields.items():
        if key == "backstory":
            if "goal" in fields or words.is_agent(record.callee):
                yield _crew_member(record), True
        elif key in words.SYSTEM_KEYS or key in words.AMBIGUOUS_KEYS:
            yield field(), _is_sure(key, field())
        elif key == "prompt" and words.is_agent(record.callee) and ("tools" in fields or _is_given_a_list(record)):
            yield field(), True
        elif key == "description" and record.callee == "Agent" and words.has_persona(as_text(field()).value):
            yield field(), True  # Agno's system prompt opens with it
        elif key in words.MESSAGE_KEYS:
            contents = map(prompts.system_content, elements(field()))
            yield from ((content, True) for content in contents if content is not None)


def _is_sure(key: str, value: Value) -> bool:
    return words.is_long_prose(as_string(value)) if words.is_system_key(key) else key in words.SYSTEM_KEYS


def _is_given_a_list(call: Record) -> bool:
    return bool(call.arguments[1:] or elements(call.argument(0)))


def _crew_member(record: Record) -> Text:
    """CrewAI makes one system prompt of three settings."""
    given = [as_text(record.get(name)) for name in ("role", "backstory", "goal") if name in record.fields]
    return separated(given, unplaced("\n")).moved(record.place._replace(name="backstory"))


def _is_prompt(text: Text, is_llm: bool, is_sure: bool) -> bool:
    if is_llm:
        return words.is_prose(text.value, 2)
    is_label = text.size < 120 and "prompt" in text.value.lower()  # of a form field: "Edit the system prompt"
    return words.has_persona(text.value) or (is_sure and not is_label and words.is_statement(text.value))


def _tools(record: Record, fields: dict[str, Lazy]) -> Iterator[Part | None]:
    if any(key in fields for key in words.TOOL_KEYS):
        yield from tools.listed_tools(_first(fields, words.TOOL_KEYS))
    elif words.key(record.callee) == "bindtools":
        yield from tools.listed_tools(record.argument(0))
    elif words.is_agent(record.callee) and "plugins" in fields:
        yield from tools.listed_tools(fields["plugins"]())
    elif words.is_agent(record.callee) and elements(record.argument(1)):
        yield from tools.listed_tools(record.argument(1))
