"""A parsed source file: where its nodes are, and which statements bind which names."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from promptlint.apps.evaluate.limits import MAX_NESTING
from promptlint.apps.evaluate.text import Place
from promptlint.apps.languages import javascript as script_syntax
from promptlint.apps.languages import python as python_syntax
from promptlint.apps.languages.base import Binding, Form, Syntax, line_of, parts
from promptlint.apps.recognize import words


class Bound(NamedTuple):
    binding: Binding
    statement: Node
    block: Node  # the innermost around the statement
    otherwise: bool  # it is in an else or except branch


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.syntax: Syntax = python_syntax if path.endswith(".py") else script_syntax
        self.root = _parser(self.syntax, path.rpartition(".")[2]).parse(data).root_node
        self._places: dict[int, Place] = {}
        self._forms: dict[int, Form] = {}
        self._scopes: dict[int, dict[str, list[Bound]]] = {}

    @cached_property
    def is_about_llms(self) -> bool:
        in_path = re.search(r"(?i)prompt|agent|llm|assistant|\bai\b|mcp", self.path)
        return bool(in_path) or words.mentions_llm(self.data.lower())

    def form(self, node: Node) -> Form:
        if node.id not in self._forms:
            self._forms[node.id] = None if node.is_error else self.syntax.lower(node)
        return self._forms[node.id]

    def ancestors(self, node: Node) -> list[Node]:
        """From the root down to the node. Asking for each parent in turn would take quadratic time."""
        path = [self.root]
        while path[-1] != node and len(path) < MAX_NESTING and (child := path[-1].child_with_descendant(node)):
            path.append(child)
        return path

    def scopes(self, node: Node) -> list[Node]:
        """The functions and classes around a node, innermost first, and then the file."""
        syntax, above = self.syntax, self.ancestors(node)[1:-1]
        return [*(up for up in reversed(above) if up.type in syntax.FUNCTIONS or up.type in syntax.CLASSES), self.root]

    def bound(self, scope: Node) -> dict[str, list[Bound]]:
        """The names that a function, a class or the file binds, each with its statements in order."""
        if scope.id not in self._scopes:
            names = self._scopes[scope.id] = {}
            for found in self._bound(scope.child_by_field_name("body") or scope, 0, otherwise=False):
                names.setdefault(found.binding.name, []).append(found)
        return self._scopes[scope.id]

    def name(self, holder: Node) -> str:
        """What a holder calls its value, without quotes or `self.`."""
        words = re.findall(r"[\w$ -]+", self.syntax.held(holder)[0][-200:])
        return words[-1].strip() if words else ""

    def span(self, node: Node, name: str = "") -> Place:
        first = node
        if node.type in self.syntax.FUNCTIONS | self.syntax.CLASSES and (around := node.parent):
            first = around if around.type == "decorated_definition" else node
        return Place(self.path, line_of(first), node.end_point[0] + 1, name, node.start_byte)

    def holder(self, node: Node) -> Node | None:
        """The nearest statement, argument, entry or function that names the text which a node is part of."""
        above = (up for up in reversed(self.ancestors(node)) if up.type in self.syntax.HOLDERS)
        return next((up for up in above if self.name(up) != "text"), None)

    def place(self, node: Node) -> Place:
        """Where the text of a string is written."""
        holder = self.holder(node) or node
        if holder.id not in self._places:
            name = self.name(holder) if holder.type in self.syntax.HOLDERS else ""
            is_message = name == "content" and holder.type in ("pair", "keyword_argument")
            place = self.span(holder.parent or holder, "system") if is_message else self.span(holder, name)
            self._places[holder.id] = place._replace(label=self.label(holder))
        return self._places[holder.id]

    def label(self, node: Node) -> str:
        """The function that a node is in or, outside any, the names that lead to it."""
        holders = [(up, self.syntax.held(up)[1]) for up in self.ancestors(node) if up.type in self.syntax.HOLDERS]
        named = [(name, value) for up, value in holders if (name := self.name(up))]
        functions = [name for name, value in named if value and value.type in self.syntax.FUNCTIONS]
        classes = [name for name, value in named if value and value.type in self.syntax.CLASSES]
        if functions:
            return classes[-1] if classes and functions[-1] in ("__init__", "constructor") else functions[-1]
        return ".".join([name for name, _ in named if name not in ("content", "exports")][:2])

    def _bound(self, block: Node, depth: int, *, otherwise: bool) -> Iterator[Bound]:
        for statement in parts(block):
            if statement.type not in self.syntax.BLOCKS:
                yield from (Bound(found, statement, block, otherwise) for found in self.syntax.bindings(statement))
            elif depth < MAX_NESTING:
                inner = otherwise or statement.type in self.syntax.OTHERWISE
                yield from self._bound(statement, depth + 1, otherwise=inner)


def encloses(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


@cache
def _parser(syntax: Syntax, extension: str) -> Parser:
    return Parser(Language(syntax.grammar(extension)))
