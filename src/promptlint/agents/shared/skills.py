"""A skill, command or subagent: its pieces, and the traps in its frontmatter."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from promptlint.agents.shared.loader import ALWAYS, Loader, Source, Trigger
from promptlint.model import Edit, Kind, Piece
from promptlint.text.frontmatter import (
    STANDARD,
    Dialect,
    Frontmatter,
    find_frontmatter,
    misplaced_header,
    read_frontmatter,
)
from promptlint.text.markdown import count_lines

MAX_NAME, MAX_DESCRIPTION = 64, 1024  # the limits of the Agent Skills specification
_OPENING = STANDARD.opening + r"[\w-]+:"
_COMMENT_IN_DESCRIPTION = r"(?m)^description:[ \t]+[^\s\"'|>][^\n]*? (#[^\s#]\S*)"


class Skill(NamedTuple):
    """A skill, command or subagent."""

    source: Source
    front: Frontmatter
    name: str
    description: str
    home: str = ""  # the skills folder that it was found in
    kind: Kind = "skill"

    @property
    def folder_name(self) -> str:
        return posixpath.basename(self.source.folder)

    @property
    def body(self) -> str:
        return self.source.below(self.front)[0]

    def body_piece(self) -> Piece:
        return body_piece(self.kind, self.name, self.source, self.front)

    def listing(self, entry: str, trigger: Trigger = ALWAYS) -> Piece:
        """What the model is told of it before it loads."""
        last = self.source.text.count("\n", 0, max(self.front.end - 1, 0)) + 1
        component = "tools" if self.kind == "subagent" else "skills"
        return self.source.piece("listing", entry, trigger, name=self.name, end_line=last, component=component)


class Fault(NamedTuple):
    reason: str
    remedy: str
    key: str = ""  # of the frontmatter
    quote: bool = False  # quoting that key's value mends it


def body_piece(kind: Kind, name: str, source: Source, front: Frontmatter) -> Piece:
    body, line = source.below(front)
    trigger = Trigger("on-demand", f"when the {kind} is used")
    component = "tools" if kind == "subagent" else "skills"
    line = min(line, count_lines(source.text))
    return source.piece(kind, body, trigger, name=name, line=line, component=component)


def find_subagents(loader: Loader, homes: list[str], dialect: Dialect = STANDARD, own: str = "") -> list[Skill]:
    """The Markdown files in some folders whose frontmatter parses. In those that end in `own`, others are reported."""
    agents = []
    for home in homes:
        for source in map(loader.read, loader.files_in(home, ".md")):
            front = read_frontmatter(source.text, dialect)
            name = front.text("name") or source.path[len(home) + 1 : -3]
            agent = Skill(source, front, name, front.text("description"), home, "subagent")
            parses = check_header(loader, agent, dialect, "drops") if home.endswith(own) else not front.error
            if parses:
                agents.append(agent)
    return agents


def first_of_each(skills: Iterable[Skill], key: Callable[[Skill], str] = lambda skill: skill.name) -> list[Skill]:
    first: dict[str, Skill] = {}
    for skill in skills:
        first.setdefault(key(skill), skill)
    return list(first.values())


def locale_order(name: str) -> tuple[str, str]:
    """Sorts as JavaScript's localeCompare does on names: punctuation first; accents and case only break ties."""
    plain = unicodedata.normalize("NFD", name.lower())
    letters = "".join(char for char in plain if not unicodedata.combining(char))
    return letters.translate(str.maketrans("_-:.", "\1\2\3\4")), name.swapcase()


def missing(key: str) -> Fault:
    return Fault(f"it has no {key}", f"add {key}: to the frontmatter", key)


def not_text(key: str) -> Fault:
    return Fault(f"YAML does not read its {key} as text", f"put the {key} in quotes", key, quote=True)


def too_long(key: str, value: str, limit: int) -> Fault | None:
    if len(value) <= limit:
        return None
    return Fault(f"its {key} has {len(value):,} characters, and the limit is {limit:,}", f"shorten the {key}", key)


def check_header(loader: Loader, skill: Skill, dialect: Dialect, effect: str) -> bool:
    """Report frontmatter that the agent loses, whole or in part. False when it is lost whole."""
    source, front = skill.source, skill.front
    written = find_frontmatter(source.text)
    if not front.end and (misplaced_header(source.text) or re.match(_OPENING, source.text)):
        if written.end:
            fault = Fault("it starts with a byte order mark", "save the file as UTF-8 without one")
        elif re.match(dialect.opening, source.text):
            fault = Fault("its frontmatter is never closed", "end the frontmatter with a line of ---")
        else:
            fault = Fault("its frontmatter is not at the very start", "make --- the first line of the file")
        report(loader, skill, effect, fault)
        return False
    if "---" in written.header and front.end < written.end:
        fault = Fault("the frontmatter ends early, at a --- within it", "remove that ---")
        report(loader, skill, "loses part of the frontmatter of", fault)
    elif front.error:
        from promptlint.agents.shared.repairs import repaired

        edits = repaired(source, front, dialect)[1]
        remedy = "put the value in quotes" if edits else "correct the YAML; indent a long value below `description: |`"
        fault = Fault(f"its frontmatter is not valid YAML ({front.error})", remedy)
        report(loader, skill, effect, fault, edits[0].line if edits else front.error_line, edits)
    elif " #" in front.header and (cut := re.search(_COMMENT_IN_DESCRIPTION, front.header)):
        fault = Fault(f"YAML takes {cut[1]} for a comment", "put the description in quotes", "description", quote=True)
        if cut[1] not in skill.description:
            report(loader, skill, "cuts the description of", fault)
    return not front.error


def report(loader: Loader, skill: Skill, effect: str, fault: Fault, line: int = 0, edits: Iterable[Edit] = ()) -> None:
    if fault.quote:
        from promptlint.agents.shared.repairs import quoted_value

        edits = quoted_value(skill.source, skill.front, fault.key)
    loader.trap(
        f"{skill.kind}-not-loaded",
        skill.source.real,
        line or skill.front.line_of(fault.key),
        f"the agent {effect} this {skill.kind}: {fault.reason}",
        fault.remedy,
        subject=fault.key,
        edits=edits,
    )
