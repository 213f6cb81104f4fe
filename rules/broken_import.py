import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from promptlint.agents.shared.folders import is_archived
from promptlint.agents.shared.loader import relative
from promptlint.model import Context, Edit, Finding, IssueKind, LoadIssue
from promptlint.model.issues import (
    DOCUMENT_SUFFIXES,
    FailedImport,
    ImportLimits,
    Message,
    UnexpandedImports,
)
from promptlint.scan import Scan
from promptlint.text.frontmatter import find_frontmatter, unquote
from promptlint.text.imports import Obstacle
from promptlint.text.name_lists import list_names
from promptlint.tree import Tree, join
from promptlint.tree.on_purpose import is_absent_on_purpose
from promptlint.tree.secrets import is_secret

from ._file_finder import FileFinder
from ._load_issues import Explanation, IssueKinds, combine_alike, make_finding
from ._successors import may_have_moved

SEVERITY = "warning"
ISSUE_KINDS: IssueKinds = {IssueKind.BROKEN_IMPORT: None}
MIN_GROUP_SIZE = 2

_COST = "the model misses {:,} tokens"
_EXAMPLE = r"(?i)[<{$*\[]|\.\.\.|path/to|\b(?:your|my|some|example|foo|xxx?)\b|^(?:file(?:name)?|name|path)\.\w+$"
_BEFORE_AN_EXAMPLE = r"(?i)\b(?:e\.g\.|for example|for instance|such as)[,:]? *$"
_ORDER_TO_READ = r"(?i)\b(?:read|see|consult|follow)\b"
_ANY_WORD = "@"  # the subject of the finding on all of a file's words that are taken for imports
_LARGE_FILE = 4000  # characters; an import of this much may well have been meant as a pointer
_ONE_BY_ONE = "import the files that every task needs, one by one"
_LONGEST_LINE = 1000
_MAX_FINDINGS = 1000  # for one agent
_MAX_COUNTED_FILE = 2**20  # bytes of a file that is read only to say what the model misses
_MAX_COUNTED_TOTAL = 10 * 2**20  # of all such files, for one agent


