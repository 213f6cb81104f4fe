"""Writes the frontmatter of skills and rules."""

import json
import re
from collections.abc import Collection, Mapping, Sequence

from promptlint.agents.shared.rule_form import RuleForm
from promptlint.extract.markdown.cut import newline_of
from promptlint.text.frontmatter import find_frontmatter

Entries = Mapping[str, str]  # each value as it is written after the colon


def quoted(text: str) -> str:
    # A JSON string is a double-quoted YAML scalar. Some readers end the frontmatter at any "---", even a quoted one.
    return json.dumps(" ".join(text.split()), ensure_ascii=False).replace("---", r"-\x2d-")


def header(entries: Entries) -> str:
    return f"---\n{_lines(entries)}---\n\n"


def scoping_entries(form: RuleForm, globs: Sequence[str]) -> Entries:
    """What makes a rule load for these files alone."""
    values = {
        "list": "".join(f"\n  - {quoted(glob)}" for glob in globs),
        "commas": ",".join(globs),
        "quoted commas": quoted(",".join(globs)),
    }
    return {form.paths_key: values[form.paths_style], **form.when_scoped}


def with_entries(text: str, entries: Entries, without: Collection[str] = ()) -> str:
    """A file with these entries set in its frontmatter, and those `without` gone. All else stays as it is."""
    front, newline = find_frontmatter(text), newline_of(text)
    if not front.end:
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        return mark + header(entries).replace("\n", newline) + text.removeprefix(mark)
    waiting = dict(entries)

    def replace(entry: re.Match[str]) -> str:
        if entry[1] in waiting:
            return _lines({entry[1]: waiting.pop(entry[1])}).replace("\n", newline)
        return "" if entry[1] in entries or entry[1] in without else entry[0]

    new = re.sub(r"(?m)^([\w-]+)[ \t]*:.*\n(?:[ \t-].*\n)*", replace, front.header)
    start = text.index("\n") + 1
    return text[:start] + new + _lines(waiting).replace("\n", newline) + text[start + len(front.header) :]


def _lines(entries: Entries) -> str:
    return "".join(f"{key}:{value if value[:1] == chr(10) else ' ' + value}\n" for key, value in entries.items())
