"""A file whose parts are all small gets no advice worked out. That only saves time, so it must change no finding."""

import random

import pytest

from helpers import prose
from promptlint.advice.oversized import _Chooser

HEADINGS = ("Release process", "Style", "API reference", "Troubleshooting")


def make_file(chance):
    parts = [chance.choice(("", "# Shop\n\n")), prose(chance.choice((5, 5, 5, 900)))]
    are_steps = chance.random() < 0.3
    for number in range(1, chance.randint(3, 8)):
        heading = f"Step {number}: deploy the release" if are_steps else chance.choice(HEADINGS)
        words = chance.choice((50, 300, 400, 400, 400, 1000))
        parts.append(f"\n{chance.choice(('##', '##', '###'))} {heading}\n\n{prose(words, seed=number)}")
    return "".join(parts)


@pytest.mark.parametrize("name", ["CLAUDE.md", ".claude/rules/shop.md"])
def test_the_findings_are_the_same_without_the_shortcut(repo, monkeypatch, name):
    chance = random.Random(0)
    reported = set()
    for _ in range(8):
        repo.write({name: make_file(chance)})
        found = repo.findings("oversized-section")
        with monkeypatch.context() as patch:
            patch.setattr(_Chooser, "_has_only_small_parts", lambda _: False)
            assert repo.findings("oversized-section") == found
        reported.add(bool(found))
    assert reported == {True, False}
