import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

from promptlint.agents.claude.paths import PLUGIN_FOLDER
from promptlint.agents.paths import TOP_FOLDER_NAMES
from promptlint.agents.shared.folders import is_archived, is_sample_folder
from promptlint.agents.shared.installed_skills import is_installed, is_one_of_a_collection
from promptlint.model import Finding, Piece
from promptlint.model.findings import Member
from promptlint.model.pieces import INSTRUCTION_KINDS
from promptlint.scan import Scan
from promptlint.text.generated import find_generated_blocks, overlapping
from promptlint.tree import folders_down_to, is_vendored_or_fixture, join

from ._orders_to_read import Order, find_orders, find_paths, is_document, list_possible_orders
from ._pointer_groups import describe_pointers, join_groups
from ._successors import find_successor
from ._written_paths import WrittenPaths, leaves_repository

SEVERITY = "warning"
ABOUT_LOADING = True
MIN_GROUP_SIZE = 2

_PROCEDURES = ("skill", "subagent", "command")  # these often speak of files that a run makes, or of other projects
_MAX_PATHS = 1000  # that are looked up for one file
_LONGEST_LEAD = 100  # characters between a verb and its file
_LONGEST_INTRODUCTION = 1000  # characters before a pointer that may say where its file lies
_LONGEST_SEQUEL = 400  # characters after it, that may say to make the file
_MAKES_IT = r"(?i)\bif [^\n]{0,60}(?:exist|missing)[^\n]{0,30}\bcreate\b|\bcreate (?:it|the file) if\b"
_OTHER_REPOSITORY = r"(?i)\b(?:sibling|(?:an)?other|separate|companion|parent|upstream)\W+(?:[\w-]+\W+){0,2}repo"
_PLAIN_PATH = r"(?!/)[\w./%-]*\w\.\w+"
_PLACEHOLDER = r"(?i)\.\.\.|path/to|(?<![a-z])(?:your|my|some|example|sample|foo|bar|x+|n{2,}|y{4}|name|file)(?![a-z])"
_KIND_FOR_A_NAME = r"(?:^|/)(?:command|component|feature|module|subagent|topic)\.md$"
_LETTER_FOR_A_FOLDER = r"/[A-Z]/"  # "For package P, read internal/P/AGENTS.md"
_BUILT = r"(?:^|/)(?:node_modules|vendor|dist|build|out|output|target|tmp|temp|generated[\w-]*|\.venv|\.git)/"
_FOLDERS_OF_DOCUMENTS = ("docs", "doc", "references", *TOP_FOLDER_NAMES)
_PARTS_OF_A_SKILL = ("references/", "reference/")
_WELL_KNOWN = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", "README.md")
_IN_MANY_REPOSITORIES = r"(?i)^\.github/(?:contributing|pull_request_template)\.md"  # a procedure looks for these
_READS = r"(?i)\b(?:read|see|consult|follow|refer)\b"
_WRITES = r"(?i)\b(?:creat|generat|writ|sav|updat|append|record|produc|output|stor(?:e|ing)|log\b|add\b|track)"
_REMEDY = "correct the path, restore the file, or remove the pointer"


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    return join_groups(list(_find_pointers(scan)))


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    first = parts[0]
    found = next((part for part in parts if part.help != _REMEDY), None)
    remedy = f"for each, {_REMEDY}"
    if found:
        place = f"on line {found.line}" if found.path == first.path else f"at {found.path}:{found.line}"
        remedy = f"start {place}: {found.help}"
    return Finding(first.path, first.line, describe_pointers(parts), remedy, subject="all")


def _find_pointers(scan: Scan) -> Iterator[Finding]:
    pieces: dict[str, Piece] = {}
    contexts: dict[str, list[str]] = {}
    for context in scan.contexts:
        for piece in context.pieces:
            if context.kind != "app" and _is_own_prose(piece):
                pieces.setdefault(piece.path, piece)
                contexts.setdefault(piece.path, []).append(context.name)
    paths = WrittenPaths(scan.scope.tree)
    lines_with = cache(partial(_list_lines_with, [piece.body for piece in pieces.values()]))
    for piece in pieces.values():
        for order in _find_broken(paths, piece):
            if order.form == "pointer" or not _is_made_by_agent(order.path, lines_with):
                finding = _make_finding(paths, piece, order, contexts[piece.path])
                if not _is_in_a_tools_block(piece, finding.line):
                    yield finding


