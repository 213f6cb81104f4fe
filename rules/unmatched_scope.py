import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from promptlint.agents.shared.file_patterns import FilePatterns
from promptlint.agents.shared.scoping import looks_like_glob
from promptlint.agents.shared.unread import is_sample_folder
from promptlint.model import Context, Finding
from promptlint.scan import Scan
from promptlint.text.frontmatter import split_commas
from promptlint.text.globs import MAX_PATTERN_CHARACTERS, expand_braces
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree, folders_down_to, join
from promptlint.tree.on_purpose import is_absent_on_purpose, list_submodules

from ._file_index import FileIndex, is_about_tests
from ._near_names import correct_spelling
from ._scopes import Scoped, list_scoped

SEVERITY = "warning"
ABOUT_LOADING = True

_MAX_PATTERNS = 100  # a scope with more is not judged
_MAX_SLIPS = 2  # more scopes than this with no near match are a collection that is kept for reference
_UNSURE = r"[@+!?*]\(.*\)|\{[^,]*\}"  # agents differ on extglobs, and on braces with no comma


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    tree = scan.scope.tree
    index = FileIndex(tree)
    is_compared = scan.comparison is not None or scan.scope.is_base  # then the base tells a rename from a collection
    for context in scan.contexts:
        unexplained = []
        for scoped in _list_unmatched(tree, index, context):
            if remedy := _find_remedy(tree, index, scoped.scope):
                yield _make_finding(context, scoped, remedy)
            else:
                unexplained.append(scoped)
        if is_compared or len(unexplained) <= _MAX_SLIPS:
            stale = (scoped for scoped in unexplained if not _is_for_files_to_come(index, scoped.scope))
            yield from (_make_finding(context, scoped, "") for scoped in stale)


def _list_unmatched(tree: Tree, index: FileIndex, context: Context) -> Iterator[Scoped]:
    for scoped in list_scoped(context):
        scope = scoped.scope
        if len(scope.patterns) > _MAX_PATTERNS or max(map(len, scope.patterns)) > MAX_PATTERN_CHARACTERS:
            continue
        has_match = index.has_match(_widen(scope) if context.from_documentation else scope)
        if not has_match and not is_sample_folder(scope.folder) and not _may_match_unlisted_files(tree, scope):
            yield scoped


def _widen(scope: FilePatterns) -> FilePatterns:
    """Documentation does not say whether a pattern starts at the top, or takes in what a matching folder holds."""
    plain = [pattern.removeprefix("./").strip("/") for pattern in scope.patterns]
    return replace(scope, patterns=[f"**/{pattern}/**" for pattern in plain])


def _is_for_files_to_come(index: FileIndex, scope: FilePatterns) -> bool:
    """Whether it is about a kind of file, a tool's hidden folder, or the repository's first tests."""
    if any(map(is_about_tests, scope.patterns)) and not index.has_tests:
        return True
    folders = (name for pattern in scope.patterns for name in pattern.removeprefix("./").split("/")[:-1])
    first = next((name for name in folders if name.strip("*")), None)
    return first is None or first.startswith(".")


def _make_finding(context: Context, scoped: Scoped, remedy: str) -> Finding:
    piece, scope = scoped
    what = "rule" if piece.kind == "rule" else "skill"
    where = f" in {scope.folder}/" if scope.folder else ""
    return Finding(
        piece.path,
        scoped.line,
        f"no file{where} matches {list_names(scope.patterns, 3)}, so no file that is read loads this {what}",
        remedy or f"correct the patterns, or delete the {what} if its files are gone",
        tokens=piece.body_tokens if what == "rule" else None,
        contexts=(context.name,),
    )


def _fixed_start(pattern: str) -> str:
    """The names before the first wildcard: `src/api` for `src/api/**/*.py`."""
    return re.sub(r"[^/]*[*?\[{].*", "", pattern.removeprefix("./")).strip("/")


def _may_match_unlisted_files(tree: Tree, scope: FilePatterns) -> bool:
    """Whether the files may be ignored, in a submodule, behind a link or outside the repository."""
    submodules = list_submodules(tree)
    for pattern in expand_braces(scope.patterns):
        start = join(scope.folder, _fixed_start(pattern))
        example = join(scope.folder, re.sub(r"\*+", "x", pattern.removeprefix("./").replace("**/", "").strip("/")))
        if pattern.startswith(("~", "../", ".git/")) or re.search(_UNSURE, pattern):
            return True
        if any(join(folder, "").startswith(start) for folder in submodules) and "**" in pattern:
            return True
        if any(tree.is_link(above) or above in submodules for above in folders_down_to(start)[1:]):
            return True
        if is_absent_on_purpose(tree, example):
            return True
    return False


def _find_remedy(tree: Tree, index: FileIndex, scope: FilePatterns) -> str:
    """Try the usual slips, and name the patterns with which the scope does match a file."""
    written = scope.patterns
    attempts = [
        [pattern.removeprefix("./").lstrip("/") for pattern in written],
        [pattern.removeprefix(f"{scope.folder}/") for pattern in written],
        [part for pattern in written for part in split_commas(pattern)],
        [part for pattern in written for part in re.split(r"[\s;]+", pattern) if looks_like_glob(part)],
        [f"{pattern.rstrip('/')}/**" for pattern in written if tree.is_folder(join(scope.folder, pattern))],
        [re.sub(r"\[\[?[\w.-]+\]\]?", "*", pattern) for pattern in written],  # a route's [id] is a set of letters
        [f"**/{pattern.removeprefix('./')}" for pattern in written if "/" in pattern],
        [pattern.replace("/", "/**/", 1) for pattern in written if _fixed_start(pattern)],  # a folder was put between
        [correct_spelling(tree, scope.folder, pattern) for pattern in written],
    ]
    for patterns in attempts:
        tried = [pattern for pattern in patterns if pattern not in written]
        if matching := [pattern for pattern in tried if index.has_match(replace(scope, patterns=[pattern]))]:
            form = ", as separate patterns" if len(patterns) > len(written) else ""
            return f"write {', '.join(matching)}{form}, which would match"
    return ""
