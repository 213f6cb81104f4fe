"""Finds the constants and functions that are prompts by their name or their opening, whoever uses them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from promptlint.apps import words
from promptlint.apps.evaluate.names import NO_ARGUMENTS
from promptlint.apps.evaluate.operations import default_of
from promptlint.apps.evaluate.resolver import Resolver
from promptlint.apps.evaluate.values import Function, Record, Value, options
from promptlint.apps.found import Group
from promptlint.apps.languages import forms
from promptlint.apps.languages.source import Source
from promptlint.apps.recognize import prompts
from promptlint.apps.screen import leads
from promptlint.apps.text import Text
from promptlint.apps.words import LONG


class Constants:
    def __init__(self, source: Source, resolver: Resolver) -> None:
        self._source = source
        self._resolver = resolver
        self._opened: set[int] = set()
        self._folded: set[int] = set()

    def in_prose(self) -> Iterator[Group]:
        """Each constant with a sentence in it, for a file that the user says holds prompts."""
        for bound in self._source.bound(self._source.root).values():
            if isinstance(bound[0].binding.value, Node):
                text = self._resolver.names.fold(self._source, bound, NO_ARGUMENTS)
                if isinstance(text, Text) and words.is_prose(text.value, 4):
                    yield from prompts.alone(text)

    def named(self, holder: Node) -> Iterator[Group]:
        """A constant or a function whose name says that it is a prompt, whether or not its use can be traced."""
        source = self._source
        name, node = source.language.held(holder)
        if not re.search(r"(?i)sys|prompt|instruction", name):
            return
        name = source.name(holder)
        hinted = any(
            word in ("system", "sys") or word.startswith(("prompt", "instruction")) for word in words.split(name)
        )
        is_entry = source.is_entry(holder)
        is_key = words.key(name) in (*words.SYSTEM_KEYS, *words.AMBIGUOUS_KEYS, "prompt")
        if not hinted or words.is_user_turn(name) or (is_entry and is_key):
            return
        if node is None or not leads.may_hold_text(self._code(node)):
            return
        values = [] if source.is_addition(holder) else [self._resolver.value(self._source, node)]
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
            return words.key(name) == "systemprompt" and name.isupper() and words.is_statement(text.value)
        parts = words.split(name)
        if words.has_persona(text.value):
            return True
        if words.names_system_prompt(name):
            return parts[-1].startswith(("prompt", "instruction", "template")) or text.size >= LONG
        says_so = name.isupper() and parts[-1].startswith("instruction") and self._source.is_about_llms
        says_so &= not re.search(r"INSTALL|SETUP|USAGE|HELP|MANUAL|AUTH|LOGIN|UPGRADE", name)  # for people
        says_so |= "system" in parts and ("prompt" in self._source.path.lower() or parts[-1] in ("message", "msg"))
        says_so |= words.is_system_key(name)
        says_so |= "agent" in parts and parts[-1].startswith(("instruction", "prompt")) and self._source.is_about_llms
        is_fixed = name.isupper() and not text.partial and not words.has_placeholder(text.value)
        says_so |= is_fixed and parts[-1] == "prompt" and text.size >= 2 * LONG and self._source.is_about_llms
        return says_so and words.is_long_prose(text.value)

    def by_opening(self, holder: Node) -> Iterator[Group]:
        """A long text that opens with "You are", whatever it is called."""
        name, node = self._source.name(holder), self._source.language.held(holder)[1]
        is_turn = self._source.is_entry(holder) and not re.search(r"(?i)role|persona|identity", name)
        if holder.id in self._opened or is_turn or words.is_user_turn(name):
            return
        self._opened.add(holder.id)
        value = self._resolver.value(self._source, node)
        for text in options(value.call((), {}) if isinstance(value, Function) else value):
            if (
                isinstance(text, Text)
                and text.size >= LONG
                and words.has_persona(text.value)
                and self._source.is_about_llms
            ):
                yield from prompts.alone(text)

    def _code(self, node: Node) -> bytes:
        """Of a function, only what it returns."""
        form = self._source.form(node)
        if not isinstance(form, forms.FunctionForm) or form.result:
            return node.text or b""
        return b"".join(found.statement.text or b"" for found in self._source.bound(node).get("return", ()))


def _may_be_text(value: Value) -> bool:
    return isinstance(value, Text) or (isinstance(value, Record) and "Template" in value.callee)
