"""Reads the syntax of TypeScript and JavaScript as the resolver's forms."""

from collections.abc import Iterator

from tree_sitter import Node

from promptlint.apps.evaluate.text import rows
from promptlint.apps.languages import base as forms
from promptlint.apps.languages.base import Binding, Form, Imported, Parameter, parts, source

FUNCTIONS = frozenset({"function_declaration", "function_expression", "arrow_function", "method_definition"})
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "class", "enum_declaration"})
OTHERWISE = frozenset({"else_clause", "catch_clause", "switch_default"})
BLOCKS = OTHERWISE | {
    *("statement_block", "if_statement", "for_statement", "for_in_statement", "while_statement", "try_statement"),
    *("finally_clause", "switch_statement", "switch_body", "switch_case"),
}
_DEFINITIONS = (FUNCTIONS | CLASSES) - {"function_expression", "arrow_function", "class"}
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_FIELDS = ("public_field_definition", "field_definition", "enum_assignment")
CONTAINERS = frozenset({"call_expression", "new_expression", "object", "array"})
HOLDERS = _DEFINITIONS | {*_ASSIGNMENTS, *_FIELDS, "variable_declarator", "pair", "export_statement"}


def grammar(extension: str) -> object:
    if extension.endswith(("ts", "tsx")):
        import tree_sitter_typescript as typescript

        return typescript.language_tsx() if extension.endswith("x") else typescript.language_typescript()
    import tree_sitter_javascript

    return tree_sitter_javascript.language()


def lower(node: Node) -> Form:
    field = node.child_by_field_name
    match node.type:
        case "string" | "template_string":
            return forms.Template(list(_string(node)))
        case "object":
            return forms.Call(None, (), [entry for child in parts(node) for entry in _entry(child)])
        case "array":
            return forms.Listed(parts(node))
        case "identifier" | "shorthand_property_identifier" | "this" | "super":
            return forms.Name(source(node))
        case "call_expression" | "new_expression":
            callee, given = field("function") or field("constructor"), field("arguments")
            arguments = [given] if given and given.type == "template_string" else parts(given)
            if callee and callee.text in (b"require", b"import") and arguments:
                return Imported(_unquoted(arguments[0]))
            return forms.Call(callee, arguments, ())
        case "member_expression" if owner := field("object"):
            is_meta = owner.type == "meta_property"
            return forms.Name(source(node)) if is_meta else forms.Member(owner, source(field("property")))
        case "subscript_expression" if owner := field("object"):
            return forms.Index(owner, node.children_by_field_name("index"))
        case "spread_element":
            return forms.Spread(parts(node)[0])
        case "binary_expression" if (left := field("left")) and (right := field("right")):
            operator = source(field("operator"))
            return (
                forms.Either([left, right]) if operator in ("||", "??", "&&") else forms.Binary(operator, left, right)
            )
        case "ternary_expression":
            return forms.Either(parts(node)[1:])
        case "parenthesized_expression" | "await_expression" | "non_null_expression":
            return forms.Either(parts(node)[-1:])
        case "as_expression" | "satisfies_expression":
            return forms.Either(parts(node)[:1])
        case "true" | "false" | "null" | "undefined":
            return forms.Constant({"true": True, "false": False}.get(node.type))
        case "number" | "unary_expression":
            return forms.number(node)
        case kind if kind in FUNCTIONS:
            body = field("body")
            result = None if body and body.type == "statement_block" else body
            is_getter = any(child.type == "get" for child in node.children)
            return forms.FunctionForm(list(_parameters(node)), result, is_getter=is_getter)
        case kind if kind in CLASSES:
            heritage = [base for child in parts(node) if child.type == "class_heritage" for base in parts(child)]
            return forms.ClassForm([(parts(base)[0] if base.type.endswith("_clause") else base) for base in heritage])
    return None


