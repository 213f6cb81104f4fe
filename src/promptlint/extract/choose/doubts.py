"""Tells why text whose advice is to move should still move only if a person chooses it."""

import posixpath
import re

from promptlint.advice.files import is_shipped
from promptlint.advice.globs.scoped import FileScope
from promptlint.advice.oversized import Oversized
from promptlint.advice.passages.prohibitions import staying
from promptlint.advice.passages.reminders import leaves_routines
from promptlint.advice.pointer import holds_pointer
from promptlint.advice.reasons import NAMES_AN_OCCASION, Reason
from promptlint.advice.scoring.signals import count_signals
from promptlint.advice.vocabulary import kinds_in_heading
from promptlint.extract.address import Target
from promptlint.extract.choose.documents import is_for_people
from promptlint.extract.choose.programs import find_checking_program
from promptlint.extract.choose.usage import find_widely_governed
from promptlint.extract.earlier_moves import find_new_home
from promptlint.extract.readers import Readers
from promptlint.extract.wording.breadth import own_words
from promptlint.extract.wording.languages import is_in_another_language
from promptlint.model import Piece
from promptlint.text.sections import chapters_of

HIDE_RULES_FROM = 0.9  # the probability from which rules may go behind a pointer that names only their subject
MANY_SHOUTED = 6  # orders in capitals, which make it a list of rules however long the rest is
GOVERNS_MOST = "it governs files that most changes touch"
_EVERYDAY_PART = (
    r"(?i)[\W\d]*(?:(?:naming|coding|code|import) (?:conventions|style|standards)"
    r"|(?:common|development|build|essential) commands)"
)
_SHOUTED_ORDER = r"(?m)^\W{0,12}(?:NEVER|ALWAYS|DO NOT) "
_SAFETY = r"(?i)\b(?:security|privacy|pii|phi|gdpr|hipaa|data protection)\b"
_LOADS_BY_ITSELF = r"(?i)\b(?:auto(?:matically)?|always)[- ]loaded\b|\bloaded automatically\b"


def find_doubt(readers: Readers, found: Oversized, target: Target, scope: FileScope, globs: tuple[str, ...]) -> str:
    """Empty if there is none. `globs` are those that were chosen from the scope, if any."""
    if not found.is_whole and is_for_people(found.piece):
        return f"people read {posixpath.basename(found.piece.path)} too, and would miss it there"
    if not found.is_whole and (home := _find_moved_copy(readers, found, target)):
        return f"it was kept here when its file moved to {home}"
    if is_shipped(found.piece):
        return "it lies among the source files, so the product may use its text"
    if not scope.is_declared and is_in_another_language(found.source):
        return "it is in a language in which promptlint cannot tell standing rules from reference"
    if leaves_routines(found.text):
        return "it says what every commit or pull request needs, in words that cannot stay behind alone"
    keeps_its_place = found.is_whole and (bool(globs) or found.piece.kind == "import")
    if not keeps_its_place and (program := find_checking_program(found, readers.project.disk)):
        return f"{program} seems to check its text, and might fail"
    if found.section.trigger:
        return ""
    if not globs and _governs_its_scope(found, scope):
        return GOVERNS_MOST
    is_by_kind = bool(globs) and (scope.is_by_kind or scope.is_declared)
    may_order_any_task = not is_by_kind and found.section.reason not in NAMES_AN_OCCASION
    if may_order_any_task and (name := find_widely_governed(found.text, globs, readers.project.disk)):
        return f"it has a rule about {name}, which many files use that would not load it"
    return "" if globs else _find_doubt_about_pointer(readers, found, target)


def _find_moved_copy(readers: Readers, found: Oversized, target: Target) -> str:
    """What stays behind a rule's pointer is a copy, which a second move would make load twice."""
    home = find_new_home(readers, target.address) if found.piece.kind == "rule" and holds_pointer(found.source) else ""
    return home if home and found.text.partition("\n")[2].strip() in readers.tree.text(home) else ""


def _governs_its_scope(found: Oversized, scope: FileScope) -> bool:
    """Whether it is needed for any work on those files, so that a skill cannot stand in for a rule."""
    if scope.is_general:
        return True
    is_named_rule = found.is_whole and (scope.is_named or scope.is_stated) and found.section.kind == "files"
    return bool(scope.globs) and (is_named_rule or (count_signals(found.text).is_full_of_orders and scope.is_backed))


def _find_doubt_about_pointer(readers: Readers, found: Oversized, target: Target) -> str:
    if _may_hold_standing_rules(found):
        return "it is full of rules, and an agent might break one without knowing that it should read them"
    if _guards_data(found, target):
        return "it has rules on security or privacy, which any change can break"
    if not own_words(f"{target.above} {target.heading}") and staying(found.text):
        return "it has firm rules and no subject of its own, so they may hold for any task"
    if found.is_whole and (heading := _find_everyday_part(found.piece)):
        return f'its part "{heading}" is for everyday work'
    if found.is_whole and (other := _find_claim_that_it_loads(readers, found.piece.path)):
        return f"{other} counts on it being always loaded"
    return ""


def _may_hold_standing_rules(found: Oversized) -> bool:
    """An agent looks up what it does not know, but not a rule that it has never heard of."""
    section = found.section
    if section.reason in NAMES_AN_OCCASION:
        return False
    is_unsure = section.probability < HIDE_RULES_FROM and count_signals(found.text).is_full_of_orders
    return is_unsure or len(re.findall(_SHOUTED_ORDER, found.text)) >= MANY_SHOUTED


def _guards_data(found: Oversized, target: Target) -> bool:
    are_rules = "rules" in kinds_in_heading(target.heading) or count_signals(found.text).is_full_of_orders
    is_on_safety = re.search(_SAFETY, f"{target.above} {target.heading}")
    return are_rules and bool(is_on_safety) and found.section.reason not in NAMES_AN_OCCASION


def _find_everyday_part(piece: Piece) -> str:
    """Such as "Naming conventions", in a rule that is otherwise about one subject."""
    for index in chapters_of(piece.sections) if piece.kind == "rule" else ():
        section = piece.sections[index]
        if re.fullmatch(_EVERYDAY_PART, section.heading.strip()) or section.reason is Reason.SAYS_ALWAYS:
            return section.heading
    return ""


def _find_claim_that_it_loads(readers: Readers, path: str) -> str:
    """The file with a line such as "See status.md (auto-loaded)"."""
    name = posixpath.basename(path)
    for piece in (reading.piece for reading in readers.all):
        lines = piece.body.splitlines() if piece.path != path and name in piece.body else []
        if any(name in line and re.search(_LOADS_BY_ITSELF, line) for line in lines):
            return piece.path
    return ""
