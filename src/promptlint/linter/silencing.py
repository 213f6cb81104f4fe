"""Works out where the comment that silences a finding goes."""

import re
from collections.abc import Iterable, Sequence

from promptlint.linter.suppressions import COMMENT, MARKDOWN_FORM, find_comment_form, find_end_of_frontmatter
from promptlint.model import Edit, Finding, Piece


def make_ignore_edit(finding: Finding, text: str, pieces: Iterable[Piece]) -> Edit:
    """The edit that adds an ignore comment to the finding's file, or its rule to the comment that is there."""
    form = find_comment_form(finding.path)
    lines = [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
    closing_line = find_end_of_frontmatter(text.removeprefix("\ufeff"))
    if form == MARKDOWN_FORM:
        below = _find_paragraph(lines, max(finding.line, closing_line + 1), closing_line)
    else:
        below = _find_definition(finding, pieces)

    for number in (below - 1, below):
        if 0 < number <= len(lines) and (comment := re.search(COMMENT, lines[number - 1])):
            return Edit(finding.path, number, comment[0], f"{comment[0][:-1]}, {finding.rule}]")
    new_comment = form.format(f"promptlint: ignore[{finding.rule}]")
    if below > len(lines):
        return Edit(finding.path, len(lines), lines[-1], f"{lines[-1]}\n{new_comment}")
    line = lines[below - 1]
    indent = line[: len(line) - len(line.lstrip())]
    return Edit(finding.path, below, line, f"{indent}{new_comment}\n{line}")


def _find_paragraph(lines: Sequence[str], number: int, top: int) -> int:
    """The first line of the paragraph, list or table that holds a line, since a comment would split it."""
    while top + 1 < number <= len(lines):
        above, line = lines[number - 2 : number]
        if not above.strip() or above.startswith("#") or line.startswith("#") or re.search(COMMENT, above):
            break
        number -= 1
    return number


def _find_definition(finding: Finding, pieces: Iterable[Piece]) -> int:
    """The first line of the prompt or tool that holds a finding, since a comment inside it would be sent."""
    around = (piece for piece in pieces if piece.path == finding.path and piece.line <= finding.line <= piece.end_line)
    return max((piece.line for piece in around), default=finding.line)
