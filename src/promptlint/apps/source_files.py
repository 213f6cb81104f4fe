"""Finds prompts and tools in source code, by looking at the syntax around each keyword."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from promptlint.apps import forms, hints, leads, prompts, requests, tools, words
from promptlint.apps.files import Files
from promptlint.apps.found import Group, Part
from promptlint.apps.limits import Skip
from promptlint.apps.names import NO_ARGUMENTS
from promptlint.apps.operations import default_of
from promptlint.apps.resolver import Resolver
from promptlint.apps.text import Text
from promptlint.apps.values import Class, Function, Record, Unknown, Value, options, settled

_NOTICE = 120  # characters, which a notice in a chat rarely reaches
_LONG = 200  # characters, from which a text with a vague name may be a prompt


class SourceFile:
    def __init__(self, files: Files, path: str) -> None:
        self._resolver = Resolver(files)
        self._source = self._resolver.names.source(path)
        self._lowered = self._source.data.lower()
        self._seen: set[int] = set()
        self._opened: set[int] = set()
        self._folded: set[int] = set()
        self._tools: list[Part] = []
        self._messages: dict[str, list[Text]] = {}  # system messages, by the function that they are in
        self._bound: list[Group] = []  # models that are given tools, and get their messages later

    def groups(self, *, holds_prompts: bool) -> Iterator[Group]:
        """In a file that is said to hold prompts, any constant in prose is one."""
        source, is_broken, too_deep = self._source, False, 0
        for offset in hints.offsets(self._lowered):
            if offset < too_deep:
                continue
            node = source.root.named_descendant_for_byte_range(offset, offset + 1) or source.root
            if node.type == "comment":
                continue
            above = source.ancestors(node)
            too_deep = above[-1].end_byte if above[-1] != node else too_deep
            is_broken |= source.root.has_error and any(up.is_error for up in above)
            for depth, up in enumerate(above):
                if up.id not in self._seen:
                    self._seen.add(up.id)
                    yield from self._examine(up, above[:depth])
            if self._lowered.startswith(b"you are", offset) and (holder := source.holder(node)):
                yield from self._unnamed_prompt(holder)
        for bound in source.bound(source.root).values() if holds_prompts else ():
            if isinstance(bound[0].binding.value, Node):
                text = self._resolver.names.fold(source, bound, NO_ARGUMENTS)
                yield from prompts.alone(text) if isinstance(text, Text) and words.is_prose(text.value, 4) else ()
        for group in self._bound:
            message = max(self._messages.get(group.label, ()), key=lambda text: text.size, default=Text())
            yield group._replace(parts=[*prompts.parts_of(message), *group.parts])
        # TypeScript's grammar lags behind the language, so there an error counts only where it hides something.
        if is_broken or (source.root.has_error and source.path.endswith(".py")):
            raise Skip("has syntax errors")

    def _examine(self, node: Node, above: list[Node]) -> Iterator[Group]:
        source, kind = self._source, node.type
        if kind == "decorated_definition":
            if any(map(_is_marker, forms.parts(node)[:-1])):
                yield from self._decorated(self._value(forms.parts(node)[-1]))
        elif kind in source.syntax.CLASSES:
            yield from self._tool(self._value(node)) if "tool" in self._heading(node) else ()
        elif kind in source.syntax.HOLDERS:
            yield from self._named_prompt(node)
        elif kind in source.syntax.CONTAINERS and above[-1].type != "decorator":
            form = source.form(node)
            value = self._resolver.record(source, node, form) if isinstance(form, forms.Call) else self._value(node)
            if isinstance(form, forms.Call) and isinstance(value, Record):
                yield from self._tool(value)
                if not self._is_argument(node, above):
                    yield from self._request(value, node)
            for text in prompts.texts(prompts.system_content(value)):
                if self._is_for_a_model(text, above[-1]):
                    self._messages.setdefault(source.label(node), []).append(text)
                    yield from prompts.alone(text)

    def _request(self, call: Record, node: Node) -> Iterator[Group]:
        for found in requests.request(call, ""):
            group = found if found.label or found.kind == "prompt" else found._replace(label=self._source.label(node))
            if words.key(call.callee) == "bindtools":
                self._bound.append(group)
            else:
                yield group

    def _is_for_a_model(self, message: Text, around: Node) -> bool:
        """Chat interfaces call their own notices system messages too."""
        if words.has_persona(message.value) or (message.size >= _NOTICE and words.is_prose(message.value, 10)):
            return True
        code = self._lowered[max(around.start_byte - 20, 0) : min(around.end_byte, around.start_byte + 5000)]
        is_conversation = re.search(rb"[\"']user[\"']|human|user_?message|messages(?:\.append|\.insert| =)", code)
        is_constructed = self._source.path.endswith(".py") and re.search(rb"\b(?:chat|system)_?message\w*\(", code)
        if is_constructed and self._is_about_llms and words.is_prose(message.value, 6):
            return True
        return is_conversation is not None and words.is_prose(message.value, 3)

    def _decorated(self, function: Value) -> Iterator[Group]:
        yield from self._tool(function)
        for decorator in function.decorators if isinstance(function, Function) else ():
            if decorator.callee in ("system_prompt", "instructions") and (found := prompts.texts(function)):
                if isinstance(owner := settled(decorator.receiver()), Record):
                    yield requests.owned_by(owner, "", prompts.parts_of(found[0]))
                yield from (group for text in found for group in prompts.alone(text))

    def _tool(self, value: Value) -> Iterator[Group]:
        found = tools.defined_tool(value)
        if found is None or self._is_inside_last_tool(found, value):
            return
        if isinstance(value, Record) and not self._is_models_tool(value, found):
            return
        self._tools.append(found)
        call = tools.tool_decorator(value) if isinstance(value, Function) else value
        call = isinstance(call, Record) and (tools.applied_decorator(call) or call)
        adds = isinstance(call, Record) and words.key(call.callee) in ("tool", "toolplain", "registertool", "addtool")
        owner = settled(call.receiver()) if adds and isinstance(call, Record) else None
        path = self._source.path
        if isinstance(owner, Record) and owner.callee[:1].isupper():
            yield requests.owned_by(owner, owner.place.name, [found])
        elif isinstance(owner, Unknown | Record) and self._registers_on_server:
            yield Group("served", "", path, "tools", [found])
        else:
            yield Group("tools", path, path, "tools", [found])

    def _is_models_tool(self, call: Record, found: Part) -> bool:
        """The tools of editors and plots have descriptions too, but take no input and run no function."""
        if found.schema and found.schema.get("properties"):
            return True
        is_typical = call.has(*words.SCHEMA_FIELDS, *words.FUNCTION_FIELDS) or words.makes_tool(call.callee)
        is_typical = is_typical or tools.applied_decorator(call) is not None
        return bool(found.body) and (is_typical or self._is_about_llms)

    def _is_inside_last_tool(self, found: Part, value: Value) -> bool:
        """The settings of a call, and the inner half of OpenAI's format, look like tools too."""
        return not isinstance(value, Function | Class) and any(
            last.path == found.path and last.line <= found.line <= last.end_line and last.body == found.body
            and last.name == found.name
            for last in self._tools[-1:]
        )  # fmt: skip

    @cached_property
    def _registers_on_server(self) -> bool:
        return re.search(rb"(?:server|mcp)\.(?:register|add)?_?tool\b", self._lowered) is not None

    def _named_prompt(self, holder: Node) -> Iterator[Group]:
        """A constant or a function whose name says that it is a prompt, whether or not its use can be traced."""
        source = self._source
        name, node = source.syntax.held(holder)
        if not re.search(r"(?i)sys|prompt|instruction", name):
            return
        name = source.name(holder)
        hinted = any(
            word in ("system", "sys") or word.startswith(("prompt", "instruction")) for word in words.split(name)
        )
        is_entry = holder.type in ("pair", "keyword_argument")
        is_key = words.key(name) in (*words.SYSTEM_KEYS, *words.AMBIGUOUS_KEYS, "prompt")
        if not hinted or words.is_user_turn(name) or (is_entry and is_key):
            return
        if node is None or not leads.may_hold_text(self._code(node)):
            return
        values = [] if holder.type.startswith("augmented") else [self._value(node)]
        later = source.bound(source.scopes(holder)[0]).get(name, ())
        if len(later) > 1 and not is_entry and id(later) not in self._folded:
            self._folded.add(id(later))
            values.insert(0, self._resolver.names.fold(source, later, NO_ARGUMENTS))
        for value in values:
            given = value.call((), {}) if isinstance(value, Function) else default_of(value)
            for text in (text for option in options(given) if _may_be_text(option) for text in prompts.texts(option)):
                if self._is_prompt(name, text):
                    yield from prompts.alone(text)

    def _is_prompt(self, name: str, text: Text) -> bool:
        if not words.is_prose(text.value, 4):
            return False
        parts = words.split(name)
        if words.has_persona(text.value):
            return True
        if words.names_system_prompt(name):
            return parts[-1].startswith(("prompt", "instruction", "template")) or text.size >= _LONG
        says_so = name.isupper() and parts[-1].startswith("instruction") and self._is_about_llms
        says_so &= not re.search(r"INSTALL|SETUP|USAGE|HELP|MANUAL|AUTH|LOGIN|UPGRADE", name)  # for people
        says_so |= "system" in parts and ("prompt" in self._source.path.lower() or parts[-1] in ("message", "msg"))
        says_so |= "agent" in parts and parts[-1].startswith(("instruction", "prompt")) and self._is_about_llms
        # A user's turn has room for the user's input.
        is_fixed = name.isupper() and not text.partial and not re.search(r"\{[\w {]|%s|\$\w", text.value)
        says_so |= is_fixed and parts[-1] == "prompt" and text.size >= 2 * _LONG and self._is_about_llms
        return says_so and text.size >= _LONG and words.is_prose(text.value, 25)

    def _unnamed_prompt(self, holder: Node) -> Iterator[Group]:
        """A long text that opens with "You are", whatever it is called."""
        name, node = self._source.name(holder), self._source.syntax.held(holder)[1]
        is_turn = holder.type in ("pair", "keyword_argument") and not re.search(r"(?i)role|persona|identity", name)
        if holder.id in self._opened or is_turn or words.is_user_turn(name):
            return
        self._opened.add(holder.id)
        value = self._value(node)
        for text in options(value.call((), {}) if isinstance(value, Function) else value):
            if isinstance(text, Text) and text.size >= _LONG and words.has_persona(text.value) and self._is_about_llms:
                yield from prompts.alone(text)

    @cached_property
    def _is_about_llms(self) -> bool:
        in_path = re.search(r"(?i)prompt|agent|llm|assistant|\bai\b|mcp", self._source.path)
        return bool(in_path) or words.mentions_llm(self._lowered)

    def _is_argument(self, node: Node, above: list[Node]) -> bool:
        """Whether an object's entries count as the named arguments of a call, which has been examined."""
        if node.type != "object" or above[-1].type != "arguments":
            return False
        return [given for given in forms.parts(above[-1]) if given.type == "object"][-1] == node

    def _code(self, node: Node) -> bytes:
        """Of a function, only what it returns."""
        form = self._source.form(node)
        if not isinstance(form, forms.FunctionForm) or form.result:
            return node.text or b""
        return b"".join(found.statement.text or b"" for found in self._source.bound(node).get("return", ()))

    def _heading(self, definition: Node) -> str:
        body = definition.child_by_field_name("body") or definition
        return self._lowered[definition.start_byte : body.start_byte].decode(errors="replace")

    def _value(self, node: Node | None) -> Value:
        return self._resolver.value(self._source, node)


def _is_marker(decorator: Node) -> bool:
    return bool(re.match(r"@[\w.]*(?:tool|function|llm|action|system_prompt|instructions)", forms.source(decorator)))


def _may_be_text(value: Value) -> bool:
    return isinstance(value, Text) or (isinstance(value, Record) and "Template" in value.callee)
