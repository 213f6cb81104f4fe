"""Guesses, without parsing, whether a value in source code holds text, by following its names through the file."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

# The opening of a string that may hold text.
PROSE = (
    rb"""(?:"{3}|'{3}|`\\?(?:\n|$)"""  # one that is made for several lines
    rb"""|`(?<![^\s=(:,]`)[^`\n]{1,160}+(?:\n|$)"""  # a template that goes on: `# Role
    rb"""|["'`](?<![^\Wfr].)(?:"""  # a quote that no word comes before, and then:
    rb"""(?!\.\w)[^\n"'` ,)\]]{1,40},? [^\n"'` ]{1,40}[ .'"]"""  # two words: "Be kind."
    rb"""|(?:\\n){1,3}[\w#<*-]| \w+ """  # text that is added on: "\nRules", " and then"
    rb"""|[\x80-\xff]{12}|[^\n"'` ]{200}))"""  # text without spaces
)
# A value, to the end of its line or, after an opening bracket, of the next. In `await self.build(a)` the groups are
# `self.build(a)`, `build` and `(`.
_VALUE = rb"[\s(\[{*.]*+(?:await |new )?((?:self\.|this\.)?(\w*+)(\(?)[^\n]{0,210}(?:(?<=[(\[{])\s*+[^\n]{0,210})?)"
_SUBSTANCE = PROSE + (
    rb"|\b[A-Z_]{2}[A-Z\d_]+\b(?<!NOT_GIVEN)(?<!OMIT)(?<!UNSET)"  # a constant: BASE_RULES
    rb"""|\.read|readFile|\.(?:md|txt|json|ya?ml|j2)["'`]"""  # a file: path.read_text(), "rules.md"
    rb"""|["'] \* \d|["']text["'],"""  # "word " * 100, and a content block: {"type": "text", ...}
)
# The `rules` and `tone` of `import { rules, style as tone } from` and `from texts import rules, tone`.
_IMPORTED = rb"(?:import|as|const|[,{(\n])\s*+(\w++)(?=[,;\n]|$| ?[})]| from| =|  #)"
# "user" and ", ", whose closing quote must not pass for the opening of prose.
_SHORT_STRING = rb"""(?<!["'])(["'])(?:, |[\w-]{1,199}+(?<!text))\1(?! \*)"""
_PASSED_ON = rb"[a-z_.]++(?:[,;]|$)"  # a bare name: `self.prompt,`
# In the name of a function that is worth following: load_rules, get_tools.
_MAKES_TEXT = rb"prompt|instruct|system|persona|templ|render|load|read|build|tools$|description|policy|guid|rules"
_MAX_NAMES_FOLLOWED = 50
_FUNCTION_BYTES = 8000  # in which its first returns are looked for


def may_hold_text(code: bytes) -> bool:
    """Whether code writes a sentence, names a constant or reads a file."""
    return re.search(_SUBSTANCE, code) is not None


def lead_to_text(data: bytes, keys: Iterable[re.Match[bytes]], is_python: bool) -> bool:
    """Whether a value after one of the keys may lead to text, unlike those that libraries only pass on."""
    keys = (key for key in keys if not (is_python and _is_only_declared(key)))
    starts = [(key.end(), not key[0].startswith((b"tool", b"description"))) for key in keys]
    names, imported = {b"", b"z"}, cache(lambda: _imported(data))
    for start, is_prompt in starts:
        if not (value := re.compile(_VALUE).match(data, start)):
            continue
        code, name, is_called = value[1].partition(b"  # ")[0], value[2], value[3] == b"("
        if not re.match(_PASSED_ON, code) and may_hold_text(re.sub(_SHORT_STRING, b"0", code)):
            return True
        is_lead = is_prompt or not is_called or re.search(_MAKES_TEXT, name.lower())
        if not is_lead or name in names or len(names) > _MAX_NAMES_FOLLOWED:
            continue
        names.add(name)
        if name in imported():
            return True
        python_opening = b"def " if is_called or is_prompt else b"\ndef "
        opening = python_opening if is_python else b"function "
        definition = data.find(b"%b%b(" % (opening, name))
        if definition >= 0 and is_called:
            returns = re.compile(rb"return\b").finditer(data, definition, definition + _FUNCTION_BYTES)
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