def _is_in_a_tools_block(piece: Piece, line: int) -> bool:
    """A block that a tool adds to a file speaks of that tool's own documents."""
    blocks = overlapping(find_generated_blocks(piece.file_text), line, line)
    return any(block.line > 1 for block in blocks)


def _is_own_prose(piece: Piece) -> bool:
    if piece.kind not in (*INSTRUCTION_KINDS, *_PROCEDURES) or piece.secret or is_vendored_or_fixture(piece.path):
        return False
    if is_archived(piece.path):
        return False
    if piece.kind == "instructions" and piece.load != "always":
        return not is_sample_folder(posixpath.dirname(piece.path))
    return piece.kind != "import" or (piece.path.endswith(".md") and "CHANGELOG" not in piece.path)


def _find_broken(paths: WrittenPaths, piece: Piece) -> Iterator[Order]:
    """The first order to read each file that is missing. Only a text that names such a file is parsed."""
    named = sorted(path for path in find_paths(piece.body) if _is_worth_looking_up(path, piece))[:_MAX_PATHS]
    missing = {
        path
        for path in named
        if paths.is_missing(path, piece.path)
        and any(_is_meant_here(paths, order, piece) for order in list_possible_orders(piece.body, path))
    }
    for order in islice(find_orders(piece.body, missing), _MAX_PATHS) if missing else ():
        if not _is_meant_here(paths, order, piece) or _is_introduced_as_elsewhere(order, piece):
            continue
        if re.search(_MAKES_IT, piece.body[order.offset : order.offset + _LONGEST_SEQUEL]):
            continue
        if not paths.is_absent_on_purpose(order.path, piece.path):
            missing.remove(order.path)
            yield order


def _is_introduced_as_elsewhere(order: Order, piece: Piece) -> bool:
    """Whether its section has just spoken of another repository, or named a folder outside this one."""
    if order.form == "pointer":
        return False
    before = piece.body[max(order.offset - _LONGEST_INTRODUCTION, 0) : order.offset].rpartition("\n#")[2]
    folders = re.findall(r"(?<![\w./])\.\./[\w./-]*/(?![\w.])", before)
    return bool(re.search(_OTHER_REPOSITORY, before)) or any(leaves_repository(path, piece.path) for path in folders)


def _is_worth_looking_up(path: str, piece: Piece) -> bool:
    is_source_of_ours = piece.kind in INSTRUCTION_KINDS and "/" in path
    return (is_document(path) or is_source_of_ours) and re.fullmatch(_PLAIN_PATH, path) is not None


def _is_meant_here(paths: WrittenPaths, order: Order, piece: Piece) -> bool:
    """Whether a path surely stands for a file of this repository."""
    path = order.path.removeprefix("./")
    first, _, rest = path.partition("/")
    if order.form == "pointer" and first in _FOLDERS_OF_DOCUMENTS:
        return True
    if any(re.search(pattern, path) for pattern in (_PLACEHOLDER, _KIND_FOR_A_NAME, _LETTER_FOR_A_FOLDER, _BUILT)):
        return False
    if piece.kind in _PROCEDURES:
        return _is_meant_here_by_procedure(paths, order, piece)
    if first == ".." and order.form != "link":  # from where the agent starts, it may lead to another repository
        return paths.is_folder(posixpath.dirname(path), piece.path)
    if not is_document(path):
        return order.form != "mention" and paths.is_folder(first, piece.path)
    if order.form == "link":
        return True
    if not rest:  # a bare name is often that of a file somewhere else
        is_well_known = path in _WELL_KNOWN and piece.kind != "rule"  # a rule may be copied in from a collection
        return is_well_known or order.form == "pointer" or f"read {path}".lower() in _strip_marks(piece.body)
    return first in _FOLDERS_OF_DOCUMENTS or paths.is_folder(first, piece.path)


