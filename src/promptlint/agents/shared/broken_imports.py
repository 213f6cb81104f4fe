"""Tells an import that failed from a mere mention of a person, a package or an example, and says how to mend it."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from promptlint.agents.shared.absent import is_absent_on_purpose
from promptlint.agents.shared.imports import Importer, Outcome
from promptlint.agents.shared.loader import Source, relative
from promptlint.model import Edit
from promptlint.text.frontmatter import find_frontmatter, unquote
from promptlint.text.imports import IN_HTML, Mention
from promptlint.tree import folders_down_to, join
from promptlint.tree.secrets import is_secret

_PUNCTUATION = ".,:;!?)]}>\"'。，、：；！？）"
_DOCUMENTS = (".md", ".mdx", ".mdc", ".markdown")
_EXAMPLE = r"(?i)[<{$*\[]|\.\.\.|path/to|\b(?:your|my|some|example|foo|xxx?)\b|^(?:file(?:name)?|name|path)\.\w+$"
_ONE_BY_ONE = "import the files that every task needs, one by one"
_LONGEST_LINE = 1000
_LARGEST_READ = 2**20  # of a file that is read only to explain a failure


class Failure:
    """A mention that loaded nothing."""

    def __init__(self, importer: Importer, source: Source, base: str, mention: Mention, path: str) -> None:
        self.importer, self.loader, self.tree = importer, importer.loader, importer.tree
        self.source, self.base, self.mention, self.path = source, base, mention, path
        self.target = importer.target(mention)
        self.bare = re.sub(r"(?:'s|:\d[\d:-]*)$", "", self.target.rstrip(_PUNCTUATION))
        self.before = source.text[max(mention.start - _LONGEST_LINE, 0) : mention.start].rpartition("\n")[2]
        self.after = source.text[mention.end : mention.end + _LONGEST_LINE].partition("\n")[0]
        self.starts_line = not self.before.strip("\ufeff \t-*>")
        self.is_alone = self.starts_line and not self.after.strip()
        self.is_document = self.bare.lower().endswith(_DOCUMENTS)

    def report(self, outcome: Outcome) -> None:
        if self.tree.is_file(self.path):
            if (self.is_document or self.is_alone) and not is_secret(self.path):
                self._report_existing(outcome)
        elif self.is_alone and self.is_document and "*" in self.bare:
            self._report_glob()
        elif outcome == "refused" and (self.bare != self.target or self.target.startswith(("'", '"'))):
            self._report_near_miss()
        elif outcome in ("missing", "outside", "folder") and not self._report_absent(outcome):
            self._report_mangled(outcome)

    def _report_existing(self, outcome: Outcome) -> None:
        edits = []
        if outcome == "too deep":
            reason, remedy = f"imports stop after {self.importer.hops} hops", "import it from a file nearer the top"
        elif outcome == "refused" and (refusal := self.importer.refusal(self.target, self.path)):
            reason, remedy, accepted = refusal
            edits = self._edits(self.target, accepted) if accepted and self._is_importable(self.path) else []
        elif self.mention.obstacle == IN_HTML:
            reason, remedy = "it is inside an HTML block", "put a blank line between the tag and the import"
        else:
            reason, remedy = f"{self.before[-1:]} stands right before the @", "put white space on both sides of it"
        self._trap(reason, remedy, self.path, edits)

    def _report_glob(self) -> None:
        if self.tree.is_folder(join(self.base, posixpath.dirname(self.bare.partition("*")[0]))):
            self._trap("an import takes no wildcards", _ONE_BY_ONE)

    def _report_absent(self, outcome: Outcome) -> bool:
        """Report a path that leads to no file, if it is clearly meant as an import."""
        if outcome == "folder":
            is_meant = self.is_alone and (self.target.endswith("/") or self.target.startswith("."))
            if is_meant:
                self._trap("it is a folder", _ONE_BY_ONE)
            return is_meant
        is_alias = self.target.startswith("/") and not self.is_document  # as in `import x from "@/lib/x.ts"`
        if not is_alias and self._report_near_miss():
            return True
        if outcome == "outside" and self.importer.leaves_root:
            if self.is_document and self.importer.admits(self.path) and not is_secret(self.source.real):
                self.loader.uncounted.append(f"@{self.target} in {self.source.real} (outside the repository)")
            return True
        is_relative = self.target.startswith(("./", "../")) and bool(posixpath.splitext(self.bare)[1])
        if not (self.is_document or (is_relative and self.is_alone)) or re.search(_EXAMPLE, self.bare):
            return False
        if not is_absent_on_purpose(self.tree, self.path):
            reason = "it is outside the repository" if outcome == "outside" else f"there is no {self.path}"
            namesake = self._namesake()
            remedy = f"did you mean @{relative(namesake, self.base)}?" if namesake else "correct the path or remove it"
            self._trap(reason, remedy)
        return True

    def _namesake(self) -> str:
        """The nearest file of the same name."""
        found = filter(self._is_importable, self.tree.named(posixpath.basename(self.bare)))
        return min(found, key=lambda path: relative(path, self.base).count("/"), default="")

    def _report_near_miss(self) -> bool:
        """Report a mention that all but names a file."""
        return self._report_punctuation() or self._report_space() or self._report_wrong_path() or self._report_keyword()

    def _report_punctuation(self) -> bool:
        meant = join(self.base, self.bare)
        if self.bare == self.target or not self._is_importable(meant):
            return False
        reason = f"{self.target[len(self.bare) :]} is read as part of the path"
        self._trap(reason, f"end the import with white space: @{self.bare}", meant)
        return True

    def _report_space(self) -> bool:
        """The path has spaces, and runs to the end of the line."""
        written = self.target + self.after.rstrip()
        meant = join(self.base, unquote(written))
        if self.importer.placement != "below" or not self.after or not self._is_importable(meant):
            return False
        escaped = unquote(written).replace(" ", "\\ ")
        self._trap("the path ends at the space", f"write @{escaped}", meant, self._edits(written, escaped))
        return True

    def _report_wrong_path(self) -> bool:
        meant = next(filter(None, map(self._nearby, self._spellings())), "")
        if not meant:
            return False
        reason = f"there is no {posixpath.normpath(join(self.base, self.bare))}"
        if self.base:
            reason += f" (paths start from {self.base}/)"
        corrected = self._written(meant)
        self._trap(reason, f"write @{corrected}", meant, self._edits(self.bare, corrected))
        return True

    def _report_keyword(self) -> bool:
        """As in CSS: `@import docs/style.md`."""
        name = unquote(self.after.strip().removesuffix(";"))
        is_directive = self.target in ("import", "include") and self.starts_line and name.lower().endswith(_DOCUMENTS)
        if not is_directive or not (meant := self._nearby(name)):
            return False
        corrected = self._written(meant)
        edits = self._edits(self.target + self.after.rstrip(), corrected)
        self._trap("the path must follow the @ itself", f"write @{corrected}", meant, edits)
        return True

    def _spellings(self) -> Iterator[str]:
        """The paths that the mention may stand for. A plain word in a sentence is a name, not a path."""
        if "." in self.bare or (self.is_alone and "/" in self.bare):
            yield self.bare
        if self.bare == "README" or (self.is_alone and "/" in self.bare):
            yield f"{self.bare}.md"

    def _written(self, path: str) -> str:
        """As an import in this file."""
        written = relative(path, self.base)
        return written if re.match(r"[A-Za-z.]", written) else f"./{written}"

    def _nearby(self, written: str) -> str:
        """The file that a path names from this folder or one further up, in any letter case."""
        for folder in reversed(folders_down_to(self.base)):
            path = ""
            for name in posixpath.normpath(join(folder, written.lstrip("/"))).split("/"):
                names = self.tree.children(path)
                variants = (other for other in names if other.lower() == name.lower())
                path = join(path, name if name in names else next(variants, name))
            if self._is_importable(path) and self.tree.real(path) != self.source.real:
                return path
        return ""

    def _is_importable(self, path: str) -> bool:
        """A repair must never lead to a secret."""
        real = self.tree.real(path) or path
        return self.tree.is_file(path) and not is_secret(real) and not self.importer.refusal(f"./{path}", path)

    def _report_mangled(self, outcome: Outcome) -> None:
        notice = self.importer.notice(self.mention, self.path, outcome)
        if notice and self.importer.placement == "instead of the mention":
            cause = f"@{self.target} is taken for an import, so the model gets an error message in place of the word"
            remedy = "put backticks around each @ word in this file that is no import"
            self.loader.trap("broken-import", self.source.real, self.mention.line, cause, remedy, subject="@")

    def _edits(self, old: str, new: str) -> list[Edit]:
        if self.base != posixpath.dirname(self.source.real) or " " in new.replace("\\ ", ""):
            return []  # other agents read the linked file from its own folder, or cannot take the path
        if not self.source.text.startswith(f"@{old}", self.mention.start):
            return []
        lead = self.before.lstrip("\ufeff") if f"@{old}" in self.before else ""
        return [Edit(self.source.real, self.mention.line, f"{lead}@{old}", f"{lead}@{new}")]

    def _trap(self, reason: str, remedy: str, meant: str = "", edits: Iterable[Edit] = ()) -> None:
        if re.search(r"(?m)^paths:", find_frontmatter(self.source.text).header):
            remedy, edits = "name the file without the @, since what a scoped rule imports loads on every request", ()
        text = self.tree.text(meant) if meant and self.tree.size(meant) <= _LARGEST_READ else ""
        self.loader.work_limit.spend(len(text), self.source.real)
        self.loader.trap(
            "broken-import",
            self.source.real,
            self.mention.line,
            f"@{self.target} is not loaded: {reason}",
            remedy,
            subject=self.bare,
            text=text,
            edits=edits,
            missed=self.tree.real(meant) or "",
        )
