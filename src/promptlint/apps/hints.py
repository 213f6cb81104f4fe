"""Tells from keywords, without parsing, whether a file may hold a prompt or a tool, and where.

A hint is a keyword and a pattern for what follows it, matched in lower case. Most files lack the keyword, and so
cost neither a search nor the compiling of the pattern.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from promptlint.apps import paths
from promptlint.apps.files import normalised

Hint = tuple[bytes, bytes]

_IS = rb"""["'\]]{0,2} ?(?::[^=\n,(){}]{1,40}=|=|:(?= ?\n?[ \t]*+["'`]| \S))(?![=>])"""
_SUFFIX = rb"(?:_?(?:prompt|message|msg|instruction|template)\w{0,40})"
_CONTENT = rb"""\s*+(?:["']?content["']? ?[=:])"""
# The opening of a string with words in it.
_PROSE = (
    rb"""(?:"{3}|'{3}|`\\?(?:\n|$)|["'`](?<![^\Wfr].)"""
    rb"""(?:[^\n"'` ,)\]]{1,40},? [^\n"'` ]{1,40}[ .'"]|(?:\\n){1,3}[\w#<*-]| \w+ |[\x80-\xff]{12}))"""
)
_OPENING = rb"(?:\\?\n)?[ \t]*+(?:[\w.]*+[(\[]\s*+){0,2}(?:dedent|default=)?(?:[rf]{1,2}(?=[\"']))?"
_NAMES_TEXT = (
    rb"\w{0,40}+(?:\"?:(?!\s*+[\w.]+\()|(?:: ?[\w\[\]]+)? ?\+?="
    rb"| ?(?:= ?(?:async ?)?)?\([^()]{0,400}\)(?: ?(?:->|:) ?(?:str|string|promise<string>))? ?"
    rb"(?:=>|(?:=> \{|[:{])\n(?s:.){0,1500}?\breturn ))" + _OPENING + _PROSE
)

# These are enough on their own.
_CERTAIN = (
    (b"system", _NAMES_TEXT + rb"""|["'](?:(?<=role.{10})|(?<=role.{11})|(?<=role.{9})),?\s*+[})](?!`)"""),
    (b"instruction", _NAMES_TEXT + rb"|s(?<=\.instructions)\n"),
    (b"prompt", _NAMES_TEXT + rb"|(?<=\.system_prompt)[(\n]"),
    (b"you are ", rb"(?:(?<=[\"'`\n\t]you are )|(?<=  you are ))(?:an?|the|\w+,|helping|[\w -]{1,60}? assistant\.)\s"),
    (b"tool", rb"\(\s*+[\"']|\.from_[fd][ue]|\((?:(?<=functiontool\()|(?<=function_tool\()|(?<=registertool\())"),
    (b"tool", rb"\((?:(?<== tool\()\w+[,)]|(?<=\.tool\()[^()\n]{0,80}\)\(|(?<=add_tool\()\w+\))"),
    (b"tool", rb"\([\w, ]{0,100}?tool[\w, ]{0,200}\):\n\s++def (?:apply|_?run|execute|forward|__call__)\("),
    (b"function", rb"""["']?: \{\s*+["']?name["']?: ["']"""),
    (b"@", rb"(?:\w+\.){0,3}(?:(?:\w+_)?tool(?:_plain)?|(?:kernel|ai)_function|register_for_llm)[(\n]"),
    (b".action(", rb"\s*+f?" + _PROSE),
    (b"mcp", rb"(?<=fastmcp)\(|server\("),
)
# These count when the value that follows may lead to text.
_KEYS = (
    (b"system", rb"(?:%b|(?<![\w.-]system))%b" % (_SUFFIX, _IS)),
    (b"system", rb"(?:message|prompt)\w{0,14}(?:\.from_template)?\(%b?" % _CONTENT),
    (b"system", rb"""(?:["']|(?<=role\.system)),%b?""" % _CONTENT),
    (b"developer", rb"""["'],%b""" % _CONTENT),
    (b"instruction", rb"s?" + _IS),
    (b"backstory", _IS),
    (b"preamble", _IS),
    (b"tool", rb"s(?<!\wtools)(?:[\"']?: |=)|s(?<=bind_tools)\("),
)
# These count in a file that also writes a description.
_DESCRIBED = (
    (b"tool", rb"\w{0,12}+(?:<[^(){}]{1,200}>|\[[^()\n]{1,80}\])?(?:\(|\):\n| \{\s|\[\w+, ?\w+\][^\n]{0,80}:\n)"),
    (b"input", rb"_?schema" + _IS),
    (b"parameters", rb"(?:_?json_?schema)?%b\s*+(?:\{|dict\(|z\.|[\w.]*(?:schema|param))" % _IS),
    (b"functiondeclaration(", b""),
    (b"schema: z.object(", b""),
)
_DESCRIPTION = ((b"description", rb"(?:_override)?(?:%b|\(\w*\)[^\n]{0,20}\s*+return )" % _IS),)
# These are looked at only in a file that is parsed anyway.
_NEARBY = (
    *((b"function", rb"[\"'],"), (b"super(", b""), (b"agent(", b""), (b"model", rb"(?<!\wmodel)(?:=|[\"']?: )")),
    (b".create(", rb"(?:\*\*)?\w+\)"),
)

_VALUE = rb"[\s(\[{*.]*+(?:await |new )?((?:self\.|this\.)?(\w*+)[^\n]{0,160}(?:(?<=[(\[{])\s*+[^\n]{0,160})?)"
_SUBSTANCE = (
    _PROSE + rb"|\b[A-Z_]{2}[A-Z\d_]+\b(?<!NOT_GIVEN)(?<!OMIT)(?<!UNSET)|\.read|readFile"
    rb"""|["'] \* \d|\.(?:md|txt|json|ya?ml|j2)["'`]|["']text["'],"""
)
_DATA_KEYS = rb"(?:\w{0,30}?system%b|system)|backstory|instructions?" % _SUFFIX
_DATA_PERSONA = rb"""(?:prompt|persona|template)"? ?[:=][\s|>"'-]{1,80}you are """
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
_MAX_NAMES_FOLLOWED = 50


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
    is_hit = (
        any(_matches(_CERTAIN, lowered))
        or _leads_to_text(data, _matches(_KEYS, lowered), is_python)
        or (_leads_to_text(data, _matches(_DESCRIPTION, lowered), is_python) and any(_matches(_DESCRIBED, lowered)))
    )
    return is_hit and not _is_generated(lowered)


def offsets(lowered: bytes) -> list[int]:
    """Where source code may define or use a prompt or a tool."""
    return sorted({match.start() for match in _matches(_CERTAIN + _KEYS + _DESCRIBED + _NEARBY, lowered)})


def may_hold_text(code: bytes) -> bool:
    """Whether code writes a sentence, names a constant or reads a file."""
    return re.search(_SUBSTANCE, code) is not None


def _matches(hints: Iterable[Hint], lowered: bytes) -> Iterator[re.Match[bytes]]:
    last, first = b"", -1
    for keyword, pattern in hints:
        if keyword != last:
            last, first = keyword, lowered.find(keyword)
        if first >= 0:
            yield from _compiled(keyword, pattern).finditer(lowered, first)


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


def _leads_to_text(data: bytes, keys: Iterable[re.Match[bytes]], is_python: bool) -> bool:
    """Whether a value after one of the keys may lead to text, unlike those that libraries only pass on."""
    keys = (key for key in keys if not (is_python and key[0].endswith(b":") and key[0][-2:-1].isalnum()))
    # In Python, a variable is followed from where it is passed. JavaScript may pass it in shorthand.
    starts = [(key.end(), not (is_python and key[0].endswith(b" =") and b"]" not in key[0])) for key in keys]
    names: set[bytes] = set()
    for start, is_passed in starts:
        value = re.compile(_VALUE).match(data, start)
        if value and may_hold_text(value[1].partition(b"  # ")[0]):
            return True
        if value and is_passed and (name := value[2]) and name not in names and len(names) < _MAX_NAMES_FOLLOWED:
            names.add(name)
            if b"\ndef %b(" % name in data or b"function %b(" % name in data or _is_imported(data, name):
                return True
            starts += ((end, True) for end in _ends(data, name + b" = "))
    return False


def _is_imported(data: bytes, name: bytes) -> bool:
    if name[:1].isupper() or name == b"cast":
        return name.endswith((b"Tool", b"Tools", b"Prompts"))  # other classes are mostly types
    last = max(0, *(data.rfind(mark, 0, 20_000) for mark in (b"\nimport ", b"\nfrom ", b"require(")))
    header = data[: data.find(b"\n\n", last)]
    return name in header and name in header.translate(bytes.maketrans(b",{}", b"   ")).split()


def _ends(data: bytes, needle: bytes) -> Iterator[int]:
    """Where its first few occurrences end."""
    at = 0
    for _ in range(4):
        if not (at := data.find(needle, at) + 1):
            return
        yield at - 1 + len(needle)


def _is_generated(lowered: bytes) -> bool:
    is_minified = lowered.count(b"}") > 20 * (lowered.count(b"\n") + 10) and lowered.count(b"return") > 20
    comments = re.findall(rb"(?m)^ ?(?:#|//|/?\*).*", lowered[:1000])
    is_bundle = re.search(_BUNDLED, lowered[:5000]) is not None
    return is_minified or is_bundle or re.search(_GENERATED, b"".join(comments)) is not None
