import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from promptlint.agents.paths import TOP_FOLDER_NAMES
from promptlint.agents.shared.unread import is_material
from promptlint.model import Finding, Piece
from promptlint.scan import Scan
from promptlint.tree import Tree, folders_down_to, is_vendored_or_fixture, join
from promptlint.tree.on_purpose import is_absent_on_purpose, list_submodules

from ._load_issues import IssueKinds
from ._orders_to_read import find_orders, find_paths, is_link_target

SEVERITY = "warning"
ISSUE_KINDS: IssueKinds = {}  # it is about lost guidance, but looks for itself

_INSTRUCTIONS = ("instructions", "import", "rule")
_PROCEDURES = ("skill", "subagent", "command")  # these often speak of files that a run makes, or of other projects
_MAX_PATHS = 1000  # that are looked up for one file
_PLAIN_PATH = r"[\w./%-]*\w\.\w+"
_PLACEHOLDER = r"(?i)\.\.\.|path/to|(?<![a-z])(?:your|my|some|example|sample|foo|bar|x+|n{2,}|y{4}|name|file)(?![a-z])"
_BUILT = r"(?:^|/)(?:node_modules|vendor|dist|build|out|output|target|tmp|temp|generated[\w-]*|\.venv|\.git)/"
_FOLDERS_OF_DOCUMENTS = ("docs", "doc", "references", "reference")
_AGENT_FOLDERS = tuple(f"{name}/" for name in TOP_FOLDER_NAMES)
_WELL_KNOWN = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", "README.md")
_LONGEST_LEAD = 100  # characters between a verb and its file
_READS = r"(?i)\b(?:read|see|consult|follow|refer)\b"
_WRITES = r"(?i)\b(?:creat|generat|writ|sav|updat|append|record|produc|output|stor(?:e|ing)|log\b|add\b|track)"


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    readers: dict[str, tuple[Piece, list[str]]] = {}
    for context in scan.contexts:
        for piece in context.pieces:
            if context.kind == "agent" and _is_own_prose(piece):
                readers.setdefault(piece.path, (piece, []))[1].append(context.name)
    files = _Files(scan.scope.tree, [piece for piece, _ in readers.values()])
    for piece, contexts in readers.values():
        paths = sorted(find_paths(piece.body))[:_MAX_PATHS]
        missing = {path for path in paths if files.is_missing(path, piece) and files.belongs_here(path, piece)}
        for path, offset in find_orders(piece.body, missing) if missing else ():
            if not files.is_absent_on_purpose(path, piece) and not files.is_made_by_agent(path):
                yield Finding(
                    piece.path,
                    piece.line_of(piece.body.count("\n", 0, offset)),
                    f"this sends the agent to {path}, and there is no such file",
                    files.find_remedy(path),
                    contexts=tuple(contexts),
                    subject=path,
                )


def _is_own_prose(piece: Piece) -> bool:
    if piece.kind not in (*_INSTRUCTIONS, *_PROCEDURES) or piece.secret or is_vendored_or_fixture(piece.path):
        return False
    if piece.kind == "instructions" and piece.load != "always":
        return not is_material(posixpath.dirname(piece.path))
    return piece.kind != "import" or piece.path.endswith(".md")


class _Files:
    """Looks for a file in every place that a written path may mean."""

    def __init__(self, tree: Tree, pieces: list[Piece]) -> None:
        self._tree = tree
        self._pieces = pieces

    def is_missing(self, written: str, piece: Piece) -> bool:
        if not re.fullmatch(_PLAIN_PATH, written) or written.startswith("/"):
            return False
        places = _list_places(written, piece)
        if not places or any(self._tree.real(path) is not None or self._tree.link_problem(path) for path in places):
            return False
        ending = "/" + re.sub(r"^(?:\.\.?/)+", "", unquote(written))
        return not any(f"/{path}".lower().endswith(ending.lower()) for path in self._find_namesakes(written))

    def belongs_here(self, written: str, piece: Piece) -> bool:
        """Whether a path surely stands for a file of this repository."""
        is_link_text = re.search(rf"{re.escape(written)}`?\]\((?!{re.escape(written)})", piece.body)
        if is_link_text or re.search(_PLACEHOLDER, written) or re.search(_BUILT, written):
            return False
        is_link = is_link_target(written, piece.body)
        first, _, rest = written.removeprefix("./").partition("/")
        if written.startswith(_AGENT_FOLDERS):
            return True
        if piece.kind in _PROCEDURES:
            if first == "..":  # a skill that was copied in may link to the collection that it came from
                return self._has_folder(written, piece) or len(self._find_namesakes(written)) == 1
            return (piece.kind == "skill" and (is_link or first == "references")) or self._has_folder(written, piece)
        if is_link:
            return True
        if not rest:  # a bare name is often that of a file somewhere else
            plain_order = rf"(?i)\bread (?:and follow )?\W*{re.escape(written)}"
            return written in _WELL_KNOWN or bool(re.search(plain_order, piece.body))
        return first in _FOLDERS_OF_DOCUMENTS or any(map(self._tree.is_folder, _list_places(first, piece)))

    def _has_folder(self, written: str, piece: Piece) -> bool:
        folder = posixpath.dirname(written.removeprefix("./"))
        return bool(folder) and any(map(self._tree.is_folder, _list_places(folder, piece)))

    def is_made_by_agent(self, written: str) -> bool:
        """Whether some instruction says to write a file of that name."""
        name = posixpath.basename(written)
        lines = (line for piece in self._pieces if name in piece.body for line in piece.body.split("\n"))
        leads = (line.partition(name)[0][-_LONGEST_LEAD:] for line in lines if name in line)
        return any(re.search(_WRITES, lead) and not re.search(_READS, lead) for lead in leads)

    def is_absent_on_purpose(self, written: str, piece: Piece) -> bool:
        places = _list_places(written, piece)
        submodules = [join(folder, written) for folder in list_submodules(self._tree)]
        if any(map(self._tree.is_file, submodules)):
            return True
        return any(is_absent_on_purpose(self._tree, path) for path in places)

    def find_remedy(self, written: str) -> str:
        namesakes = self._find_namesakes(written)
        if len(namesakes) == 1:
            return f"if it is now {namesakes[0]}, write that; else remove the pointer"
        return "correct the path, restore the file, or remove the pointer"

    def _find_namesakes(self, written: str) -> list[str]:
        return self._paths_by_name.get(posixpath.basename(unquote(written)).lower(), [])

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._tree.files:
            paths.setdefault(path.rpartition("/")[2].lower(), []).append(path)
        return paths


def _list_places(written: str, piece: Piece) -> list[str]:
    """Where a path leads from the file's folder and each one above it. None at all if it leaves the repository."""
    folders = folders_down_to(posixpath.dirname(piece.path))[::-1]
    places = [posixpath.normpath(join(folder, unquote(written))) for folder in folders]
    return [] if places[0].startswith("../") else [path for path in places if not path.startswith("../")]
