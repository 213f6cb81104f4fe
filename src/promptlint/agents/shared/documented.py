"""Steps for the agents that we know from their documentation. It gives no wrappers, so none are counted."""

import re
from collections.abc import Iterable

from promptlint.agents.shared.imports import Importer
from promptlint.agents.shared.loader import ALWAYS, Loader, Source, Trigger
from promptlint.agents.shared.mcp import read_servers
from promptlint.agents.shared.settings import read_settings
from promptlint.agents.shared.skill_search import SkillRules, find_skills
from promptlint.agents.shared.skills import Skill
from promptlint.model import Kind, Piece
from promptlint.text.frontmatter import Dialect, Frontmatter
from promptlint.text.wildcards import matches_file
from promptlint.tree import join

# No documentation says that an unquoted colon loses a header, and most recorded agents put up with one.
LENIENT = Dialect(quotes=r"^[^\"'].*: ")
WHEN_NAMED = Trigger("on-demand", "when someone names it")
WHEN_RELEVANT = Trigger("on-demand", "when the model finds its description relevant")


def make_file_piece(source: Source, kind: Kind, trigger: Trigger, front: Frontmatter | None = None) -> Piece:
    """Make a piece of a whole file, without its BOM and, if given, its frontmatter."""
    body, line = source.text_below(front or Frontmatter())
    return source.piece(kind, body, trigger, line=line if body else 1, suffix="\n")


def load_files(loader: Loader, names: Iterable[str], nested: Iterable[str] = ()) -> None:
    """Load the named files from the root down to the start folder, and the `nested` ones below it."""
    places = [(path, ALWAYS) for folder in loader.folders for path in loader.find_existing(folder, names)]
    for folder, trigger in loader.find_nested_folders(*map(re.escape, nested)):
        places += [(path, trigger) for path in loader.find_existing(folder, nested)]
    loader.pieces += [make_file_piece(loader.read(path), "instructions", trigger) for path, trigger in places]


def load_rule(
    loader: Loader, source: Source, front: Frontmatter, trigger: Trigger, importer: Importer | None = None
) -> None:
    """Load a rule. For one that the model may choose, the description always loads."""
    piece = make_file_piece(source, "rule", trigger, front)
    if trigger == WHEN_RELEVANT:
        entry = f"- {front.text('name') or source.path}: {front.text('description')}\n"
        loader.pieces.append(source.piece("listing", entry, end_line=piece.line))
    loader.pieces += importer.expand(piece, source, trigger) if importer else [piece]


def read_scope(loader: Loader, front: Frontmatter, key: str, folder: str) -> Trigger:
    """Make the trigger for the patterns under a key. With no patterns, the rule loads only when someone names it."""
    patterns = front.patterns(key)
    return loader.make_pattern_trigger(patterns, folder, matches_file) if patterns else WHEN_NAMED


def load_skills(
    loader: Loader, rules: SkillRules, folders: Iterable[tuple[str, Trigger]] = (), honours: tuple[str, ...] = ()
) -> None:
    """List skills by name and description. `honours` names the frontmatter keys that can keep one off the list."""
    places = folders or [(folder, ALWAYS) for folder in reversed(loader.folders)]
    first_by_name: dict[str, tuple[Skill, str, Trigger]] = {}
    for folder, trigger in places:
        for skill in find_skills(loader, rules._replace(dialect=LENIENT, judges_others=False), [folder]):
            first_by_name.setdefault(skill.name, (skill, folder, trigger))
    for skill, folder, trigger in first_by_name.values():
        if "paths" in honours and skill.front.items("paths"):
            trigger = read_scope(loader, skill.front, "paths", folder)
        is_unlisted = "disable-model-invocation" in honours and skill.front.is_true("disable-model-invocation")
        if not is_unlisted:
            loader.pieces.append(skill.listing(f"- {skill.name}: {skill.description}\n", trigger))
        loader.pieces.append(skill.body_piece())


def load_servers(loader: Loader, name: str, folders: Iterable[str] = ()) -> None:
    paths = (join(folder, name) for folder in folders or loader.folders)
    for server in read_servers(loader, read_settings(loader, paths, "JSONC", "starts no server"), "mcpServers"):
        loader.pieces += server.filter_tools(None, server.settings.get("disabledTools")).tool_pieces(f"{server.name}_")
