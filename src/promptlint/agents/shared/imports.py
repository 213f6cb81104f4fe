"""Expands `@path` imports. An agent's subclass of Importer says what is particular to it."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

from promptlint.agents.shared.loader import Loader, Source, Trigger
from promptlint.agents.shared.work_limit import MENTION_COST, SEARCH_WEIGHT, too_large
from promptlint.model import Piece
from promptlint.model.issues import FailedImport, ImportLimits, ImportOutcome, IssueKind, Refusal, SecretImport
from promptlint.text.imports import Mention
from promptlint.text.parse_cost import parse_cost
from promptlint.tree import LinkProblem, folders_down_to, join
from promptlint.tree.secrets import is_secret, may_be_a_word

_LONGEST_PATH = 1000


class Importer:
    """Follows the imports of one agent. A subclass sets the class variables and overrides the public methods.

    `repeats` says where a file that was imported once loads again, and `placement` where its text goes.
    """

    hops: ClassVar[int]
    repeats: ClassVar[Literal["never", "in another file", "in another branch"]]
    placement: ClassVar[Literal["below", "after the mention", "instead of the mention"]]
    leaves_root: ClassVar[bool] = False  # whether it can import a file from outside the repository
    notes_failures: ClassVar[bool] = True  # whether we know its rules well enough to call an import broken

    def __init__(self, loader: Loader) -> None:
        self.loader, self.tree = loader, loader.tree
        self.seen: set[str] = set()
        self._reports = True

    def mentions(self, source: Source) -> list[Mention]:
        """Find what the agent takes for imports in a file."""
        raise NotImplementedError

    def wrapper(self, mention: Mention, path: str) -> tuple[str, str]:
        """What goes before and after an imported file."""
        return "", "\n"

    def excerpt(self, piece: Piece, source: Source) -> tuple[Piece, int]:
        """Cut a piece that holds a whole file down to what is sent, and say how much went from the start."""
        return piece, 0

    def target(self, mention: Mention) -> str:
        """The path that the agent takes a mention for."""
        return mention.target

    def base(self, source: Source, *, imported: bool) -> str:
        """The folder that a file's imports are relative to."""
        return posixpath.dirname(source.real)

    def refusal(self, target: str, path: str) -> Refusal | None:
        """Why the agent would not import this, even if it exists, and the remedy."""
        return None

    def limits(self) -> ImportLimits:
        return ImportLimits(self.hops, takes_escaped_spaces=self.placement == "below", leaves_root=self.leaves_root)

    def may_load(self, path: str) -> bool:
        """Whether the agent's settings let a file load."""
        return True

    def trigger_of(self, source: Source, inherited: Trigger) -> Trigger:
        """Say when an imported file loads. By default, that is when its importer does."""
        return inherited

    def notice(self, mention: Mention, path: str, outcome: ImportOutcome) -> str:
        """What the agent writes, in its placement, for a mention that it does not expand."""
        return ""

    def expand(self, piece: Piece, source: Source, inherited: Trigger, *, reports: bool = True) -> list[Piece]:
        """Return a piece that holds a whole file, followed by its imports. Failures are noted if `reports`."""
        self._reports = reports and self.notes_failures
        if self.repeats != "never":
            self.seen = set()
        if self.repeats != "in another branch":
            self.seen.add(source.real)
        return self._visit(piece, source, inherited)

    def _visit(self, piece: Piece, source: Source, inherited: Trigger) -> list[Piece]:
        via = (*piece.via, source.real)
        if source.partial and inherited.load == "always":  # even if it is scoped, what it imports may not be
            raise too_large(source.real)
        if "@" in source.text or "<!--" in source.text:
            self.loader.work_limit.spend(SEARCH_WEIGHT * parse_cost(source.text), via[0])
        piece, shift = self.excerpt(piece, source)
        imported: list[Piece] = []
        parts: list[str] = []  # of the body, with mentions replaced and notices added
        copied = length = 0
        for mention, path, outcome in self._resolve_mentions(source, via):
            notice = "" if outcome == "loads" else self.notice(mention, path, outcome)
            if self.placement != "below" and (notice or outcome == "loads"):
                upto = mention.start if self.placement == "instead of the mention" else mention.end
                parts.append(piece.body[copied : upto - shift] + notice)
                copied, length = mention.end - shift, length + len(parts[-1])
            if outcome == "loads":
                place = None if self.placement == "below" else length
                imported += self._import(mention, path, via, place, inherited)
        if parts:
            piece = replace(piece, body="".join(parts) + piece.body[copied:])
        return [piece, *imported]

    def _import(
        self, mention: Mention, path: str, via: tuple[str, ...], place: int | None, inherited: Trigger
    ) -> list[Piece]:
        source = self.loader.read(path, via[0])
        prefix, suffix = self.wrapper(mention, path)
        trigger = self.trigger_of(source, inherited)
        piece = source.piece("import", source.text, trigger, via=via, inline_at=place, prefix=prefix, suffix=suffix)
        piece = replace(piece, imported_at=mention.line)
        self.seen.add(source.real)
        pieces = self._visit(piece, source, inherited)
        if self.repeats == "in another branch":
            self.seen.remove(source.real)
        return pieces

    def _resolve_mentions(self, source: Source, via: tuple[str, ...]) -> Iterator[tuple[Mention, str, ImportOutcome]]:
        base = self.base(source, imported=len(via) > 1)
        reports = self._reports and (len(via) == 1 or source.path.endswith(".md"))  # code and data are full of @
        for mention in self.mentions(source):
            self.loader.work_limit.spend(MENTION_COST, via[0])
            target = self.target(mention)
            path = posixpath.normpath(target if target.startswith(("/", "~/")) else join(base, target))
            outcome = self._decide_outcome(mention, target, path, len(via))
            if outcome == "missing":
                self.loader.check_submodule(path)
            if self._sends_secret(target, path, outcome):
                note_secret(self.loader, source, mention.line, source.text[mention.start : mention.end], path)
            elif reports and outcome not in ("loads", "repeat", "excluded") and len(target) <= _LONGEST_PATH:
                self._note_failure(source, base, mention, path, outcome)
            yield mention, path, outcome

    def _sends_secret(self, target: str, path: str, outcome: ImportOutcome) -> bool:
        """Whether an import sends a file of secrets, in this clone or in another that has the file."""
        if outcome == "missing":
            return is_secret(path) and not may_be_a_word(target)
        is_sent = outcome == "loads" or (outcome == "outside" and self.leaves_root)
        return is_sent and (is_secret(path) or is_secret(self.tree.real(path) or path))

    def _note_failure(self, source: Source, base: str, mention: Mention, path: str, outcome: ImportOutcome) -> None:
        target = self.target(mention)
        replaces_mention = self.placement == "instead of the mention"
        failure = FailedImport(
            mention=mention,
            target=target,
            base=base,
            path=path,
            outcome=outcome,
            file_text=source.text,
            limits=self.limits(),
            refusal=self.refusal(target, path),
            is_replaced_by_error=replaces_mention and bool(self.notice(mention, path, outcome)),
        )
        self.loader.note(
            IssueKind.BROKEN_IMPORT, source.real, mention.line, failure, f"{mention.start} {outcome} {path}"
        )
        if self._loads_from_outside(failure) and not is_secret(source.real):
            self.loader.uncounted.append(f"@{target} in {source.real} (outside the repository)")

    def _loads_from_outside(self, failure: FailedImport) -> bool:
        """Whether the import may load a document on a user's machine that we cannot see."""
        if failure.outcome != "outside" or not self.leaves_root or not failure.is_document or "*" in failure.target:
            return False
        # `@/docs/style.md` is a mistake for the repository's docs/style.md, if there is one.
        inner_paths = (join(folder, failure.bare_target.lstrip("/")) for folder in folders_down_to(failure.base))
        return not any(map(self.tree.is_file, inner_paths))

    def _decide_outcome(self, mention: Mention, target: str, path: str, hop: int) -> ImportOutcome:
        """Decide what becomes of a mention that is `hop` imports away from the first file."""
        real = self.tree.real(path)
        if real in self.seen and self.placement == "below":
            return "repeat"
        if mention.obstacle:
            return "unseen"
        if hop > self.hops:
            return "too deep"
        if self.refusal(target, path):
            return "refused"
        if not self.may_load(path):
            return "excluded"
        if real is None:
            leads_out = self.tree.link_problem(path) == LinkProblem.OUTSIDE
            return "outside" if leads_out or f"{path}/".startswith(("/", "~/", "../")) else "missing"
        if self.tree.is_folder(real):
            return "folder"
        return "repeat" if real in self.seen else "loads"


def note_secret(loader: Loader, source: Source, line: int, written: str, path: str) -> None:
    details = SecretImport(written, exists=loader.tree.is_file(path))
    loader.note(IssueKind.SECRET_IMPORT, source.real, line, details, subject=written)
