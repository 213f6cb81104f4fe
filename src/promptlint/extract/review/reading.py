"""Reads a plan that someone has edited, and checks it against the repository."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from promptlint.advice.globs.scoped import scope_in_file
from promptlint.config.load import parse_toml
from promptlint.config.schema import strings, table, validate
from promptlint.errors import PromptlintError, unknown
from promptlint.extract.globs import check_globs, from_root
from promptlint.extract.moves import Move
from promptlint.extract.review.checksums import Located, locate_section
from promptlint.extract.wording.label import check_description
from promptlint.extract.wording.naming import check_name
from promptlint.extract.workspace import CannotMove
from promptlint.text.globs import expand_braces
from promptlint.tree import Tree

DESTINATIONS = ("skill", "rule", "keep")
_STRING = {"type": "string"}
_MOVE = table({"section": _STRING, "to": _STRING, "name": _STRING, "description": _STRING, "paths": strings("")})
_PLAN = table(
    {
        "move": {"type": "array", "items": {"type": "object"}},
        "checksums": {"type": "object", "additionalProperties": _STRING},
    }
)


def read_plan(content: bytes, file: str, tree: Tree) -> list[Move]:
    """The moves that a plan chooses. An error names the file and the move."""
    document = parse_toml(content, file)
    if not document:
        raise PromptlintError(f"{file} is not a plan: it has no [[move]]")
    validate(document, _PLAN, file)
    chosen: list[tuple[Move, Located]] = []
    for number, entry in enumerate(document.get("move", ()), 1):
        where = f"{file}: move {entry['section']!r}" if "section" in entry else f"{file}: move {number}"
        validate(entry, _MOVE, where)
        with _errors_at(where):
            if move := _read_move(entry):
                located = _locate_unchanged(move.section, document.get("checksums", {}), tree)
                if move.paths:
                    _check_each_glob(move, located.path, tree)
                chosen.append((move, located))
    with _errors_at(file):
        _check_no_overlap(chosen)
        return _unify_shared_names([move for move, _ in chosen])


@contextmanager
def _errors_at(where: str) -> Iterator[None]:
    try:
        yield
    except PromptlintError as error:
        raise PromptlintError(f"{where}: {error}") from error


def _read_move(entry: Mapping[str, Any]) -> Move | None:
    """None for one that is kept. A skill's `paths` are passed over, since the plan may have proposed a rule."""
    for key in ("section", "to"):
        if key not in entry:
            raise PromptlintError(f"it needs the key {key!r}")
    if entry["to"] not in DESTINATIONS:
        raise unknown("destination", entry["to"], DESTINATIONS)
    if entry["to"] == "keep":
        return None
    paths = tuple(entry.get("paths", ())) if entry["to"] == "rule" else ()
    move = Move(entry["section"], entry["to"], entry.get("name", ""), entry.get("description", "").strip(), paths)
    if move.name:
        check_name(move.name)
    if move.description:
        check_description(move.description)
    return move


def _check_each_glob(move: Move, path: str, tree: Tree) -> None:
    """A misspelt glob among good ones would leave some files without the rule. Its author's own may match none yet."""
    own = scope_in_file(path, tree.text(path), None, tree)
    stated = tuple(glob.removeprefix("./") for glob in expand_braces(own.globs)) if own.is_stated else ()
    try:
        for glob in (glob for glob in move.paths if not glob.endswith(stated)):
            check_globs(from_root([glob], "", tree), tree)
    except CannotMove as error:
        raise PromptlintError(str(error)) from error


def _locate_unchanged(address: str, checksums: Mapping[str, str], tree: Tree) -> Located:
    """A move that the reviewer added has no checksum, and is taken to be about the text as it is."""
    remedy = 'set its `to` to "keep", or make a new plan'
    try:
        located = locate_section(tree, address)
    except PromptlintError as error:
        if address in checksums:
            raise PromptlintError(f"its text has changed or moved since the plan was made; {remedy}") from error
        raise
    if checksums.get(address, located.checksum) != located.checksum:
        raise PromptlintError(f"its text has changed since the plan was made; {remedy}")
    return located


def _check_no_overlap(chosen: Sequence[tuple[Move, Located]]) -> None:
    in_order = sorted(chosen, key=lambda pair: (pair[1].path, pair[1].line, -pair[1].end_line))
    for (outer, above), (inner, below) in pairwise(in_order):
        if above.path == below.path and below.line <= above.end_line:
            problem = "is moved twice" if above == below else f"is part of {outer.section!r}, which moves too"
            raise PromptlintError(f'{inner.section!r} {problem}; set one of the two to "keep"')


def _unify_shared_names(moves: Sequence[Move]) -> list[Move]:
    """Moves with one name share a file, which gets all of their descriptions and paths."""
    groups: dict[str, list[Move]] = {}
    for move in moves:
        groups.setdefault(move.name, []).append(move)
    return [_unify(move, groups[move.name]) if move.name else move for move in moves]


def _unify(move: Move, group: Sequence[Move]) -> Move:
    if any(other.to != move.to for other in group):
        raise PromptlintError(f"a skill and a rule are both named {move.name!r}; rename one, or give them one `to`")
    description = " ".join(dict.fromkeys(other.description for other in group if other.description))
    if description:
        with _errors_at(f"the descriptions of the moves named {move.name!r} are joined, so keep only one"):
            check_description(description)
    paths = tuple(dict.fromkeys(glob for other in group for glob in other.paths))
    return move._replace(description=description, paths=paths)
