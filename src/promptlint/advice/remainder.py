"""Says where to look for the part of a budget's gap that no sure step closes."""

import posixpath
from collections.abc import Sequence

from promptlint.advice.files import is_main, is_shipped
from promptlint.advice.largest_parts import find_cut, name_bulky_blocks
from promptlint.advice.oversized import Oversized
from promptlint.advice.reasons import Reason
from promptlint.advice.scoring.signals import count_signals
from promptlint.advice.sure import is_kiros_foundation, is_named_as_standing
from promptlint.advice.sure_moves import MAX_NAMED, name_parts

LEAST_SHARE = 0.15  # of the gap; candidates that come to less are beside the point
LARGE_PART = 1000  # tokens, from which it is worth saying what to cut in a part
PLAN = "have your coding agent choose, in a plan, what loads on demand"
# Each is one file that its agent loads whole, with the folder of rules that has replaced it.
_OLD_RULE_FILES = {".cursorrules": ".cursor/rules", ".windsurfrules": ".windsurf/rules"}


def offer_review(parts: Sequence[Oversized], gap: int) -> str:
    """`parts` are the largest first."""
    movable = keep_movable(parts)
    total = sum(found.section.tokens for found in movable)
    hints = []
    if total < gap and (hint := _advise_on_staying([found for found in parts if found not in movable])):
        hints.append(hint)
    if total >= LEAST_SHARE * gap and movable:
        in_all = f", {total:,} tokens in all" if movable[1:] else ""
        hints.insert(0, f"most tasks may not need {name_parts(movable)}{in_all}")
    large = [found for found in parts if found.section.heading and found.section.tokens >= LEAST_SHARE * gap]
    if large and not hints:
        hints.append(f"start with {name_parts(large[:2])}")
    return "; ".join([*hints, PLAN])


def keep_movable(parts: Sequence[Oversized]) -> list[Oversized]:
    """Those that someone who reads them may well move."""
    return [found for found in parts if _may_move(found) and not is_named_as_standing(found)]


def _may_move(found: Oversized) -> bool:
    is_a_main_file = is_main(found.piece.path) and (found.is_whole or not found.section.heading)
    is_in_a_template = "{{" in found.section.heading
    if is_a_main_file or is_in_a_template or is_shipped(found.piece) or is_kiros_foundation(found):
        return False
    return found.can_move or (found.is_doubtful and not count_signals(found.text).is_full_of_orders)


def _advise_on_staying(staying: Sequence[Oversized]) -> str:
    """What to do about the largest part that `extract` would leave, of those for which there is a remedy."""
    large = (found for found in staying[:MAX_NAMED] if found.section.tokens >= LARGE_PART)
    return next(filter(None, map(_advise_on_part, large)), "")


def _advise_on_part(found: Oversized) -> str:
    piece, section = found.piece, found.section
    if found.generated:
        what = f"{section.tokens:,} tokens at {piece.path}:{section.line} are generated"
        return f"{what}: have the tool write them to the instructions of the folder that needs them, or to a skill"
    if folder := _OLD_RULE_FILES.get(posixpath.basename(piece.path)):
        what = f"{piece.path} ({piece.body_tokens:,}) always loads whole"
        return f"{what}: split it by subject into rules in {folder}/, each with its globs or a description"
    if section.reason is Reason.IS_AN_INDEX:
        return ""
    cut = name_bulky_blocks(found.text) if is_named_as_standing(found) else find_cut(found)
    return cut and f"in {name_parts([found])}, {cut}"