def bindings(statement: Node) -> Iterator[Binding]:
    field = statement.child_by_field_name
    match statement.type:
        case "expression_statement" | "lexical_declaration" | "variable_declaration":
            for inner in parts(statement):
                yield from bindings(inner)
        case "import_statement":
            for clause in parts(statement)[:1]:
                yield from _imports(clause, _unquoted(field("source")))
        case "export_statement":
            yield from _exports(statement)
        case "return_statement":
            yield from (Binding("return", value) for value in parts(statement))
        case "call_expression" if (callee := field("function")) and callee.type == "member_expression":
            if source(callee.child_by_field_name("property")) in ("push", "unshift"):
                name = source(callee.child_by_field_name("object"))
                yield from (Binding(name, value, "append") for value in parts(field("arguments")))
        case "variable_declarator" if (pattern := field("name")) and pattern.type == "object_pattern":
            value = field("value")
            for key, local, _ in _pattern(pattern):
                yield Binding(local, forms.Member(value, key) if value else None)
        case kind if kind in HOLDERS:
            name, value = held(statement)
            exported = "default" if name == "module.exports" else name.removeprefix("module.").removeprefix("exports.")
            yield Binding(exported, value, "+=" if kind == "augmented_assignment_expression" else "=")
            owner, _, key = exported.partition(".")
            if kind == "assignment_expression" and key.isidentifier() and owner != "this":
                yield Binding(owner, value, "entry", key=key)


def held(holder: Node) -> tuple[str, Node | None]:
    field = holder.child_by_field_name
    name = source(field("name") or field("key") or field("left") or field("property"))
    return name, holder if holder.type in _DEFINITIONS else field("value") or field("right")


def _unquoted(node: Node | None) -> str:
    return source(node).strip("'\"`")


def _string(node: Node) -> Iterator[tuple[str, int] | Node]:
    data, start, line = node.text or b"", 1, forms.line_of(node)
    holes = [child for child in parts(node) if child.type == "template_substitution"]
    for hole in [*holes, None]:
        raw = data[start : hole.start_byte - node.start_byte if hole else -1].decode(errors="replace")
        for number, row in enumerate(rows(raw), line):
            yield forms.unescaped(row, keeps_unknown=False), number
        if hole:
            yield from parts(hole)
            start, line = hole.end_byte - node.start_byte, hole.end_point[0] + 1


def _entry(node: Node) -> Iterator[tuple[str | Node | None, Node]]:
    if node.type == "spread_element":
        yield None, parts(node)[0]
    elif node.type == "shorthand_property_identifier":
        yield source(node), node
    elif node.type == "method_definition":
        yield source(node.child_by_field_name("name")), node
    elif (key := node.child_by_field_name("key")) and (value := node.child_by_field_name("value")):
        is_computed = key.type == "computed_property_name"
        yield parts(key)[0] if is_computed else forms.unescaped(_unquoted(key), keeps_unknown=False), value


def _pattern(pattern: Node) -> Iterator[tuple[str, str, Node | None]]:
    """The key, the local name and the default of each part of `{a, b: c, d = 1}`."""
    for child in parts(pattern):
        field = child.child_by_field_name
        key = source(field("key") or field("left") or child)
        yield key, source(field("value")) or key, field("right")


def _parameters(function: Node) -> Iterator[Parameter]:
    single = function.child_by_field_name("parameter")
    for position, child in enumerate([single] if single else parts(function.child_by_field_name("parameters"))):
        field = child.child_by_field_name
        pattern = field("pattern") or field("left") or child
        if pattern.type == "object_pattern":
            yield from (Parameter(local, None, default, position) for _, local, default in _pattern(pattern))
        else:
            yield Parameter(source(pattern), None, field("value") or field("right"))


def _imports(clause: Node, module: str) -> Iterator[Binding]:
    for child in parts(clause):
        field = child.child_by_field_name
        if child.type == "identifier":
            yield Binding(source(child), Imported(module, "default"))
        elif child.type in ("namespace_import", "namespace_export"):
            yield Binding(source(parts(child)[0]), Imported(module))
        elif child.type.endswith("_specifier"):
            value = Imported(module, source(field("name"))) if module else field("name")
            if module or field("alias"):
                yield Binding(source(field("alias") or field("name")), value)
        elif child.type in ("named_imports", "export_clause"):
            yield from _imports(child, module)


def _exports(statement: Node) -> Iterator[Binding]:
    field, tokens = statement.child_by_field_name, {child.type for child in statement.children}
    module = _unquoted(field("source"))
    if declaration := field("declaration"):
        yield from bindings(declaration)
    if "default" in tokens:
        yield Binding("default", declaration or field("value"))
    elif "*" in tokens:
        yield Binding("*", Imported(module))
    else:
        yield from _imports(statement, module)
