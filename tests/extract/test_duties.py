"""Emphatic prohibitions and duties stay behind in a form that makes sense alone, and the others are listed."""

import pytest

from promptlint.advice.passages.prohibitions import emphatic_text, other_prohibitions


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("Every pull request MUST have a note.\n\nA note must be short.", "Every pull request MUST have a note."),
        ("- **Always** sign the tag\n- The tag is always annotated", "- **Always** sign the tag"),
        ("- Подпись нужна ВСЕГДА\n- Тег всегда один", "- Подпись нужна ВСЕГДА"),
        ("1. Open the list.\n2. NEVER reuse a number.", "- NEVER reuse a number."),
        ("1. Open the list.\n2. ALWAYS lint before every commit.", "- ALWAYS lint before every commit."),
        ("1. Open the list.\n2. You MUST pick the oldest.", ""),
        ("To release, you MUST run:\n\n```\nmake release\n```", ""),
        ("**Don't do this:**\n\n```\nmake all\n```", ""),
        ("**A restore bumps the counter, and never resets it.**", ""),
        ("**Never bypass the counter.**", "**Never bypass the counter.**"),
        ('The bot answers "DO NOT merge" while the CRITICAL checks run.', ""),
    ],
)
def test_what_stays(text, stays):
    assert emphatic_text(f"{text}\n").strip() == stays


@pytest.mark.parametrize("marker", ["", "- "])
def test_a_long_explanation_moves_and_its_rule_stays(marker):
    rule = f"{marker}**Tags.** NEVER move a tag. Except for `latest`, which floats."
    text = f"{rule} {'Mirrors cache each tag. ' * 30}Mirrors must be told.\n"
    assert emphatic_text(text).strip() == rule
    assert [sentence for _, sentence in other_prohibitions(text)] == ["Mirrors must be told."]


def test_a_warning_keeps_all_that_it_introduces():
    text = f"CRITICAL: Tags are cached. {'Mirrors copy each tag. ' * 30}Tell them first.\n"
    assert emphatic_text(text).strip() == text.strip()


def test_the_duties_that_move_are_listed():
    text = "- NEVER guess\n\n1. You MUST pick the oldest\n\nA note must be short.\n\nThe tag is always annotated.\n"
    listed = [sentence for _, sentence in other_prohibitions(text)]
    assert listed == ["You MUST pick the oldest", "A note must be short."]
