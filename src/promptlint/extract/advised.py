"""Chooses the moves that the advice calls for, and where each should go."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from promptlint.advice.oversized import Oversized, oversized
from promptlint.advice.scoped import scope_in_file
from promptlint.errors import PromptlintError
from promptlint.extract.address import Target, target_at
from promptlint.extract.copies import Copies
from promptlint.extract.globs import check_globs, from_root
from promptlint.extract.grouping import SMALLEST_PART, Proposal, can_join_others, find_logs, group_related
from promptlint.extract.large_skills import split_large_skills
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.extract.workspace import CannotMove
from promptlint.linter.run import is_excluded
from promptlint.linter.suppressions import Suppressions
from promptlint.model import Finding
from promptlint.model.history import WIDE_SCOPE
from promptlint.scan import Scan
from promptlint.text.address import find_section_at
from promptlint.text.globs import Globs
from promptlint.tree import inside

RULE = "oversized-section"
DUPLICATES_RULE = "duplicate-content"
MAX_MOVES = 200  # more than anyone would review in one change
BLOATED = 5000  # tokens in an agent's total, above which smaller sections move than the rule reports
BLOATED_LIMIT = 300


class Advisor:
    def __init__(self, readers: Readers, min_tokens: int | None = None) -> None:
        self.readers, self.project, self.min_tokens = readers, readers.project, min_tokens

    @cached_property
    def scan(self) -> Scan:
        reported = self.project.agent_names(self.readers.scope)
        return Scan(self.readers.scope, tuple(each for each in self.readers.contexts if each.name in reported), ())

    def moves(self) -> list[list[Move]]:
        """In groups that share a file."""
        groups = [[proposal.move for proposal in group] for group in self.groups()]
        if len(groups) > MAX_MOVES:
            count = sum(map(len, groups))
            raise PromptlintError(
                f"{count:,} sections could move, and the limit is {MAX_MOVES} a run; raise --min-tokens"
            )
        return groups

    def groups(self) -> list[list[Proposal]]:
        """What is not in doubt."""
        in_skills = [[proposal] for proposal in split_large_skills(self.readers, self.project.named_files)]
        if self._limit is None:
            return in_skills
        logs = [log for log in find_logs(self.scan, self._limit) if all(self._is_wanted(each.target) for each in log)]
        taken = [proposal.target for log in logs for proposal in log]
        proposals = []
        large = [found for found in oversized(self.scan, self._limit) if found.can_move]
        small = [found for found in oversized(self.scan, SMALLEST_PART) if found.can_move and can_join_others(found)]
        for batch in (large, small):
            movable = map(self._propose, batch)
            new = [
                each for each in movable if self._is_wanted(each.target) and not any(map(each.target.overlaps, taken))
            ]
            proposals += new
            taken += [proposal.target for proposal in new]
        return [*logs, *group_related(proposals, self._limit), *in_skills]

    def doubtful(self) -> list[Proposal]:
        found = [] if self._limit is None else oversized(self.scan, self._limit)
        proposals = (self._propose(each) for each in found if each.is_doubtful)
        return [proposal for proposal in proposals if self._is_wanted(proposal.target)]

    def duplicates(self) -> list[list[Move]]:
        return [[Move(target.address)] for target in self.find_duplicates()]

    def find_duplicates(self) -> Iterator[Target]:
        """Of two copies with the same readers, the later one."""
        if not any(rule.name == DUPLICATES_RULE for rule in self.project.rules.enabled):
            return
        copies = Copies(self.readers)
        taken: list[Target] = []
        for path in reversed(copies.texts):
            for target in (target for target in copies.targets if target.path == path):
                original = copies.original_of(target)
                if not original or any(other.overlaps(one) for other in taken for one in (target, original)):
                    continue
                if self._is_large_duplicate(target) and self._is_wanted(target, DUPLICATES_RULE):
                    taken += [target, original]
                    yield target

    def may_move(self, target: Target, rule: str = RULE) -> bool:
        """Whether `check` would report it: it is neither excluded nor suppressed."""
        finding = Finding(target.path, target.line, "", rule=rule)
        is_reported = not is_excluded(finding, self.project.rules.known[rule], self.scan)
        return is_reported and bool(self._suppressions.apply([finding]))

    @cached_property
    def _suppressions(self) -> Suppressions:
        return Suppressions(self.scan, set())

    @cached_property
    def _limit(self) -> int | None:
        """The size above which text moves; None if the rule is off."""
        if self.min_tokens is not None:
            return self.min_tokens
        rule = next((rule for rule in self.project.rules.enabled if rule.name == RULE), None)
        if rule is None:
            return None
        limit: int = rule.options["max-tokens"]
        is_bloated = any(context.total_tokens > BLOATED for context in self.scan.contexts)
        is_configured = "max-tokens" in self.project.config.rules.get(RULE, {})
        return min(limit, BLOATED_LIMIT) if is_bloated and not is_configured else limit

    def _is_wanted(self, target: Target, rule: str = RULE) -> bool:
        files = self.project.named_files
        return (not files or target.path in files) and self.may_move(target, rule)

    def _is_large_duplicate(self, target: Target) -> bool:
        reading = next(iter(self.readers.always_loading(target.path).values()))
        least = self.project.rules.known[DUPLICATES_RULE].options["min-tokens"]
        return bool(reading.tokens(target.line, target.end_line) >= least)

    def _propose(self, found: Oversized) -> Proposal:
        place = None if found.is_whole else find_section_at(found.source, found.section.line)
        target = target_at(found.piece.path, found.source, place)
        globs = self._find_globs(found, target) if found.section.kind == "files" else ()
        return Proposal(Move(target.address, "rule" if globs else "skill", paths=globs), target, found.section)

    def _find_globs(self, found: Oversized, target: Target) -> tuple[str, ...]:
        """None that most changes touch, unless a rule's author chose them: loading by path would save nothing."""
        tree, folder = self.readers.tree, self.readers.project_folder(target.path)
        scope = scope_in_file(target.path, found.source, target.place, tree)
        is_import = target.is_whole and all(reading.piece.kind == "import" for reading in found.readings)
        is_elsewhere = not scope.is_stated and not all(inside(glob, folder) or glob[0] == "*" for glob in scope.globs)
        if not scope.globs or is_import or is_elsewhere:
            return ()
        for choice in filter(None, (scope.globs, scope.core)):
            with suppress(CannotMove):
                globs = from_root(choice, folder, tree)
                check_globs(globs, tree)
                if (target.is_whole and scope.is_stated) or not self._is_wide(globs):
                    return globs
        return ()

    def _is_wide(self, globs: tuple[str, ...]) -> bool:
        matches = Globs(globs).matches
        return self.project.history.share(lambda paths: any(map(matches, paths))) > WIDE_SCOPE
