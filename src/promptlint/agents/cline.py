"""Cline CLI. It takes rules from the start folder alone, and skills from the root alone."""

import posixpath
import re
from dataclasses import replace

from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.loader import Agent, Loader, Source
from promptlint.agents.shared.scoping import limits_files, note_unscoped
from promptlint.agents.shared.skill_search import SkillRules, find_skills
from promptlint.agents.shared.skills import Skill, locale_order
from promptlint.agents.shared.unread import note_misnamed_rules
from promptlint.model import Kind, Piece
from promptlint.model.issues import IssueKind, Message, SkillFault, SkillProblem
from promptlint.text.frontmatter import Dialect, Frontmatter, read_frontmatter
from promptlint.tree import join

_RULE_FOLDERS = (".clinerules", ".cline/rules")
_RULE_ENDINGS = (".md", ".markdown", ".txt")
_UNQUOTED_GLOB = r"(?m)^(\w+): +(\*.{0,200})"  # YAML takes it for an alias
_CORRECT_IT = "correct the frontmatter, or remove it"
_UNREAD_RULE = r"(?!(?:workflows|skills|hooks)/)(?:.*/.*\.md|.*\.mdc)"  # those folders hold no rules
_DIALECT = Dialect(opening=r"\ufeff?---\r?\n", closing=r"---(?<=\n---)\r?\n?")
_SKILL_TOOL_TOKENS = 225  # the tool that lists skills is sent only once there is one


def _find_mistyped_key(front: Frontmatter, *text_keys: str) -> str:
    types = {"disabled": bool, "enabled": bool} | dict.fromkeys(text_keys, str)
    return next((key for key, wanted in types.items() if not isinstance(front.data.get(key), wanted | None)), "")


def _is_disabled(front: Frontmatter) -> bool:
    disabled = front.data.get("disabled")
    return front.data.get("enabled") is False if disabled is None else disabled is True


def _find_fault(skill: Skill) -> SkillFault | None:
    key = _find_mistyped_key(skill.front, "name", "description")
    if key in ("name", "description"):
        return SkillFault(SkillProblem.NOT_TEXT, key)
    if key:
        return SkillFault(Message(f"{key}: is neither true nor false", "write true or false, without quotes"), key)
    if not skill.body.strip():
        return SkillFault(Message("it has no text below its frontmatter", "write its instructions there"))
    return None


_SKILLS = SkillRules(
    own=(".cline/skills", ".clinerules/skills"),
    others=(".claude/skills", ".agents/skills"),
    depth=1,
    dot_folders=True,
    dialect=_DIALECT,
    required=(),
    accepts_plain_text=True,
    fault=_find_fault,
)


def load(loader: Loader) -> None:
    rules: dict[str, Piece] = {}  # of two with one name, in any letter case, the later is sent
    for path, name in _find_rule_files(loader).items():
        rules |= _read_rule(loader, loader.read(path), name)
    loader.pieces += wrap_pieces([rules[name] for name in sorted(rules, key=locale_order)], "\n# Rules\n")
    _load_skills(loader)
    why = Message(
        "it reads only .md and .txt files that lie directly in the folder",
        "put it directly in the folder, with a name that ends in .md",
    )
    for folder in _RULE_FOLDERS:
        note_misnamed_rules(loader, join(loader.start, folder), _UNREAD_RULE, why)


def _find_rule_files(loader: Loader) -> dict[str, str]:
    """Each path, with the name that the rule has unless its frontmatter gives one."""
    names = dict.fromkeys(loader.find_existing(loader.start, ["AGENTS.md"]), "Workspace AGENTS.md")
    names |= dict.fromkeys(loader.find_existing(loader.start, [".clinerules"]), ".clinerules")
    for folder in _RULE_FOLDERS:
        for path in loader.files_in(join(loader.start, folder), "", depth=1):
            if path.lower().endswith(_RULE_ENDINGS):
                names[path] = posixpath.basename(path).rpartition(".")[0]
    return names


def _read_rule(loader: Loader, source: Source, default_name: str) -> dict[str, Piece]:
    """The rule by its name in lower case; nothing if Cline drops it."""
    front = read_frontmatter(source.text, _DIALECT)
    if front.error:
        glob = re.search(_UNQUOTED_GLOB, front.header)
        remedy = f'put the pattern in quotes: {glob[1]}: "{glob[2].strip()}"' if glob else _CORRECT_IT
        _note_dropped(loader, source, front.error_line, f"its frontmatter is not valid YAML ({front.error})", remedy)
        return {}
    if key := _find_mistyped_key(front, "name"):
        _note_dropped(loader, source, front.line_of(key), f"{key}: has a value of the wrong type", _CORRECT_IT)
        return {}
    body, line = source.text_below(front)
    if _is_disabled(front) or not body.strip():
        return {}
    if limits_files(front, "paths"):
        remedy = "make it a skill, or remove paths: if every request needs it"
        note_unscoped(loader, source, front.line_of("paths"), "Cline ignores paths:", remedy)
    name = front.text("name").strip() or default_name
    kind: Kind = "instructions" if source.folder == loader.start else "rule"
    line += body.count("\n", 0, len(body) - len(body.lstrip()))
    return {name.lower(): source.piece(kind, body.strip(), line=line, prefix=f"## {name}\n", suffix="\n\n")}


def _note_dropped(loader: Loader, source: Source, line: int, reason: str, remedy: str) -> None:
    message = Message(f"Cline drops this file: {reason}", remedy)
    loader.note(IssueKind.INVALID_SETTINGS, source.real, line, message, subject=loader.agent.title)


def _load_skills(loader: Loader) -> None:
    last_of_each = {skill.name.lower(): skill for skill in find_skills(loader, _SKILLS, [""])}
    skills = [skill for skill in last_of_each.values() if not _is_disabled(skill.front)]
    entries = [skill.listing(f" {skill.name},") for skill in skills]
    if entries:
        entries[0] = replace(entries[0], hidden_tokens=_SKILL_TOOL_TOKENS)
    loader.pieces += [*entries, *(skill.body_piece() for skill in skills)]


AGENT = Agent(
    name="cline",
    title="Cline",
    load=load,
    folders=(".cline", ".clinerules"),
    files=(".clinerules", ".clinerules/**"),
    skill_folders=_SKILLS.folders,
    version="3.0.76",
    fixed_tokens=2776,
    marker_paths=(".clinerules", ".cline"),
)
