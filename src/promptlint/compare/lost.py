"""Finds text that stopped loading by accident, so that it is not reported as a saving.

The sign of an accident is a new finding about loading, such as a broken import.
"""

from collections.abc import Mapping, Sequence

from promptlint.linter.registry import RuleSet
from promptlint.model import Finding
from promptlint.model.changes import Comparison, ContextChange, MovedText, PieceChange
from promptlint.scan import Scan

NEARLY_ALL = 0.9  # if this share of a fall is lost, all is: the rest is the text's headings and wrapper


def mark_lost_text(comparison: Comparison, base: Scan, findings: Sequence[Finding], rules: RuleSet) -> Comparison:
    """Set `lost` on each piece whose tokens fell because of such a finding."""
    about_loading = {rule.name for rule in rules.enabled if rule.about_loading}
    faults = [finding for finding in findings if finding.counts and finding.rule in about_loading]
    if not faults:
        return comparison
    importers = {piece.path: piece.via for context in base.contexts for piece in context.pieces if piece.via}

    def mark(context: ContextChange) -> ContextChange:
        own = [fault for fault in faults if (context.agent or context.name) in fault.contexts]
        pieces = tuple(_mark_piece(piece, own, importers) for piece in context.pieces)
        return context._replace(pieces=pieces, deferred=max(0, context.deferred - sum(piece.lost for piece in pieces)))

    return comparison._replace(
        contexts=tuple(map(mark, comparison.contexts)), packages=tuple(map(mark, comparison.packages))
    )


def _mark_piece(piece: PieceChange, faults: Sequence[Finding], importers: Mapping[str, Sequence[str]]) -> PieceChange:
    if piece.change >= 0 or not faults:
        return piece
    importer = importers.get(piece.path, ())[-1:]
    for fault in faults:
        if tokens := _count_lost(piece, fault, importer):
            is_all = tokens >= NEARLY_ALL * -sum(section.change for section in piece.sections)
            return piece._replace(lost=-piece.change if is_all else min(tokens, -piece.change), lost_to=fault.rule)
    # The finding on a file that is still there, but hidden, may be at the file that hides it.
    if piece.load_after is None and any(move.load is None for move in _list_moves(piece)):
        return piece._replace(lost=-piece.change, lost_to=faults[0].rule)
    return piece


def _count_lost(piece: PieceChange, fault: Finding, importer: Sequence[str]) -> int:
    """The tokens of a fall that a finding explains: one at the piece, at its importer, or where its text went."""
    is_whole = piece.load_after != "always" or piece.kind == "listing"
    if is_whole and (fault.path == piece.path or fault.path in importer):
        return -piece.change
    return sum(move.tokens for move in _list_moves(piece) if move.load != "always" and move.path == fault.path)


def _list_moves(piece: PieceChange) -> list[MovedText]:
    return [section.moved for section in piece.sections if section.moved and section.change < 0]