class _Diagnosis(NamedTuple):
    cause: str
    remedy: str
    subject: str
    meant: str = ""  # the file that its author wanted to import, if we know it
    edits: Sequence[Edit] = ()


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        for issue in context.issues:
            if isinstance(issue.details, UnexpandedImports):
                yield make_finding(context, issue, _explain_unexpanded(issue.details, context), None, _COST)
            elif isinstance(issue.details, Message) and issue.kind in ISSUE_KINDS:
                cause, remedy = issue.details
                explanation = Explanation(cause, remedy, alike=(issue.path, remedy), label=issue.subject)
                yield make_finding(context, issue, explanation, None, "")
        yield from _report_failures(scan.scope.tree, context)


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding for the broken imports of one file, or for all the files with words that are taken for imports."""
    return combine_alike(parts, tokens, _COST)


def _explain_unexpanded(imports: UnexpandedImports, context: Context) -> Explanation:
    names = list_names([f"@{target}" for target in imports.targets], 3)
    cause = f"{context.agent_title} expands no imports, so it never gets {names}"
    return Explanation(cause, "say in words when to read each file, or move what every task needs into this one")


def _report_failures(tree: Tree, context: Context) -> Iterator[Finding]:
    loaded = {piece.path for piece in context.pieces if piece.load == "always" or piece.kind == "rule"}
    bytes_left = _MAX_COUNTED_TOTAL
    for issue, diagnosis in _diagnose_all(tree, context):
        text = ""
        if diagnosis.meant:
            if tree.real(diagnosis.meant) in loaded:
                continue  # the model gets the file in another way
            size = tree.size(diagnosis.meant)
            if size <= min(_MAX_COUNTED_FILE, bytes_left):
                text = tree.text(diagnosis.meant)
                bytes_left -= size
        explanation = Explanation(diagnosis.cause, diagnosis.remedy, text, diagnosis.edits)
        if diagnosis.edits and len(text) >= _LARGE_FILE:
            explanation = explanation._replace(remedy=f"{diagnosis.remedy}; or drop the @ if few tasks need the file")
        if diagnosis.subject == _ANY_WORD:
            explanation = explanation._replace(alike=(_ANY_WORD,))
        else:
            explanation = explanation._replace(alike=(issue.path,), label=f"@{diagnosis.subject} (line {issue.line})")
        yield make_finding(context, issue._replace(subject=diagnosis.subject), explanation, None, _COST)


def _diagnose_all(tree: Tree, context: Context) -> Iterator[tuple[LoadIssue, _Diagnosis]]:
    """Give one diagnosis for each broken path in each file, with the edits for all the places where it is written."""
    finders: dict[ImportLimits, FileFinder] = {}
    first: dict[tuple[str, str], tuple[LoadIssue, _Diagnosis]] = {}
    edits: dict[tuple[str, str], list[Edit]] = {}
    for issue in context.issues:
        failure = issue.details
        if not isinstance(failure, FailedImport) or (
            is_archived(issue.path) and issue.path not in context.always_paths
        ):
            continue
        finder = finders.setdefault(failure.limits, FileFinder(tree, failure.limits))
        if diagnosis := _Mention(issue.path, failure, finder).diagnose():
            key = issue.path, diagnosis.subject
            first.setdefault(key, (issue, diagnosis))
            edits.setdefault(key, []).extend(diagnosis.edits)
        if len(first) == _MAX_FINDINGS:
            break
    for key, (issue, diagnosis) in first.items():
        yield issue, diagnosis._replace(edits=tuple(dict.fromkeys(edits[key])))


class _Mention:
    """Tells an import that failed from a mere mention of a person, a package or an example, and finds its repair."""

    def __init__(self, file: str, failure: FailedImport, finder: FileFinder) -> None:
        self.file = file
        self.failure = failure
        self.finder = finder
        self.tree = finder.tree
        self.base = failure.base
        self.target = failure.target
        self.bare = failure.bare_target
        start, end = failure.mention.start, failure.mention.end
        self.before = failure.file_text[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2]
        self.after = failure.file_text[end : end + _LONGEST_LINE].partition("\n")[0]
        self.starts_line = not self.before.strip("\ufeff \t-*>")
        self.is_alone = self.starts_line and not self.after.strip()

    @property
    def is_in_scoped_rule(self) -> bool:
        return re.search(r"(?m)^paths:", find_frontmatter(self.failure.file_text).header) is not None

    def diagnose(self) -> _Diagnosis | None:
        """Say why the import fails; None if it does not seem meant as one."""
        failure = self.failure
        if self.before.count("`") % 2 and not failure.is_document and not failure.is_replaced_by_error:
            return None  # in a code span, it is a name in the code, such as a bundler's alias
        if re.search(_ORDER_TO_READ, self.before) and self.tree.is_file(self.bare) and self.is_in_scoped_rule:
            return None  # it works as a pointer, which is what we would advise
        if self.tree.is_file(failure.path):
            return self._diagnose_existing_file()
        if self.is_alone and failure.is_document and "*" in self.bare:
            return self._diagnose_wildcard()
        if failure.outcome == "refused" and (self.bare != self.target or self.target.startswith(("'", '"'))):
            return self._diagnose_near_miss()
        if failure.outcome == "folder":
            return self._diagnose_folder()
        if failure.outcome in ("missing", "outside"):
            return self._diagnose_absent_file()
        return None

    def _diagnose_existing_file(self) -> _Diagnosis | None:
        failure, path = self.failure, self.failure.path
        if not (failure.is_document or self.is_alone) or is_secret(path):
            return None
        if failure.outcome == "too deep":
            reason = f"imports stop after {failure.limits.hops} hops"
            return self._not_loaded(reason, "import it from a file nearer the top", path)
        if failure.outcome == "refused" and failure.refusal:
            reason, remedy, accepted = failure.refusal
            edits = self._replace(self.target, accepted) if accepted and self.finder.can_import(path) else []
            return self._not_loaded(reason, remedy, path, edits)
        if failure.mention.obstacle is Obstacle.IN_HTML:
            return self._not_loaded(
                "it is inside an HTML block", "put a blank line between the tag and the import", path
            )
        return self._not_loaded(
            f"{self.before[-1:]} stands right before the @", "put white space on both sides of it", path
        )

    def _diagnose_wildcard(self) -> _Diagnosis | None:
        folder = posixpath.dirname(self.bare.partition("*")[0])
        if self.tree.is_folder(join(self.base, folder)):
            return self._not_loaded("an import takes no wildcards", _ONE_BY_ONE)
        return None

    def _diagnose_folder(self) -> _Diagnosis | None:
        if self.is_alone and (self.target.endswith("/") or self.target.startswith(".")):
            return self._not_loaded("it is a folder", _ONE_BY_ONE)
        return self._diagnose_plain_word()

    def _diagnose_absent_file(self) -> _Diagnosis | None:
        failure = self.failure
        is_alias = self.target.startswith("/") and not failure.is_document  # as in `import x from "@/lib/x.ts"`
        if not is_alias and (diagnosis := self._diagnose_near_miss()):
            return diagnosis
        if failure.outcome == "outside" and failure.limits.leaves_root:
            return None  # it may exist on the user's machine
        if not self._looks_like_an_import():
            return self._diagnose_plain_word()
        if is_absent_on_purpose(self.tree, failure.path):
            return None
        reason = "it is outside the repository" if failure.outcome == "outside" else f"there is no {failure.path}"
        namesake = self.finder.find_nearest(posixpath.basename(self.bare), self.base)
        if namesake and may_have_moved(self.tree, failure.path, namesake) and not self.is_in_scoped_rule:
            return self._not_loaded(reason, f"did you mean @{relative(namesake, self.base)}?")
        return self._not_loaded(reason, "correct the path or remove it")

    def _looks_like_an_import(self) -> bool:
        is_relative_file = self.target.startswith(("./", "../")) and bool(posixpath.splitext(self.bare)[1])
        names_a_file = self.failure.is_document or (is_relative_file and self.is_alone)
        return names_a_file and not re.search(_EXAMPLE, self.bare) and not re.search(_BEFORE_AN_EXAMPLE, self.before)

    def _diagnose_plain_word(self) -> _Diagnosis | None:
        """A word such as `@someone` does harm only where the agent puts an error message in its place."""
        if not self.failure.is_replaced_by_error:
            return None
        cause = f"@{self.target} is taken for an import, so the model gets an error message in place of the word"
        return _Diagnosis(cause, "put backticks around each @ word in this file that is no import", subject=_ANY_WORD)

    def _diagnose_near_miss(self) -> _Diagnosis | None:
        """Look for a small mistake without which the mention would name a file."""
        return (
            self._diagnose_punctuation()
            or self._diagnose_space()
            or self._diagnose_wrong_path()
            or self._diagnose_step_too_many()
            or self._diagnose_keyword()
        )

    def _diagnose_punctuation(self) -> _Diagnosis | None:
        """As in `see @docs/style.txt, then`."""
        meant = join(self.base, self.bare)
        if self.bare == self.target or not self.finder.can_import(meant):
            return None
        reason = f"{self.target[len(self.bare) :]} is read as part of the path"
        return self._not_loaded(reason, f"end the import with white space: @{self.bare}", meant)

    def _diagnose_space(self) -> _Diagnosis | None:
        """As in `@docs/style guide.md`, at the end of a line."""
        written = self.target + self.after.rstrip()
        meant = join(self.base, unquote(written))
        if not self.failure.limits.takes_escaped_spaces or not self.after or not self.finder.can_import(meant):
            return None
        escaped = unquote(written).replace(" ", "\\ ")
        return self._not_loaded(
            "the path ends at the space", f"write @{escaped}", meant, self._replace(written, escaped)
        )

    def _diagnose_wrong_path(self) -> _Diagnosis | None:
        """The path starts from the wrong folder, has the wrong letter case, or lacks its `.md`."""
        for spelling in self._possible_paths():
            if meant := self.finder.find_from_above(spelling, self.base, self.file):
                reason = f"there is no {posixpath.normpath(join(self.base, self.bare))}"
                if self.base:
                    reason += f" (paths start from {self.base}/)"
                corrected = self._write_path(meant)
                return self._not_loaded(reason, f"write @{corrected}", meant, self._replace(self.bare, corrected))
        return None

    def _diagnose_step_too_many(self) -> _Diagnosis | None:
        """As in `@../AGENTS.md` at the root. There is no repair, since a file up there may be meant after all."""
        if not self.failure.path.startswith("../") or not self.failure.is_document:
            return None
        meant = self.finder.find_from_above(re.sub(r"^(?:\.\./)+", "", self.bare), self.base, self.file)
        if not meant:
            return None
        return self._not_loaded("it leads out of the repository", f"write @{self._write_path(meant)}", meant)

    def _diagnose_keyword(self) -> _Diagnosis | None:
        """As in CSS: `@import docs/style.md`."""
        name = unquote(self.after.strip().removesuffix(";"))
        is_keyword = self.target in ("import", "include") and self.starts_line
        if not is_keyword or not name.lower().endswith(DOCUMENT_SUFFIXES):
            return None
        meant = self.finder.find_from_above(name, self.base, self.file)
        if not meant:
            return None
        corrected = self._write_path(meant)
        edits = self._replace(self.target + self.after.rstrip(), corrected)
        return self._not_loaded("the path must follow the @ itself", f"write @{corrected}", meant, edits)

    def _possible_paths(self) -> Iterator[str]:
        """The paths that the mention may stand for. A plain word in a sentence is a name, not a path."""
        is_lone_path = self.is_alone and "/" in self.bare
        if "." in self.bare or is_lone_path:
            yield self.bare
        if self.bare == "README" or is_lone_path:
            yield f"{self.bare}.md"

    def _write_path(self, path: str) -> str:
        """Write a path as an import in this file has to."""
        written = relative(path, self.base)
        return written if re.match(r"[A-Za-z.]", written) else f"./{written}"

    def _replace(self, old: str, new: str) -> list[Edit]:
        """Make the edit that turns `@old` into `@new`, if that is safe."""
        mention = self.failure.mention
        if self.base != posixpath.dirname(self.file) or " " in new.replace("\\ ", ""):
            return []  # other agents read the linked file from its own folder, or cannot take the path
        if not self.failure.file_text.startswith(f"@{old}", mention.start):
            return []
        lead = self.before.lstrip("\ufeff") if f"@{old}" in self.before else ""
        return [Edit(self.file, mention.line, f"{lead}@{old}", f"{lead}@{new}")]

    def _not_loaded(self, reason: str, remedy: str, meant: str = "", edits: Sequence[Edit] = ()) -> _Diagnosis:
        if meant and self.is_in_scoped_rule:
            remedy = "name the file without the @, since what a scoped rule imports loads on every request"
            edits = ()
        return _Diagnosis(f"@{self.target} is not loaded: {reason}", remedy, self.bare, meant, edits)
