"""Tells from keywords, without parsing, whether a file may hold a prompt or a tool, and where.

Each pattern starts with its keyword, which makes the search fast. They are matched in lower case.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from promptlint.apps import paths

_IS = rb"""["'\]]{0,2} ?(?::[^=\n,(){}]{1,40}=|=|:(?= ?\n? *+\t*+["'`]| \S))(?![=>])"""
_SUFFIX = rb"(?:_?(?:prompt|message|msg|instruction|template)\w{0,40})"
_KEYS = (
    rb"system(?:%b|(?<![\w.-]system))%b" % (_SUFFIX, _IS),
    rb"instructions?" + _IS,
    rb"backstory" + _IS,
    rb"preamble" + _IS,
    rb"tools(?<!\wtools)(?:\"?: |'?: |=)",
    rb"_tools(?<=bind_tools)\(",
    rb"system(?:message|prompt)\w{0,14}(?:\.from_template)?\(\s*+(?:content ?[=:])?",
    rb"""system(?:["']|(?<=role\.system)),\s*+(?:["']?content["']? ?[=:])?""",
    rb"""developer["'],\s*+["']?content["']? ?[=:]""",
)
_PROSE = rb"""(?:"{3}|'{3}|`\\?\n|["'`](?:[^\n"'` ,)\]]{1,40},? [^\n"'` ]{1,40}[ .'"]|\\n| \w+ |[\x80-\xff]{12}))"""
_OPENING = rb"(?:\\?\n)?[ \t]*+(?:[\w.]*+[(\[]\s*+){0,2}(?:dedent)?(?:[rf]{1,2}(?=[\"']))?"
_NAMED = rb"\w{0,40}+(?:\"?:(?!\s*+[\w.]+\()|(?:: ?[\w\[\]]+)? ?\+?=)" + _OPENING + _PROSE
_DEFINED = (
    rb"\w{0,40}+ ?(?:= ?(?:async ?)?)?\([^()]{0,400}\)(?: ?(?:->|:) ?(?:str|string|promise<string>))? ?"
    rb"(?:=>|(?:=> \{|[:{])\n(?s:.){0,1500}?\breturn )" + _OPENING + _PROSE
)
_CERTAIN = (
    *(word + rb"(?:%b|%b)" % (_NAMED, _DEFINED) for word in (b"system", b"instruction", b"prompt")),
    rb"""role["']? ?[=:] ?["']system["'],?\s*+[})](?!`)""",
    rb"you are (?:(?<=[\"'`]you are )|(?<=\nyou are )|(?<=  you are )|(?<=\tyou are ))(?:an?|the|\w+,) ",
    rb"@(?:\w+\.){0,3}(?:(?:\w+_)?tool(?:_plain)?|\w+_function|register_for_llm|system_prompt|instructions)[(\n]",
    rb"\.action\(\s*+f?" + _PROSE,
    rb"tool(?:\(\s*+[\"']|\.from_[fd][ue]|\((?:(?<=functiontool\()|(?<=function_tool\()|(?<=registertool\()))",
    rb"tool\((?<== tool\()\w+[,)]",
    rb"mcp(?:server)?\((?:(?<=fastmcp\()|(?<=mcpserver\())",
)
# These are tools only in a file that also writes a description.
_DESCRIBED = (
    rb"tool\w{0,12}+(?:<[^(){}]{1,200}>|\[[^()\n]{1,80}\])?(?:\(|\):\n| \{\n)",
    rb"input_?schema" + _IS,
    rb"parameters(?:_?json_?schema)?" + _IS,
    rb"function(?:_?declaration\(|[\"'],)",
)
# These are looked at only in a file that is parsed anyway.
_NEARBY = (rb"super\(", rb"agent\(", rb"model(?<!\wmodel)[\"']?(?:=|: (?!str|model))")
_DESCRIPTION = rb"description(?:_override)?(?:%b|\(\w*\)[^\n]{0,20}\s*+return )" % _IS
_VALUE = rb"[\s(\[{*.]*+(?:await |new )?((?:self\.|this\.)?(\w*+)[^\n]{0,160}(?:(?<=[(\[{])\s*+[^\n]{0,160})?)"
_SUBSTANCE = (
    _PROSE
    + rb"""|\b[A-Z_]{2}[A-Z\d_]+\b(?<!NOT_GIVEN)(?<!OMIT)(?<!UNSET)|\.read|\.(?:md|txt|json|ya?ml|j2)["'`]|["']text["'],"""
)
_DATA_KEYS = rb"system%b?|backstory|instructions?" % _SUFFIX
_JSON = (
    rb'"(?:%b)" ?: ?(?:\[|"(?:[^" ]{0,80} [^" ]{1,80}[ .]|[^"]{12}(?<=[\x80-\xff])))' % _DATA_KEYS,
    rb'"role" ?: ?"(?:system|developer)"',
    rb'"input_?schema" ?:|"type" ?: ?"function"|"function_?declarations"',
    rb'"parameters(?:_?json_?schema)?" ?:\s*+\{\s*+"(?:type|properties|required|additionalprop|\$schema)',
)
_YAML = (
    rb"\n[ \t-]*+(?:(?:%b) ?[:=](?:\s*+(?:[|>*\[]|\"{3}|'{3}|\S+ \S+[ .]|[\x80-\xff\"']{12}))"
    % _DATA_KEYS
    + rb"|\{? ?role ?[:=] ?[\"']?(?:system|developer)|input_?schema ?:|type: [\"']?function|function_?declarations:"
    rb"|parameters:\s*+\{? ?(?:type: [\"']?object|properties:))"
)
_GENERATED = (
    rb"@generated|do not edit|auto-?generated (?:file|code|by)|file (?:is|was) (?:auto-?|automatically )?generated"
)


def is_promising(path: str, data: bytes) -> bool:
    """Whether a source or data file is worth parsing."""
    data = b"\n" + data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    is_python = path.endswith(".py")
    data = b"".join(_without_docstrings(data)) if is_python else data
    lowered = data.lower()
    if path.endswith(paths.JSON_SUFFIXES):
        return any(re.search(hint, lowered) for hint in _JSON)
    if path.endswith(paths.DATA_SUFFIXES):
        return bool(re.search(_YAML, lowered)) and not _is_generated(lowered)
    is_hit = (
        any(re.search(hint, lowered) for hint in _CERTAIN)
        or any(_has_substance(data, lowered, hint, is_python) for hint in _KEYS)
        or (
            _has_substance(data, lowered, _DESCRIPTION, is_python)
            and any(re.search(hint, lowered) for hint in _DESCRIBED)
        )
    )
    return is_hit and not _is_generated(lowered)


def offsets(lowered: bytes) -> Iterator[int]:
    """Where source code may define or use a prompt or a tool."""
    return (
        match.start() for hint in (*_CERTAIN, *_KEYS, *_DESCRIBED, *_NEARBY) for match in re.finditer(hint, lowered)
    )


def _without_docstrings(data: bytes) -> Iterator[bytes]:
    """Libraries' docstrings are full of examples that look like the real thing."""
    parts = data.split(b'"""')
    for code, string in zip(parts[::2], [*parts[1::2], b""], strict=False):
        tail = code[-100:].rstrip(b" \t")
        is_docstring = tail.endswith(b"\n") and not tail.rstrip().endswith((b"(", b"[", b",", b"+", b"\\", b"'", b'"'))
        yield code if is_docstring else b'%b"""%b"""' % (code, string)


def _has_substance(data: bytes, lowered: bytes, hint: bytes, is_python: bool) -> bool:
    """Whether a value that follows the hint may lead to text, unlike those that libraries only pass on."""
    names: set[bytes] = set()
    matches = (match for match in re.finditer(hint, lowered) if not is_python or not re.search(rb"\w:$", match[0]))
    # A variable that is only assigned is found again where it is passed.
    starts = [(match.end(), not match[0].endswith(b" =")) for match in matches]
    for start, is_passed in starts:
        value = re.compile(_VALUE).match(data, start)
        assert value is not None
        name = value[2]
        if re.search(_SUBSTANCE, value[1]):
            return True
        if is_passed and name and name not in names and len(names) < 50:
            names.add(name)
            if b"\ndef %b(" % name in data or b"function %b(" % name in data or _is_imported(data, name):
                return True
            starts += ((end, True) for end in _ends(data, name + b" = "))
    return False


def _is_imported(data: bytes, name: bytes) -> bool:
    if name[:1].isupper() or name == b"cast":
        return name.endswith((b"Tool", b"Tools", b"Prompts"))  # other classes are mostly types
    end = max(
        data.rfind(b"\nimport ", 0, 20_000), data.rfind(b"\nfrom ", 0, 20_000), data.rfind(b"require(", 0, 20_000)
    )
    header = data[: data.find(b"\n\n", max(end, 0))]
    return name in header and name in header.replace(b",", b" ").replace(b"{", b" ").replace(b"}", b" ").split()


def _ends(data: bytes, needle: bytes) -> Iterator[int]:
    at = 0
    for _ in range(4):
        if not (at := data.find(needle, at) + 1):
            return
        yield at - 1 + len(needle)


def _is_generated(lowered: bytes) -> bool:
    is_minified = lowered.count(b"}") > 20 * (lowered.count(b"\n") + 10) and lowered.count(b"return") > 20
    comments = re.findall(rb"(?m)^ ?(?:#|//|/?\*).*", lowered[:1000])
    return is_minified or re.search(_GENERATED, b"".join(comments)) is not None
