"""Offers the moves of `extract` at a place in a file.

A plan makes no symbolic link here, since an editor cannot.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from promptlint.advice.commands import find_address
from promptlint.advice.globs.scoped import scope_in_file
from promptlint.errors import PromptlintError
from promptlint.extract.moves import Candidate, Move
from promptlint.extract.plan import Plan, plan_advised, plan_moves
from promptlint.extract.review.candidates import find_candidates
from promptlint.model import Finding, Report
from promptlint.project import Project
from promptlint.server.action import FIX, MOVE, Action, Files
from promptlint.text.address import find_section_at


def find_moves(project: Project, report: Report, path: str, first: int, last: int) -> Iterator[Action]:
    """What `extract` proposes for the findings on these lines, and then the moves of any heading or import there."""
    offered: set[tuple[str, str]] = set()
    if finding := _find_movable(report, path, first, last):
        only_file = replace(project, options=project.options._replace(only_file=path))
        candidates = _find_candidates(only_file)
        for group in _group_selected(candidates, finding, first, last):
            moves = [candidate.move for candidate in group]
            offered |= {(move.section, move.to) for move in moves}
            saving = round(sum(candidate.saving for candidate in group), -1)
            title = f"{_describe(moves)}, saving about {saving:,} tokens"
            yield Action(title, FIX, partial(_move, project, moves), finding, creates_files=True)
        if sum(not candidate.is_doubtful for candidate in candidates) > 1:
            title = "Make all the advised moves in this file"
            yield Action(title, FIX, partial(_move_advised, only_file), finding, creates_files=True)
    for move in dict.fromkeys(_find_possible(project, report, path, first, last)):
        if (move.section, move.to) not in offered:
            yield Action(_describe([move]), MOVE, partial(_move, project, [move]), creates_files=True)


def _find_movable(report: Report, path: str, first: int, last: int) -> Finding | None:
    """Looking for candidates takes longer than a check, so it waits until the cursor is on a finding with a command."""
    for finding in report.findings:
        for part in (*finding.parts, finding):
            if part.command_lines and part.path == path and first <= part.line <= last:
                return part
    return None


def _find_candidates(project: Project) -> list[Candidate]:
    try:
        return find_candidates(project)
    except PromptlintError:
        return []  # the plain move is still offered, and says what is wrong once it is chosen


def _group_selected(candidates: Sequence[Candidate], finding: Finding, first: int, last: int) -> list[list[Candidate]]:
    """The candidates that overlap the lines or the finding, each with the others that go to the same file."""
    last = max(last, finding.end_line)
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.move.name or candidate.move.section, []).append(candidate)
    return [group for group in groups.values() if any(each.line <= last and first <= each.end_line for each in group)]


def _find_possible(project: Project, report: Report, path: str, first: int, last: int) -> Iterator[Move]:
    for piece in (piece for context in report.contexts if context.kind == "agent" for piece in context.pieces):
        if piece.via[-1:] == (path,) and first <= piece.imported_at <= last and (address := find_address(piece)):
            yield Move(address)
        for section in piece.sections if piece.path == path else ():
            if section.level and first <= section.line <= last and (address := find_address(piece, section)):
                yield Move(address)
                place = find_section_at(piece.file_text, section.line)
                if piece.kind != "skill" and scope_in_file(path, piece.file_text, place, project.tree).globs:
                    yield Move(address, "rule")


def _describe(moves: Sequence[Move]) -> str:
    move = moves[0]
    what = f'"{move.section.partition("#")[2] or move.section}"'
    if len(moves) > 1:
        what += f" and {len(moves) - 1} more"
    if move.to == "skill":
        return f"Load {what} on demand"
    return f"Load {what} only with {', '.join(move.paths) or 'the files that it is about'}"


def _move(project: Project, moves: Sequence[Move]) -> Files:
    return _list_files(plan_moves(project, moves, may_link=False))


def _move_advised(project: Project) -> Files:
    return _list_files(plan_advised(project, may_link=False))


def _list_files(plan: Plan) -> Files:
    if not plan.moves:
        reasons = [f"cannot move {address}: {why}" for address, why in plan.skipped.items()]
        raise PromptlintError("; ".join(reasons) or "there is nothing to move")
    return {edit.path: edit.new.encode() for edit in plan.edits}
