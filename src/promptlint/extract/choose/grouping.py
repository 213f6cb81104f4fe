"""Puts sections that belong together into one file, so that a move does not leave many tiny ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from promptlint.advice.document import Document, always_loaded
from promptlint.advice.files import is_divisible
from promptlint.advice.oversized import Oversized
from promptlint.advice.reasons import Reason
from promptlint.extract.address import target_at
from promptlint.extract.choose.suggestion import Suggestion
from promptlint.extract.moves import Move
from promptlint.extract.wording.breadth import names_a_subject, names_one_thing, own_words
from promptlint.extract.wording.languages import is_in_another_language
from promptlint.model import Section
from promptlint.scan import Scan
from promptlint.text.address import find_section_at
from promptlint.text.sections import title_of

SMALLEST_PART = 80  # tokens; a smaller section is not worth moving even with others
SMALL = 600  # up to this size, a section shares a skill if it can
LARGEST_GROUP = 3000
MOST_OF_A_SUBJECT = 0.7
PARENT_LEANS_FROM = 0.6
FEWEST_ENTRIES = 3  # of a log
_DATE = r"\b20\d\d[-/.年] ?\d\d?[-/.月]|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* (?:\d\d?, )?20\d\d\b"
_MUST_STAY = (Reason.HAS_MOVED, Reason.SAYS_ALWAYS, Reason.IS_BINDING, Reason.IS_GENERATED, Reason.HOLDS_THE_COMMANDS)
_HOLDS_BACK = (Reason.IS_ABOUT_THE_AGENT, Reason.IS_PARTLY_GENERATED)


def can_join_others(found: Oversized) -> bool:
    """The advice on a few lines is less sure, so one that is under the limit needs a parent that leans to moving."""
    sections, parent = found.piece.sections, found.section.parent
    is_top = parent in (None, title_of(sections))
    return is_top or (parent is not None and sections[parent].probability >= PARENT_LEANS_FROM)


def group_related(suggestions: Sequence[Suggestion], limit: int) -> list[list[Suggestion]]:
    """Each group is over `limit`, though its members need not be. They come in the order of the files."""
    paths = {path: index for index, path in enumerate(dict.fromkeys(each.target.path for each in suggestions))}
    groups: list[list[Suggestion]] = []
    open_groups: dict[tuple[object, ...], list[Suggestion]] = {}
    for suggestion in sorted(suggestions, key=lambda each: (paths[each.target.path], each.target.line)):
        key = _what_it_shares(suggestion)
        group = open_groups.get(key, []) if key else []
        is_bounded = not suggestion.move.paths and not _is_part_of_a_subject(suggestion)
        if not group or (is_bounded and _tokens([*group, suggestion]) > LARGEST_GROUP):
            group = open_groups[key] = []
            groups.append(group)
        group.append(suggestion)
    return [group for group in groups if _tokens(group) > limit]


def _what_it_shares(suggestion: Suggestion) -> tuple[object, ...]:
    """Neighbours with the same paths load together anyway. Skills share a task, a subject or their first word."""
    target = suggestion.target
    if target.place is None or not target.heading:
        return ()
    if suggestion.move.paths:
        return (target.path, target.place.span.parent, frozenset(suggestion.move.paths))
    is_below_a_subject = suggestion.above is not None and names_a_subject(target.above)
    if suggestion.task and not is_below_a_subject and not suggestion.states_occasion:
        return (target.path, suggestion.task)
    is_small = suggestion.section.tokens <= SMALL
    if suggestion.states_occasion or not (is_small or _is_part_of_a_subject(suggestion)):
        return ()
    if is_below_a_subject and not target.is_in_a_chapter:
        return (target.path, target.place.span.parent)
    return next(((target.path, word) for word in own_words(target.heading)), ())


def _is_part_of_a_subject(suggestion: Suggestion) -> bool:
    target = suggestion.target
    return suggestion.above is not None and not target.is_in_a_chapter and names_one_thing(target.above)


def find_whole_subject(group: Sequence[Suggestion]) -> Oversized | None:
    """The section above a group that is most of it. A few stray parts would make little sense if they stayed."""
    above = group[0].above
    if above is None or not _is_part_of_a_subject(group[0]) or any(each.above != above for each in group):
        return None
    whole = above.section
    parts = [part for part in above.piece.sections if whole.line <= part.line <= whole.end_line]
    left = [part for part in parts if not any(part.line in each.target.lines for each in group)]
    must_stay = any(part.advice == "keep" or part.reason in _HOLDS_BACK for part in left)
    if must_stay or len(group) == 1 or _tokens(group) < MOST_OF_A_SUBJECT * whole.tokens:
        return None
    main = max((each.section for each in group), key=lambda section: section.tokens)
    return above._replace(section=whole._replace(advice="move", reason=main.reason, probability=main.probability))


def _tokens(group: Sequence[Suggestion]) -> int:
    return sum(suggestion.section.tokens for suggestion in group)


def find_logs(scan: Scan, limit: int) -> Iterator[list[Suggestion]]:
    """Sections with a date in each heading, side by side. Where they are all that their parent holds, the parent."""
    for readings in always_loaded(scan):
        if readings[0].piece.body_tokens <= limit or not is_divisible(readings[0].piece.path):
            continue
        document = Document(readings, scan.scope.tree)
        if is_in_another_language(document.source):
            continue
        dated: dict[int | None, list[Section]] = defaultdict(list)
        for section in document.sections:
            if re.search(_DATE, section.heading) and section.reason not in _MUST_STAY:
                dated[section.parent].append(section)
        for parent, entries in dated.items():
            # A standing rule often carries the date on which it was made.
            is_dated = 2 * sum(entry.advice == "keep" for entry in entries) < len(entries) or _open_with_dates(entries)
            if is_dated and len(entries) >= FEWEST_ENTRIES and sum(entry.tokens for entry in entries) > limit:
                yield _suggest_log(document, parent, entries)


def is_log(text: str) -> bool:
    return len(re.findall(rf"(?m)^#.*(?:{_DATE})", text)) >= FEWEST_ENTRIES


def _open_with_dates(entries: Sequence[Section]) -> bool:
    return all(re.match(rf"\W*(?:{_DATE})", entry.heading) for entry in entries)


def _suggest_log(document: Document, parent: int | None, entries: list[Section]) -> list[Suggestion]:
    if parent is not None and parent != document.title and len(entries) == len(document.children[parent]):
        above = document.sections[parent]
        if above.reason not in _MUST_STAY and document.introduction(parent).tokens < SMALLEST_PART:
            entries = [above]
    path, text = document.piece.path, document.source
    targets = [target_at(path, text, find_section_at(text, entry.line)) for entry in entries]
    return [Suggestion(Move(target.address), target, entry) for target, entry in zip(targets, entries, strict=True)]
