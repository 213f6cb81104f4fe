"""Steps for the agents that we know from their documentation. It gives no wrappers, so none are counted."""

import re
from collections.abc import Iterable

from promptlint.agents.shared.imports import Importer
from promptlint.agents.shared.loader import ALWAYS, Loader, Source, Trigger
from promptlint.agents.shared.mcp import servers
from promptlint.agents.shared.settings import read_settings
from promptlint.agents.shared.skill_search import SkillRules, find_skills
from promptlint.agents.shared.skills import first_of_each
from promptlint.model import Kind, Piece
from promptlint.text.frontmatter import Dialect, Frontmatter
from promptlint.text.wildcards import matches_file
from promptlint.tree import join

# No documentation says that an unquoted colon loses a header, and most recorded agents put up with one.
LENIENT = Dialect(quotes=r"^[^\"'].*: ")
MANUAL = Trigger("on-demand", "when someone names it")
CHOSEN = Trigger("on-demand", "when the model finds its description relevant")


def whole(source: Source, kind: Kind, trigger: Trigger, front: Frontmatter | None = None) -> Piece:
    """A file without its BOM and, if given, its frontmatter."""
    body, line = source.below(front or Frontmatter())
    return source.piece(kind, body, trigger, line=line if body else 1, suffix="\n")


def load_files(loader: Loader, names: Iterable[str], nested: Iterable[str] = ()) -> None:
    """Load the named files from the root down to the start folder, and the `nested` ones below it."""
    places = [(path, ALWAYS) for folder in loader.folders for path in loader.existing(folder, names)]
    for folder, trigger in loader.nested(*map(re.escape, nested)):
        places += [(path, trigger) for path in loader.existing(folder, nested)]
    loader.pieces += [whole(loader.read(path), "instructions", trigger) for path, trigger in places]


def load_rule(
    loader: Loader, source: Source, front: Frontmatter, trigger: Trigger, importer: Importer | None = None
) -> None:
    """Load a rule. For one that the model may choose, the description always loads."""
    piece = whole(source, "rule", trigger, front)
    if trigger == CHOSEN:
        entry = f"- {front.text('name') or source.path}: {front.text('description')}\n"
        loader.pieces.append(source.piece("listing", entry, end_line=piece.line))
    loader.pieces += importer.expand(piece, source, trigger) if importer else [piece]


def scoped(loader: Loader, front: Frontmatter, key: str, folder: str) -> Trigger:
    """The trigger for the patterns under a key."""
    patterns = front.patterns(key)
    return loader.on_match(patterns, folder, matches_file) if patterns else MANUAL


def load_skills(
    loader: Loader, rules: SkillRules, folders: Iterable[tuple[str, Trigger]] = (), honours: tuple[str, ...] = ()
) -> None:
    """List skills by name and description. `honours` names the frontmatter keys that can keep one off the list."""
    found = [
        (skill, folder, trigger)
        for folder, trigger in folders or [(folder, ALWAYS) for folder in loader.folders[::-1]]
        for skill in find_skills(loader, rules._replace(dialect=LENIENT), [folder])
    ]
    kept = {skill.source.path for skill in first_of_each(skill for skill, _, _ in found)}
    for skill, folder, trigger in found:
        if skill.source.path in kept:
            if "paths" in honours and skill.front.items("paths"):
                trigger = scoped(loader, skill.front, "paths", folder)
            if not ("disable-model-invocation" in honours and skill.front.is_true("disable-model-invocation")):
                loader.pieces.append(skill.listing(f"- {skill.name}: {skill.description}\n", trigger))
            loader.pieces.append(skill.body_piece())


def load_servers(loader: Loader, name: str) -> None:
    paths = (join(folder, name) for folder in loader.folders)
    for server in servers(loader, read_settings(loader, paths, "JSONC", "starts no server"), "mcpServers"):
        loader.pieces += server.only(None, server.settings.get("disabledTools")).tool_pieces(f"{server.name}_")
