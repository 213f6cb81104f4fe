"""Tells which moves are sure enough for a finding. `extract` asks for less, since someone reads its diff."""

import posixpath
import re
from collections.abc import Iterable

from promptlint.advice.files import is_main, is_shipped
from promptlint.advice.globs.file_types import is_about_tests, is_test
from promptlint.advice.globs.scoped import advise_scope
from promptlint.advice.oversized import Oversized
from promptlint.advice.passages.reminders import leaves_routines, write_reminders
from promptlint.advice.reasons import NAMES_AN_OCCASION, Reason
from promptlint.advice.scoring.signals import count_signals
from promptlint.advice.skill_parts import explain_heading
from promptlint.advice.vocabulary import WordKind, kinds_in_heading
from promptlint.text.globs import Globs
from promptlint.tree import Tree

SURE_FROM = 0.85  # the probability, where a heading or a scope agrees with the model
SURE_ALONE_FROM = 0.92
MOST_CODE = 0.6  # of the source files; most changes would load a rule with a wider scope
SERIES = 3  # numbered sections
FEWEST_SOURCES = 10  # a share of fewer says little
_SOURCE = r"\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|dart|c|cc|cpp|h|hpp|vue|svelte|exs?|scala)$"
_BESIDE_THE_CODE = ("scripts", "examples", "docs")
_INSISTS = (
    r"(?i)[🚨⛔⚠🛑❗]|\b(?:enforced|mandatory|required|checklist|reviews?|read (?:me |this )?first)\b"  # in a heading
)
_KIROS_FOUNDATION = r"\.kiro/steering/(?:product|tech|structure)\.md$"  # Kiro writes these, for every request
_MODEL_ALONE = (Reason.READS_AS_OCCASIONAL, Reason.COVERS_ONE_AREA)
_NOT_A_RULES_SUBJECT = (Reason.IS_AN_INVENTORY, Reason.HOLDS_EXAMPLES, Reason.IS_REFERENCE, Reason.HAS_A_TRIGGER)
_FOR_SOME_TASKS: set[WordKind] = {"task", "recipe", "reference", "examples"}


def may_be_sure(found: Oversized) -> bool:
    """A quick first test, which spares working out the globs."""
    section, piece = found.section, found.piece
    if is_shipped(piece) or is_kiros_foundation(found) or _is_one_of_a_series(found):
        return False
    if found.can_move and explain_heading(section.heading):
        return True
    if piece.kind == "rule" and piece.load != "always" and section.reason not in _NOT_A_RULES_SUBJECT:
        return False  # the model was fitted to text that always loads; in a scoped rule, detail is the point
    return found.can_move and section.probability >= SURE_FROM


def is_kiros_foundation(found: Oversized) -> bool:
    return found.is_whole and bool(re.search(_KIROS_FOUNDATION, found.piece.path))


def _is_one_of_a_series(found: Oversized) -> bool:
    """Such as "Role 6" of eight, which belongs with the others."""
    section = found.section
    if not (series := re.match(r"\W*[^\W\d]+ (?=\d+\b)", section.heading)):
        return False
    siblings = (other for other in found.piece.sections if other.parent == section.parent)
    return sum(other.heading.startswith(series[0]) for other in siblings) >= SERIES


def is_sure(found: Oversized, globs: tuple[str, ...], tree: Tree) -> bool:
    """Of a move into a rule with these globs or, with none, into a skill."""
    section = found.section
    if not may_be_sure(found):
        return False
    if section.reason is Reason.DECLARES_PATHS:
        return True
    if leaves_routines(found.text) or not write_reminders(found.text, is_whole_file=found.is_whole).is_tidy:
        return False
    if globs:
        return _is_scope_backed(found, tree) and not _match_most_code(globs, tree)
    if section.reason is Reason.HAS_A_TRIGGER:
        return True
    is_backed = section.reason not in _MODEL_ALONE or section.probability >= SURE_ALONE_FROM
    may_hide_rules = section.reason not in NAMES_AN_OCCASION and count_signals(found.text).is_full_of_orders
    return is_backed and not may_hide_rules and not is_named_as_standing(found)


def _is_scope_backed(found: Oversized, tree: Tree) -> bool:
    """Its author names the files, or its heading and its text agree on them. For a whole rule its name will do."""
    scope, heading = advise_scope(found, tree), found.section.heading
    if scope.core and _list_top_folders(scope.globs) > _list_top_folders(scope.core):
        return False  # it names files all over the repository, so it may govern yet others
    if found.is_whole:
        return scope.is_stated or scope.is_confirmed or scope.is_named or is_about_tests(_name_file(found))
    return (scope.is_stated or scope.is_confirmed or is_about_tests(heading)) and not _insists(found)


def _list_top_folders(globs: Iterable[str]) -> set[str]:
    return {glob.partition("/")[0] for glob in globs}


def _name_file(found: Oversized) -> str:
    path = found.piece.path
    return "" if is_main(path) else posixpath.basename(path).partition(".")[0]


def is_named_as_standing(found: Oversized) -> bool:
    """Whether its heading, or the name or title of its file, marks standing rules, which no task calls for."""
    piece = found.piece
    heading = piece.sections[0].heading if found.is_whole and piece.sections else found.section.heading
    kinds = kinds_in_heading(heading) | kinds_in_heading(_name_file(found))
    if "binding" in kinds or re.search(_INSISTS, heading) or ("everyday" in kinds and "recipe" not in kinds):
        return True
    return bool(kinds & {"stress", "rules"}) and not kinds & _FOR_SOME_TASKS


def _insists(found: Oversized) -> bool:
    """Whether its heading has a word such as "mandatory"."""
    return bool(re.search(_INSISTS, found.section.heading))


def _match_most_code(globs: tuple[str, ...], tree: Tree) -> bool:
    sources, matches = tree.derive(_list_sources), Globs(globs).matches
    return len(sources) >= FEWEST_SOURCES and sum(1 for path in sources if matches(path)) > MOST_CODE * len(sources)


def _list_sources(files: Iterable[str]) -> list[str]:
    """The code itself, however many tests, scripts and documents lie beside it."""
    sources = (path for path in files if re.search(_SOURCE, path) and "/" in path and not is_test(path))
    return [path for path in sources if path.partition("/")[0] not in _BESIDE_THE_CODE]
