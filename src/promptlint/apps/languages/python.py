"""Reads Python's syntax as the resolver's forms."""

from collections.abc import Iterator

from tree_sitter import Node

from promptlint.apps.evaluate.text import rows
from promptlint.apps.languages import base as forms
from promptlint.apps.languages.base import Binding, Form, Imported, parts, source

FUNCTIONS = frozenset({"function_definition", "lambda", "list_comprehension", "generator_expression"})
CLASSES = frozenset({"class_definition"})
OTHERWISE = frozenset({"else_clause", "elif_clause", "except_clause"})
BLOCKS = OTHERWISE | {
    *("block", "if_statement", "for_statement", "while_statement", "try_statement", "finally_clause"),
    *("with_statement", "match_statement", "case_clause"),
}
CONTAINERS = frozenset({"call", "dictionary", "list", "tuple"})
HOLDERS = frozenset(
    {"assignment", "augmented_assignment", "keyword_argument", "pair", "default_parameter", "typed_default_parameter"}
    | {"function_definition", "class_definition"}
)


def grammar(extension: str) -> object:
    import tree_sitter_python

    return tree_sitter_python.language()


def lower(node: Node) -> Form:
    field = node.child_by_field_name
    match node.type:
        case "identifier":
            return forms.Name(source(node))
        case "string":
            return forms.Template(list(_string(node)))
        case "concatenated_string":
            return forms.Template([part for string in parts(node) for part in _string(string)])
        case "call":
            given = field("arguments")
            return _call(field("function"), [given] if given and given.type in FUNCTIONS else parts(given))
        case "dictionary":
            return _call(None, parts(node))
        case "attribute" if owner := field("object"):
            return forms.Member(owner, source(field("attribute")))
        case "subscript" if owner := field("value"):
            return forms.Index(owner, node.children_by_field_name("subscript"))
        case "generic_type":
            return forms.Index(parts(node)[0], parts(parts(node)[-1]))
        case "list" | "tuple" | "set":
            return forms.Listed(parts(node))
        case "list_splat":
            return forms.Spread(parts(node)[0])
        case "binary_operator" if (left := field("left")) and (right := field("right")):
            return forms.Binary(source(field("operator")), left, right)
        case "union_type":
            return forms.Binary("|", parts(node)[0], parts(node)[-1])
        case "conditional_expression":
            return forms.Either(parts(node)[::2])
        case "boolean_operator" | "parenthesized_expression" | "await" | "type":
            return forms.Either(parts(node))
        case "true" | "false" | "none":
            return forms.Constant({"true": True, "false": False}.get(node.type))
        case "integer" | "float" | "unary_operator":
            return forms.number(node)
        case "function_definition" | "lambda":
            return _function(node)
        case "list_comprehension" | "generator_expression" if len(clauses := parts(node)) == 2:
            loop = clauses[1].child_by_field_name
            return forms.FunctionForm([forms.Parameter(source(loop("left")))], clauses[0], over=loop("right"))
        case "class_definition":
            return forms.ClassForm(_call(None, parts(field("superclasses"))).arguments, _docstring(node))
    return None


def bindings(statement: Node) -> Iterator[Binding]:
    field = statement.child_by_field_name
    match statement.type:
        case "expression_statement" | "decorated_definition" | "with_clause" | "with_item":
            for inner in parts(statement):
                yield from bindings(inner)
        case "assignment" if (left := field("left")) and left.type == "subscript":
            owner, key = parts(left)[:2]
            if key.type == "string":
                yield Binding(source(owner), field("right"), "entry", key=source(key)[1:-1])
        case "assignment":
            yield Binding(source(field("left")), field("right"), "=", field("type"))
        case "augmented_assignment":
            yield Binding(source(field("left")), field("right"), "+=")
        case "as_pattern":
            yield Binding(source(field("alias")), parts(statement)[0])
        case "function_definition" | "class_definition":
            yield Binding(source(field("name")), statement)
        case "return_statement":
            yield from (Binding("return", value) for value in parts(statement))
        case "call" if (callee := field("function")) and callee.type == "attribute":
            method, values = source(callee.child_by_field_name("attribute")), parts(field("arguments"))
            if values and method in ("append", "insert", "extend"):
                name = source(callee.child_by_field_name("object"))
                yield Binding(name, values[-1], "+=" if method == "extend" else "append")
        case "import_statement" | "import_from_statement":
            yield from _imports(statement)


def held(holder: Node) -> tuple[str, Node | None]:
    field = holder.child_by_field_name
    name = source(field("left") or field("name") or field("key"))
    is_definition = holder.type in ("function_definition", "class_definition")
    return name, holder if is_definition else field("right") or field("value")


def _string(node: Node) -> Iterator[tuple[str, int] | Node]:
    children = parts(node)
    prefix = source(children[0]).lower() if children else ""
    for child in children:
        if child.type == "string_content":
            for line, row in enumerate(rows(source(child)), forms.line_of(child)):
                single = row.replace("{{", "{").replace("}}", "}") if "f" in prefix else row
                yield single if "r" in prefix else forms.unescaped(single, keeps_unknown=True), line
        elif child.type == "interpolation":
            yield child.child_by_field_name("expression") or child


def _call(callee: Node | None, children: list[Node]) -> forms.Call:
    arguments = []
    entries: list[tuple[str | Node | None, Node]] = []
    for child in children:
        field = child.child_by_field_name
        if child.type == "dictionary_splat":
            entries.append((None, parts(child)[0]))
        elif child.type in ("pair", "keyword_argument") and (value := field("value")):
            entries.append((field("key") or source(field("name")), value))
        else:
            arguments.append(child)
    return forms.Call(callee, arguments, entries)


def _function(node: Node) -> forms.FunctionForm:
    parameters = []
    for child in parts(node.child_by_field_name("parameters")):
        field = child.child_by_field_name
        name = field("name") or (parts(child) or [child])[0]
        if name.type == "identifier" and not child.type.endswith("splat_pattern"):
            parameters.append(forms.Parameter(source(name), field("type"), field("value")))
    if parameters and parameters[0].name in ("self", "cls"):
        del parameters[0]
    if node.type == "lambda":
        return forms.FunctionForm(parameters, node.child_by_field_name("body"))
    around = node.parent
    above = parts(around)[:-1] if around and around.type == "decorated_definition" else []
    decorators = [expression for decorator in above for expression in parts(decorator)]
    is_getter = any(source(decorator).endswith("property") for decorator in decorators)
    return forms.FunctionForm(parameters, None, _docstring(node), decorators, is_getter)


def _docstring(definition: Node) -> Node | None:
    for statement in parts(definition.child_by_field_name("body"))[:1]:
        if statement.type == "expression_statement" and parts(statement)[0].type.endswith("string"):
            return parts(statement)[0]
    return None


def _imports(statement: Node) -> Iterator[Binding]:
    module = source(statement.child_by_field_name("module_name"))
    if any(child.type == "wildcard_import" for child in parts(statement)):
        yield Binding("*", Imported(module))
    for child in statement.children_by_field_name("name"):
        alias = source(child.child_by_field_name("alias"))
        name = source(child.child_by_field_name("name") or child)
        if module:
            yield Binding(alias or name, Imported(module, name))
        else:
            top = name.partition(".")[0]
            yield Binding(alias or top, Imported(name if alias else top))
