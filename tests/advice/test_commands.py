"""The command for any one section of a report."""

import shlex

import pytest

import promptlint
from helpers import prose
from promptlint.advice.commands import make_command

TEXT = f"# Shop\n\n<!-- a\nnote -->\n\n## Web\n\n### Style\n\n{prose(60)}## API\n\n### Style\n\n{prose(60, 1)}"


@pytest.mark.parametrize("paths", [(), ("api/**", "db/*.sql")])
def test_it_moves_a_section_that_has_no_finding(repo, paths):
    repo.write({"CLAUDE.md": TEXT, "api/a.py": "", "db/b.sql": "", "web/c.ts": "", "web/d.ts": ""})
    (piece,) = promptlint.check(repo.path).contexts[0].pieces
    assert repo.run(*shlex.split(make_command(piece, piece.sections[-1], paths))[1:]).exit_code == 0
    assert (prose(60) in repo.read("CLAUDE.md"), prose(60, 1).strip() in repo.read("CLAUDE.md")) == (True, False)
    assert (repo.path / ".claude/rules").exists() == bool(paths)


def test_there_is_none_for_text_that_extract_does_not_edit(repo):
    repo.write({"CLAUDE.md": "@README.md\n", "README.md": TEXT, "system_prompt.md": f"You are a clerk.\n\n{TEXT}"})
    pieces = {piece.path: piece for context in promptlint.check(repo.path).contexts for piece in context.pieces}
    for piece in (pieces["README.md"], pieces["system_prompt.md"]):
        assert make_command(piece, piece.sections[-1]) == ""
    assert make_command(pieces["README.md"]) == "promptlint extract --section README.md"
