"""Tells from keywords, without parsing, whether a file may hold a prompt or a tool, and where.

A hint is a keyword and a pattern for what follows it, matched in lower case. Most files lack the keyword, and so
cost neither a search nor the compiling of the pattern.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

from promptlint.apps import paths
from promptlint.apps.files import normalised

Hint = tuple[bytes, bytes]

_IS = rb"""["'\]]{0,2} ?(?::[^=\n,(){}]{1,40}=|=|:(?= ?\n?[ \t]*+["'`]| \S))(?![=>])"""
_SUFFIX = rb"(?:_?(?:prompt|message|msg|instruction|template)\w{0,40})"
_CONTENT = rb"""\s*+(?:["']?content["']? ?[=:])"""
# The opening of a string with words in it.
_PROSE = (
    rb"""(?:"{3}|'{3}|`\\?(?:\n|$)|["'`](?<![^\Wfr].)"""
    rb"""(?:(?!\.\w)[^\n"'` ,)\]]{1,40},? [^\n"'` ]{1,40}[ .'"]|(?:\\n){1,3}[\w#<*-]| \w+ |[\x80-\xff]{12}))"""
)
_OPENING = rb"(?:\\?\n)?[ \t]*+(?:[\w.]*+[(\[]\s*+){0,2}(?:dedent|default=)?(?:[rf]{1,2}(?=[\"']))?"
_TOOL_KIND = rb"(?:definition|param|spec|metadata|base|schema|mixin|_plain)?"
_NAMES_TEXT = (
    rb"\w{0,40}+(?:\"?:(?!\s*+[\w.]+\()|(?:: ?[\w\[\]]+)? ?\+?="
    rb"| ?(?:= ?(?:async ?)?)?\((?:[^()]{1,400}+|\([^()]{0,80}\)){0,9}+\)"
    rb"(?: ?(?:->|:) ?(?:str|string|promise<string>))? ?"
    rb"(?:=>|(?:=> \{|[:{])\n(?s:.){0,1500}?\breturn ))" + _OPENING + _PROSE
)

# These are enough on their own.
_CERTAIN = (
    (b"system", _NAMES_TEXT),
    (b"instruction", _NAMES_TEXT),
    (b"prompt", _NAMES_TEXT),
    (b"you are ", rb"(?:(?<=[\"'`\n\t]you are )|(?<=  you are ))(?:an?|the|\w+,|[\w -]{1,60}? assistant\.)\s"),
    (b"tool", rb"\(\s*+[\"']|\.from_[fd][ue]|\((?<=registertool\()|\((?<=\.tool\()[^()\n]{0,80}\)\("),
    (b"tool", rb"\((?:(?<=\Wfunction_tool\()|(?<=\Wfunctiontool\())\s*+(?:func=|fn=)?[\w.]++[,)]"),
    (b"tool", rb"\([\w, ]{0,100}?tool[\w, ]{0,200}\):\n\s++def (?:apply|_?run|execute|forward|__call__)\("),
    (b"function", rb"""["']?: \{\s*+["']?name["']?: ["']"""),
    (b"@", rb"(?:\w+\.){0,3}(?:(?:\w+_)?tool(?:_plain)?|(?:kernel|ai)_function|register_for_llm)[(\n]"),
    (b"@", rb"[\w.]+\.(?:instructions|system_prompt)[(\n]"),
    (b".action(", rb"\s*+f?" + _PROSE),
    (b"mcp", rb"(?<!class mcp)(?:(?<=fastmcp)|server)\("),
)
# These count when the value that follows may lead to text.
_KEYS = (
    (b"system", rb"(?:%b|(?<![\w.-]system))%b" % (_SUFFIX, _IS)),
    (b"system", rb"(?:message|prompt)\w{0,14}(?:\.from_?template)?\(%b?" % _CONTENT),
    (b"system", rb"""(?:["'](?: as const)?|(?<=role\.system)),%b?""" % _CONTENT),
    (b"developer", rb"""["'],%b""" % _CONTENT),
    (b"instruction", rb"s?" + _IS),
    (b"backstory", _IS),
    (b"preamble", _IS),
    (b"tool", rb"s(?<!\wtools)(?:[\"']?: |=)(?![\"'])|s(?<=bind_tools)\("),
    (b"tool", rb"\((?:(?<== tool\()|(?<=\.add_tool\())"),
)
# This counts when the content before it may.
_LAST_ROLE = ((b"system", rb"""(?:["'](?:(?<=role.{9})|(?<=role.{10})|(?<=role.{11}))|(?<=role\.system)),?\s*+[})]"""),)
# These count near a description.
_DESCRIBED = (
    (b"tool", _TOOL_KIND + rb"(?:<[^(){}]{1,200}>|\[[^()\n]{1,80}\])?(?:\(|\):\n| \{\s|, [^\n]{0,80}\):\n)"),
    (b"tool", rb" extends | = \{"),
    (b"input", rb"_?schema" + _IS),
    (b"parameters", rb"(?:_?json_?schema)?%b\s*+(?:\{|dict\(|z\.|[\w.]*(?:schema|param|object\())" % _IS),
    (b"function", rb"declaration\(|\((?<=register_function\()"),
    (b"schema: z.object(", b""),
)
_DESCRIPTION = ((b"description", rb"(?:_override)?(?:%b|\(\w*\)[^\n]{0,20}\s*+return )" % _IS),)
# These are looked at only in a file that is parsed anyway.
_NEARBY = (
    *((b"function", rb"[\"'],"), (b"super(", b""), (b"agent(", b""), (b"model", rb"(?<!\wmodel)(?:=|[\"']?: )")),
    (b"execute", rb"[:(]"),
    (b".partial(", b""),
    (b".create(", rb"(?:\*\*)?\w+\)"),
)
_ANY = tuple(
    (keyword, b"(?=%b)" % pattern) for keyword, pattern in _CERTAIN + _KEYS + _LAST_ROLE + _DESCRIBED + _NEARBY
)

_VALUE = rb"[\s(\[{*.]*+(?:await |new )?((?:self\.|this\.)?(\w*+)(\(?)[^\n]{0,160}(?:(?<=[(\[{])\s*+[^\n]{0,160})?)"
_SUBSTANCE = (
    _PROSE + rb"|\b[A-Z_]{2}[A-Z\d_]+\b(?<!NOT_GIVEN)(?<!OMIT)(?<!UNSET)|\.read|readFile"
    rb"""|["'] \* \d|\.(?:md|txt|json|ya?ml|j2)["'`]|["']text["'],"""
)
_DATA_KEYS = rb"(?:\w{0,30}?system%b|system)|backstory|instructions?" % _SUFFIX
_DATA_PERSONA = rb"""(?:prompt|persona)"? ?[:=][\s|>"'-]{1,80}you are """
_JSON = (
    rb'"(?:(?:%b)" ?: ?(?:\[|"(?:[^" ]{0,80} [^" ]{1,80}[ .]|[^"]{12}(?<=[\x80-\xff])))'
    % _DATA_KEYS
    + rb'|role" ?: ?"(?:system|developer)"|input_?schema" ?:|type" ?: ?"function"|function_?declarations"'
    rb'|parameters(?:_?json_?schema)?" ?:\s*+\{\s*+"(?:type|properties|required|additionalprop|\$schema))'
)
_YAML = (
    rb"\n[ \t-]*+(?:(?:%b) ?[:=]\s*+(?:[|>*\[]|\"{3}|'{3}|\S+ \S+[ .]|[\x80-\xff\"']{12})"
    % _DATA_KEYS
    + rb"|\{? ?role ?[:=] ?[\"']?(?:system|developer)|input_?schema ?:|type: [\"']?function|function_?declarations:"
    rb"|parameters:\s*+\{? ?(?:type: [\"']?object|properties:))"
)
_GENERATED = rb"@generated|do not edit|auto-?generated (?:file|code|by)|file (?:is|was) (?:auto\S* ?)?generated"
_BUNDLED = rb"var __(?:defprop|commonjs|toesm|esm|require|getownpropnames) =|__webpack_(?:require|modules)__"
_IMPORTED = rb"(?:import|as|const|[,{(\n])\s*+(\w++)(?=[,;\n]|$| ?[})]| from| =|  #)"
_SHORT_STRING = rb"""(?<!["'])(["'])(?:, |[\w-]++(?<!text))\1(?! \*)"""  # whose end must not pass for a start
_PASSED_ON = rb"[a-z_.]++(?:[,;]|$)"
_MAKES_TEXT = rb"prompt|instruct|system|persona|templ|render|load|read|build|tools$|description|policy|guid|rules"
_MAX_NAMES_FOLLOWED = 50
_NEAR = 4000  # bytes


def is_promising(path: str, content: bytes) -> bool:
    """Whether a source or data file is worth parsing."""
    data = b"\n" + normalised(content)
    is_python = path.endswith(".py")
    data = b"".join(_without_docstrings(data)) if is_python else data
    lowered = data.lower()
    if path.endswith(paths.DATA_SUFFIXES) and re.search(rb'\n\{?\s*+"?(?:openapi|swagger)"?:', lowered[:200]):
        return False  # its examples are not what an app sends
    if path.endswith(paths.DATA_SUFFIXES) and b"you are " in lowered and re.search(_DATA_PERSONA, lowered):
        return True
    if path.endswith(paths.JSON_SUFFIXES):
        return re.search(_JSON, lowered) is not None
    if path.endswith(paths.DATA_SUFFIXES):
        return re.search(_YAML, lowered) is not None and not _is_generated(lowered)
    keys = chain(_matches(_KEYS, lowered), _contents(lowered), _descriptions(lowered))
    is_hit = any(_matches(_CERTAIN, lowered)) or _leads_to_text(data, keys, is_python)
    return is_hit and not _is_generated(lowered)


def offsets(lowered: bytes) -> list[int]:
    """Where source code may define or use a prompt or a tool."""
    return sorted({match.start() for match in _matches(_ANY, lowered)})


def may_hold_text(code: bytes) -> bool:
    """Whether code writes a sentence, names a constant or reads a file."""
    return re.search(_SUBSTANCE, code) is not None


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
    """Those near something that may be a tool."""
    found = list(_matches(_DESCRIPTION, lowered))
    marks = sorted(match.start() for match in _matches(_DESCRIBED, lowered)) if found else []
    yield from (key for key in found if bisect(marks, key.start() - _NEAR) < bisect(marks, key.start() + _NEAR))


def _contents(lowered: bytes) -> Iterator[re.Match[bytes]]:
    """Those that come before their role."""
    done = 0
    for role in _matches(_LAST_ROLE, lowered):
        at, done = lowered.rfind(b"content", done, role.start()), role.end()
        yield from filter(None, [re.compile(_CONTENT).match(lowered, at)] if at > 0 else [])


def _leads_to_text(data: bytes, keys: Iterable[re.Match[bytes]], is_python: bool) -> bool:
    """Whether a value after one of the keys may lead to text, unlike those that libraries only pass on."""
    keys = (key for key in keys if not (is_python and _is_only_declared(key)))
    starts = [(key.end(), not key[0].startswith((b"tool", b"description"))) for key in keys]
    names, imported = {b"", b"z"}, cache(lambda: _imported(data))
    for start, is_prompt in starts:
        if not (value := _compiled(b"", _VALUE).match(data, start)):
            continue
        code, name, is_called = value[1].partition(b"  # ")[0], value[2], value[3] == b"("
        if not _compiled(b"", _PASSED_ON).match(code) and may_hold_text(re.sub(_SHORT_STRING, b"0", code)):
            return True
        is_lead = is_prompt or not is_called or re.search(_MAKES_TEXT, name.lower())
        if not is_lead or name in names or len(names) > _MAX_NAMES_FOLLOWED:
            continue
        names.add(name)
        if name in imported():
            return True
        opening = b"function " if not is_python else b"def " if is_called or is_prompt else b"\ndef "
        definition = data.find(b"%b%b(" % (opening, name))
        if definition >= 0 and is_called:
            returns = _compiled(b"return", rb"\b").finditer(data, definition, definition + 2 * _NEAR)
            starts += ((found.end(), is_prompt) for found in islice(returns, 3))
        elif definition >= 0 and b"self" not in data[definition : definition + len(name) + 30]:
            return True
        starts += ((end, False) for end in _assignments(data, name))
    return False


def _is_only_declared(key: re.Match[bytes]) -> bool:
    """Python's annotations, and its local variables, which are followed from where they are passed."""
    is_local = key[0].endswith(b" =") and key.string.endswith(b" " * 8, 0, key.start()) and b"prompt" not in key[0]
    return is_local or (key[0].endswith(b":") and key[0][-2:-1].isalnum())


def _imported(data: bytes) -> set[bytes]:
    """The imported names that may be text or tools, unlike types and the private modules of libraries."""
    last = max(0, *(data.rfind(mark, 0, 20_000) for mark in (b"\nimport ", b"\nfrom ", b"require(")))
    names = set(re.findall(_IMPORTED, data[: data.find(b"\n\n", last)])) - {b"dataclasses", b"copy", b"cast"}
    classes = {name for name in names if name.endswith((b"Tool", b"Tools", b"Prompts")) and name + b"[]" not in data}
    return classes | {name for name in names if name[:1].islower()}


def _assignments(data: bytes, name: bytes) -> Iterator[int]:
    """Where the first few values that a name is given start."""
    at = 0
    for _ in range(_MAX_NAMES_FOLLOWED):
        if not (at := data.find(name + b" = ", at) + 1):
            return
        if data[at - 2 : at - 1] in b" \t\n.":
            yield at + len(name) + 2


def _is_generated(lowered: bytes) -> bool:
    is_minified = lowered.count(b"}") > 5 * (lowered.count(b"\n") + 10) and lowered.count(b"return") > 20
    comments = re.findall(rb"(?m)^ ?(?:#|//|/?\*).*", lowered[:1000])
    is_bundle = re.search(_BUNDLED, lowered[:5000]) is not None
    return is_minified or is_bundle or re.search(_GENERATED, b"".join(comments)) is not None