def _is_meant_here_by_procedure(paths: WrittenPaths, order: Order, piece: Piece) -> bool:
    path = order.path.removeprefix("./")
    if piece.kind == "skill" and is_one_of_a_collection(piece, paths.tree):
        return False
    if _is_in_skills_folder(path, piece):
        return True
    if is_installed(piece, paths.tree):
        return False  # its author wrote any other path for another repository
    if re.search(_IN_MANY_REPOSITORIES, path) or _is_about_a_plugins_user(paths, order, piece):
        return False
    if path.partition("/")[0] in TOP_FOLDER_NAMES or paths.is_folder(posixpath.dirname(path), piece.path):
        return True
    if path.startswith("../"):  # a skill that was copied in may link to the collection that it came from
        return len(paths.find_namesakes(path)) == 1
    return piece.kind == "skill" and order.form == "link"


def _is_about_a_plugins_user(paths: WrittenPaths, order: Order, piece: Piece) -> bool:
    """A plugin runs in other repositories, which have their own docs/ and .claude/, unless it has that file itself."""
    first = order.path.removeprefix("./").partition("/")[0]
    above = folders_down_to(posixpath.dirname(piece.path))
    is_in_a_plugin = not piece.path.startswith(".") and any(
        paths.tree.is_folder(join(each, PLUGIN_FOLDER)) for each in above
    )
    if not is_in_a_plugin or first not in (*TOP_FOLDER_NAMES, "docs", "doc"):
        return False
    if first in TOP_FOLDER_NAMES:
        ending = "/" + order.path.removeprefix("./").partition("/")[2]
        return first == ".github" or not any(f"/{path}".endswith(ending) for path in paths.find_namesakes(ending))
    return order.form != "link" and not paths.tree.is_folder(join(above[-1], first))


def _is_in_skills_folder(written: str, piece: Piece) -> bool:
    return piece.kind == "skill" and written.removeprefix("./").startswith(_PARTS_OF_A_SKILL)


def _strip_marks(text: str) -> str:
    return text.lower().replace("`", "").replace("*", "")


def _list_lines_with(texts: list[str], part: str) -> list[str]:
    ends = (found for text in texts for found in re.finditer(f"{re.escape(part)}.*", text))
    return [end.string[end.string.rfind("\n", 0, end.start()) + 1 : end.end()] for end in ends]


def _is_made_by_agent(path: str, lines_with: Callable[[str], list[str]]) -> bool:
    """Whether some instruction says to write a file of that name."""
    name = posixpath.basename(path)
    extension = name[name.rfind(".") :]  # there are few, so the texts are searched only a few times
    lines = (line for line in lines_with(extension) if name in line)
    leads = (line.partition(name)[0][-_LONGEST_LEAD:] for line in lines)
    return any(re.search(_WRITES, lead) and not re.search(_READS, lead) for lead in leads)


def _advise(paths: WrittenPaths, piece: Piece, written: str) -> str:
    if successor := find_successor(paths, written, piece.path):
        return f"if it is now {successor}, write that; else remove the pointer"
    folder = written.removeprefix("./").partition("/")[0]
    if _is_in_skills_folder(written, piece) and not paths.is_folder(folder, piece.path):
        return f"the skill has no {folder}/ at all: copy that from where the skill came, or remove the pointer"
    return _REMEDY


def _make_finding(paths: WrittenPaths, piece: Piece, order: Order, contexts: list[str]) -> Finding:
    line = piece.body[piece.body.rfind("\n", 0, order.offset) + 1 : order.offset] + order.path
    return Finding(
        piece.path,
        piece.line_of(piece.body.count("\n", 0, order.offset)),
        f"this sends the agent to {order.path}, and there is no such file",
        _advise(paths, piece, order.path),
        contexts=tuple(contexts),
        subject=order.path,
        member=Member((paths.find_folder(order.path, piece.path), line), order.path),
    )
