"""Tells from keywords, without parsing, whether a file may hold a prompt or a tool, and where.

A hint is a keyword and a pattern for what follows it, matched in lower case. Most files lack the keyword, and so
cost neither a search nor the compiling of the pattern.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import chain

from promptlint.apps import suffixes
from promptlint.apps.files import normalised
from promptlint.apps.languages import has_runtime_types
from promptlint.apps.screen.leads import PROSE, lead_to_text

Hint = tuple[bytes, bytes]

# What stands between a name and its value: `=`, ` = `, `: str = `, `": ` and `"] = `, but not `==` or `=>`.
_IS = rb"""["'\]]{0,2} ?(?::[^=\n,(){}]{1,40}=|=|:(?= ?\n?[ \t]*+["'`]| \S))(?![=>])"""
# After "system": `_prompt`, `messagetext`.
_SUFFIX = rb"(?:[_-]?(?:prompt|message|msg|instruction|template)\w{0,40})"
# `content=` and `"content":`.
_CONTENT = rb"""\s*+(?:["']?content["']? ?[=:])"""
# What may come before a string: a line break, `textwrap.dedent(`, `field(default=`, and the prefix `f`.
_OPENING = rb"(?:\\?\n)?[ \t]*+(?:[\w.]*+[(\[]\s*+){0,2}(?:dedent|default=)?(?:[rf]{1,2}(?=[\"']))?"
# After "tool", in the name of a type: `tooldefinition`, `toolspec`.
_TOOL_KIND = rb"(?:definition|param|spec|metadata|base|schema|mixin|_plain)?"
# The rest of a name, and its text: `_v2 = "be kind."`, `: "be kind."`,
# or a function that returns one: `(a) => "be kind."`.
_NAMES_TEXT = (
    rb"\w{0,40}+(?:\"?:(?!\s*+[\w.]+\()|(?:: ?[\w\[\]]+)? ?\+?="
    rb"| ?(?:= ?(?:async ?)?)?\((?:[^()]{1,400}+|\([^()]{0,80}\)){0,9}+\)"
    rb"(?: ?(?:->|:) ?(?:str|string|promise<string>))? ?"
    rb"(?:=>|(?:=> \{|[:{])\n(?s:.){0,1500}?\breturn ))" + _OPENING + PROSE
)

# These are enough on their own.
_CERTAIN = (
    (b"system", _NAMES_TEXT),
    (b"instruction", _NAMES_TEXT),
    (b"prompt", _NAMES_TEXT),
    # At the start of a string or a line: `"you are a `, `you are ada, `.
    (b"you are ", rb"(?:(?<=[\"'`\n\t]you are )|(?<=  you are ))(?:an?|the|\w+,|[\w -]{1,60}? assistant\.)\s"),
    # `tool("find"`, `tool.from_function`, `registertool(`, `server.tool()(find)`.
    (b"tool", rb"\(\s*+[\"']|\.from_[fd][ue]|\((?<=registertool\()|\((?<=\.tool\()[^()\n]{0,80}\)\("),
    # `function_tool(find)`, `functiontool(func=find)`.
    (b"tool", rb"\((?:(?<=\Wfunction_tool\()|(?<=\Wfunctiontool\())\s*+(?:func=|fn=)?[\w.]++[,)]"),
    # `class findtool(tool):` with `def run(` on the next line.
    (b"tool", rb"\([\w, ]{0,100}?tool[\w, ]{0,200}\):\n\s++def (?:apply|_?run|execute|forward|__call__)\("),
    # `"function": {"name": "`.
    (b"function", rb"""["']?: \{\s*+["']?name["']?: ["']"""),
    # `@tool`, `@mcp.tool(`, `@kernel_function`; and `@agent.instructions`.
    (b"@", rb"(?:\w+\.){0,3}(?:(?:\w+_)?tool(?:_plain)?|(?:kernel|ai)_function|register_for_llm)[(\n]"),
    (b"@", rb"[\w.]+\.(?:instructions|system_prompt)[(\n]"),
    # `@controller.action("click a link")`.
    (b".action(", rb"\s*+f?" + PROSE),
    # `fastmcp(`, `new mcpserver(`.
    (b"mcp", rb"(?<!class mcp)(?:(?<=fastmcp)|server)\("),
)
# These count when the value that follows may lead to text.
_KEYS = (
    # `system=`, `system_prompt: `, but not `os.system =`.
    (b"system", rb"(?:%b|(?<![\w.-]system))%b" % (_SUFFIX, _IS)),
    # `systemmessage(content=`, `systemmessageprompttemplate.from_template(`.
    (b"system", rb"(?:message|prompt)\w{0,14}(?:\.from_?template)?\(%b?" % _CONTENT),
    # `"system", "content":`, `("system", `, `role.system,`; and the same for a developer.
    (b"system", rb"""(?:["'](?: as const)?|(?<=role\.system)),%b?""" % _CONTENT),
    (b"developer", rb"""["'],%b""" % _CONTENT),
    (b"instruction", rb"s?" + _IS),
    (b"backstory", _IS),
    (b"preamble", _IS),
    # `tools=`, `"tools": `, `bind_tools(`.
    (b"tool", rb"s(?<!\wtools)(?:[\"']?: |=)(?![\"'])|s(?<=bind_tools)\("),
    # `find = tool(`, `server.add_tool(`.
    (b"tool", rb"\((?:(?<== tool\()|(?<=\.add_tool\())"),
)
# This counts when the content before it may: `"role": "system"}`, `role=role.system)`.
_LAST_ROLE = ((b"system", rb"""(?:["'](?:(?<=role.{9})|(?<=role.{10})|(?<=role.{11}))|(?<=role\.system)),?\s*+[})]"""),)
# These count near a description.
_DESCRIBED = (
    # `tool(`, `tool<input>(`, `class find(basetool):`, `extends tool {`; and `findtool = {`.
    (b"tool", _TOOL_KIND + rb"(?:<[^(){}]{1,200}>|\[[^()\n]{1,80}\])?(?:\(|\):\n| \{\s|, [^\n]{0,80}\):\n)"),
    (b"tool", rb" extends | = \{"),
    # `input_schema=`, `inputschema: `; and `parameters: {`, `parameters: z.`, `parameters=findschema`.
    (b"input", rb"_?schema" + _IS),
    (b"parameters", rb"(?:_?json_?schema)?%b\s*+(?:\{|dict\(|z\.|[\w.]*(?:schema|param|object\())" % _IS),
    # `functiondeclaration(`, `register_function(`.
    (b"function", rb"declaration\(|\((?<=register_function\()"),
    (b"schema: z.object(", b""),
)
# `description=`, `"description": `, and a getter: `description(self) -> str: return `.
_DESCRIPTION = ((b"description", rb"(?:_override)?(?:%b|\(\w*\)[^\n]{0,20}\s*+return )" % _IS),)
# These are looked at only in a file that is parsed anyway.
_NEARBY = (
    # `"function",`, `super(`, `agent(`, `model=`.
    *((b"function", rb"[\"'],"), (b"super(", b""), (b"agent(", b""), (b"model", rb"(?<!\wmodel)(?:=|[\"']?: )")),
    (b"execute", rb"[:(]"),
    (b".partial(", b""),
    (b".create(", rb"(?:\*\*)?\w+\)"),
)
_ANY = tuple(
    (keyword, b"(?=%b)" % pattern) for keyword, pattern in _CERTAIN + _KEYS + _LAST_ROLE + _DESCRIBED + _NEARBY
)

_DATA_KEYS = rb"system%b?|backstory|instructions?" % _SUFFIX
# The rest of a key, up to the first word of its text: `_v2": "`, `: |`, ` = """`.
_SET_TO = rb"""\w{0,40}"? ?[:=][\s|>"'-]{1,80}"""
# `triage_prompt: you are `, `main_system_prompt = "be kind `.
_NAMED_IN_DATA = (
    (b"prompt", _SET_TO + b"you are "),
    (b"persona", _SET_TO + b"you are "),
    (b"system", rb"[_-]?(?:prompt|instruction)%b\S+ \S+ " % _SET_TO),
)
# `"system": "be kind.`, `"system": [`, `"role": "system"`, `"inputschema":`, `"type": "function"`,
# `"functiondeclarations"` and `"parameters": {"type`.
_JSON = (
    rb'"(?:(?:%b)" ?: ?(?:\[|"(?:[^" ]{0,80} [^" ]{1,80}[ .]|[^"]{12}(?<=[\x80-\xff])|[^" ]{200}))'
    % _DATA_KEYS
    + rb'|role" ?: ?"(?:system|developer)"|input_?schema" ?:|type" ?: ?"function"|function_?declarations"'
    rb'|parameters(?:_?json_?schema)?" ?:\s*+\{\s*+"(?:type|properties|required|additionalprop|\$schema))'
)
# The same at the start of a line of YAML or TOML, where text may also be a block (`system: |`) or go on after a quote.
_YAML = (
    rb"\n[ \t-]*+(?:(?:%b) ?[:=]\s*+(?:[|>*\[]|\"{3}|'{3}|\S+ \S+[ .]|[\x80-\xff\"']{12}|\S{200}"
    rb"|[\"'][^\"'\n]{1,80}\n)"
    % _DATA_KEYS
    + rb"|\{? ?role ?[:=] ?[\"']?(?:system|developer)|input_?schema ?:|type: [\"']?function|function_?declarations:"
    rb"|parameters:\s*+\{? ?(?:type: [\"']?object|properties:))"
)
# The comments and blank lines before any code.
_HEADER = rb"(?:\s++|(?:#|//).*+|/\*(?s:.*?)(?:\*/|\Z)|[\"']use \w+[\"'];?)*+"
# A line of them that says that the file was generated. People write "do not edit" by hand too, so that is not enough.
_GENERATED = (
    rb"(?m)@generated\b"
    # `code generated by`, `this file was automatically generated`, `do not edit: generated from`, `auto-generated file`
    rb"|^\W*+(?:(?:do not edit|warning|note)[\w ]{0,20}?[^\w\s]\W*+|do not edit\W++)?"
    rb"(?:(?:this )?(?:file|code|module) (?:is |was |has been )?|this is an? )?"
    rb"(?:auto(?:matically)?[- ]?|machine[- ])?generated"
    rb"(?: (?:by|from|with|using|file|code|automatically)\b| ?[^\w\s]| *$)"
)
# The helpers that esbuild and webpack put first: `var __defprop =`.
_BUNDLED = rb"var __(?:defprop|commonjs|toesm|esm|require|getownpropnames) =|__webpack_(?:require|modules)__"
_NEAR = 4000  # bytes


def is_promising(path: str, content: bytes) -> bool:
    """Whether a source or data file is worth parsing."""
    data = b"\n" + normalised(content)
    is_python = has_runtime_types(path)
    data = b"".join(_without_docstrings(data)) if is_python else data
    lowered = data.lower()
    if path.endswith(suffixes.DATA_SUFFIXES):
        if path.endswith("tools.json") and b"description" in lowered:
            return True  # even if it is so damaged that no hint matches, so that it gets a note
        return _is_promising_data(lowered, is_json=path.endswith(suffixes.JSON_SUFFIXES))
    keys = chain(_matches(_KEYS, lowered), _contents(lowered), _descriptions(lowered))
    is_hit = any(_matches(_CERTAIN, lowered)) or lead_to_text(data, keys, is_python)
    return is_hit and not _is_generated(lowered)


def offsets(lowered: bytes) -> list[int]:
    """Where source code may define or use a prompt or a tool."""
    return sorted({match.start() for match in _matches(_ANY, lowered)})


def _is_promising_data(lowered: bytes, *, is_json: bool) -> bool:
    if re.search(rb'\n\{?\s*+"?(?:openapi|swagger)"?:', lowered[:200]):
        return False  # its examples are not what an app sends
    is_hit = re.search(_JSON if is_json else _YAML, lowered) or any(_matches(_NAMED_IN_DATA, lowered))
    return bool(is_hit) and (is_json or not _is_generated(lowered))


def _matches(hints: tuple[Hint, ...], lowered: bytes) -> Iterator[re.Match[bytes]]:
    for keyword, pattern in _by_keyword(hints):
        if (first := lowered.find(keyword)) >= 0:
            yield from _compiled(keyword, pattern).finditer(lowered, first)


@cache
def _by_keyword(hints: tuple[Hint, ...]) -> list[Hint]:
    """One search for each keyword."""
    keywords = dict.fromkeys(keyword for keyword, _ in hints)
    return [(keyword, b"|".join(pattern for its, pattern in hints if its == keyword)) for keyword in keywords]


@cache
def _compiled(keyword: bytes, pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(b"%b(?:%b)" % (re.escape(keyword), pattern))


def _without_docstrings(data: bytes) -> Iterator[bytes]:
    """Libraries' docstrings are full of examples that look like the real thing."""
    parts = data.split(b'"""')
    for code, string in zip(parts[::2], [*parts[1::2], b""], strict=False):
        tail = code[-100:].rstrip(b" \t")
        is_docstring = tail.endswith(b"\n") and tail.rstrip()[-1:] not in (b"(", b"[", b",", b"+", b"\\", b"'", b'"')
        yield code if is_docstring else b'%b"""%b"""' % (code, string)


def _descriptions(lowered: bytes) -> Iterator[re.Match[bytes]]:
    """Those near something that may be a tool, or next to it across a long text or schema."""
    found = list(_matches(_DESCRIPTION, lowered))
    marks = sorted(match.start() for match in _matches(_DESCRIBED, lowered)) if found else []
    starts = [0, *(key.start() for key in found), len(lowered)]
    for before, key, after in zip(starts, found, starts[2:], strict=False):
        if bisect(marks, min(before, key.start() - _NEAR)) < bisect(marks, max(after, key.start() + _NEAR)):
            yield key


def _contents(lowered: bytes) -> Iterator[re.Match[bytes]]:
    """Those that come before their role."""
    done = 0
    for role in _matches(_LAST_ROLE, lowered):
        yield from list(_compiled(b"content", rb"[\"']? ?[=:]").finditer(lowered, done, role.start()))[-1:]
        done = role.end()


def _is_generated(lowered: bytes) -> bool:
    is_minified = lowered.count(b"}") > 5 * (lowered.count(b"\n") + 10) and lowered.count(b"{return") > 20
    header = re.match(_HEADER, lowered[:1000])
    is_bundle = re.search(_BUNDLED, lowered[:5000]) is not None
    return is_minified or is_bundle or re.search(_GENERATED, header[0] if header else b"") is not None
