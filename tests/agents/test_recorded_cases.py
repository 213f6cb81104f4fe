"""Replays the recorded cases through the command line."""

import pytest

from cases import read_cases
from helpers import Repo


@pytest.mark.parametrize("case", read_cases(), ids=lambda case: case.id)
def test_text_matches_the_recording(case, tmp_path):
    start = Repo(case.lay_out(tmp_path))

    def text(*options):
        result = start.run("show", *case.selection, "--text", "--no-cache", *options)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    assert case.mismatches(text()) == []
    if case.after_read:
        assert case.after_read.mismatches(text("--touch", case.touched)) == []
