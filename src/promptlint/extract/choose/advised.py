"""Chooses the moves that the advice calls for, as far as the config and the comments allow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from promptlint.advice.files import is_divisible
from promptlint.advice.oversized import Oversized, oversized
from promptlint.advice.passages.reminders import write_reminders
from promptlint.errors import PromptlintError
from promptlint.extract.address import Target
from promptlint.extract.choose.by_path import suggest_by_path
from promptlint.extract.choose.copies import Copies
from promptlint.extract.choose.documents import keep_documents_whole
from promptlint.extract.choose.doubts import GOVERNS_MOST
from promptlint.extract.choose.grouping import (
    SMALLEST_PART,
    can_join_others,
    find_logs,
    find_whole_subject,
    group_related,
)
from promptlint.extract.choose.large_skills import split_large_skills
from promptlint.extract.choose.suggestion import Suggestion, suggest
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.extract.section import holds_ignore_comment
from promptlint.linter.registry import Rule
from promptlint.linter.run import is_excluded
from promptlint.linter.suppressions import Suppressions
from promptlint.model import Finding
from promptlint.scan import Scan
from promptlint.text.sections import chapters_of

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
        """List the advised moves, in groups that go to one file."""
        groups = [[suggestion.move for suggestion in group] for group in self.groups()]
        if len(groups) > MAX_MOVES:
            count = sum(map(len, groups))
            raise PromptlintError(
                f"{count:,} sections could move, and the limit is {MAX_MOVES} a run; raise --min-tokens"
            )
        return groups

    def groups(self) -> list[list[Suggestion]]:
        """What is not in doubt."""
        in_skills = [[suggestion] for suggestion in split_large_skills(self.readers, self.project.named_files)]
        if self._limit is None:
            return in_skills
        logs = [log for log in find_logs(self.scan, self._limit) if all(self._is_wanted(each.target) for each in log)]
        in_logs = [suggestion for log in logs for suggestion in log]
        large = _outside(self._large, in_logs)
        small = (found for found in oversized(self.scan, SMALLEST_PART) if found.can_move and can_join_others(found))
        parts = self._suggest(found for found in small if found.section.tokens <= self._limit)
        firm = [each for each in (*large, *_outside(parts, [*in_logs, *large])) if not each.doubt]
        groups = group_related(firm, self._limit)
        return [*logs, *(self._take_whole(group, [*in_logs, *large, *firm]) for group in groups), *in_skills]

    def doubts(self) -> dict[str, str]:
        """By address, why each large section stays in spite of its advice."""
        return {each.target.address: each.doubt for each in self._large if each.doubt}

    def doubtful(self) -> list[Suggestion]:
        """What a person might move."""
        unclear = self._suggest(found for found in self._oversized if found.is_doubtful)
        return [*(each for each in self._large if each.doubt), *_outside(unclear, self._large)]

    def duplicates(self) -> list[list[Move]]:
        rule = self._find_enabled(DUPLICATES_RULE)
        if rule is None:
            return []
        is_wanted = partial(self._is_wanted, rule=DUPLICATES_RULE)
        found = Copies(self.readers).find_duplicates(rule.options["min-tokens"], is_wanted)
        return [[Move(target.address)] for target in found]

    def may_move(self, target: Target, rule: str = RULE) -> bool:
        """Whether `check` would report it: it is neither excluded nor suppressed."""
        finding = Finding(target.path, target.line, "", rule=rule)
        is_reported = not is_excluded(finding, self.project.rules.known[rule], self.scan)
        return is_reported and bool(self._suppressions.apply([finding]))

    @cached_property
    def _oversized(self) -> list[Oversized]:
        return [] if self._limit is None else list(oversized(self.scan, self._limit))

    @cached_property
    def _large(self) -> list[Suggestion]:
        movable = (found for found in self._oversized if found.can_move)
        advised = list(self._suggest_with_parts(keep_documents_whole(movable, self.readers.tree)))
        by_path = filter(None, (suggest_by_path(self.readers, found) for found in self._oversized))
        return [*advised, *(each for each in by_path if self._is_wanted(each.target))]

    def _take_whole(self, group: list[Suggestion], chosen: list[Suggestion]) -> list[Suggestion]:
        """The subject that the group is most of, if all of it can go to the same place."""
        found = find_whole_subject(group)
        if found is None or not _can_leave_whole(found):
            return group
        others = [each for each in chosen if each not in group]
        wholes = _outside(self._suggest([found]), others)
        return [each for each in wholes if not each.doubt and each.move.paths == group[0].move.paths] or group

    def _suggest_with_parts(self, movable: Iterable[Oversized]) -> Iterator[Suggestion]:
        """A doubt about a text holds back only those of its parts that it applies to."""
        for found in movable:
            for suggestion in self._suggest([found]):
                may_spare_parts = suggestion.doubt not in ("", GOVERNS_MOST)
                parts = _list_movable_parts(found, self._limit or 0) if may_spare_parts else ()
                in_parts = list(self._suggest_with_parts(parts))
                yield from in_parts if any(not part.doubt for part in in_parts) else [suggestion]

    def _suggest(self, chosen: Iterable[Oversized]) -> list[Suggestion]:
        suggestions = (suggest(self.readers, found) for found in chosen)
        return [suggestion for suggestion in suggestions if self._is_wanted(suggestion.target)]

    @cached_property
    def _suppressions(self) -> Suppressions:
        return Suppressions(self.scan, set())

    @cached_property
    def _limit(self) -> int | None:
        """The size above which text moves; None if the rule is off."""
        if self.min_tokens is not None:
            return self.min_tokens
        rule = self._find_enabled(RULE)
        if rule is None:
            return None
        limit: int = rule.options["max-tokens"]
        is_bloated = any(context.total_tokens > BLOATED for context in self.scan.contexts)
        is_configured = "max-tokens" in self.project.config.rules.get(RULE, {})
        return min(limit, BLOATED_LIMIT) if is_bloated and not is_configured else limit

    def _find_enabled(self, name: str) -> Rule | None:
        return next((rule for rule in self.project.rules.enabled if rule.name == name), None)

    def _is_wanted(self, target: Target, rule: str = RULE) -> bool:
        files = self.project.named_files
        return (not files or target.path in files) and self.may_move(target, rule)


def _can_leave_whole(found: Oversized) -> bool:
    """The comments are in the source alone, since Claude Code drops them."""
    lines = found.source.split("\n")[found.section.line - 1 : found.section.end_line]
    return not holds_ignore_comment("\n".join(lines)) and write_reminders(found.text).is_tidy


def _list_movable_parts(found: Oversized, limit: int) -> list[Oversized]:
    sections, whole = found.piece.sections, found.section
    if found.is_whole:
        parts = [sections[index] for index in chapters_of(sections)] if is_divisible(found.piece.path) else []
    else:
        parts = [part for part in sections if part.parent is not None and sections[part.parent].line == whole.line]
    movable = (part for part in parts if part.advice == "move" and part.heading and part.tokens > limit)
    return [found._replace(section=part, is_whole=False) for part in movable]


def _outside(suggestions: Iterable[Suggestion], taken: Iterable[Suggestion]) -> list[Suggestion]:
    """Those that share no line with any that is taken."""
    lines: dict[str, set[int]] = defaultdict(set)
    for each in taken:
        lines[each.target.path].update(each.target.lines)
    return [each for each in suggestions if lines[each.target.path].isdisjoint(each.target.lines)]
