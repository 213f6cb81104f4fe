import re

import pytest

from helpers import prose
from rule_helpers import SKILL, paste


def test_a_shipped_skill_and_its_translations_are_one_finding(repo):
    repo.write({f"{place}/big/SKILL.md": SKILL + prose(6000) for place in ("skills", "docs/ja/skills")})
    assert [finding["path"] for finding in repo.findings("oversized-skill")] == ["skills/big/SKILL.md"]


def test_each_agents_copy_of_a_skill_is_one_finding(repo):
    repo.write({f"{place}/skills/big/SKILL.md": SKILL + prose(6000) for place in (".agents", ".claude")})
    (finding,) = repo.findings("oversized-skill")
    assert finding["contexts"] == ["claude", "codex"]
    assert ".claude/skills/big/SKILL.md" in finding["message"]


@pytest.mark.parametrize("folder", [".claude/skills", "skills"])
def test_the_command_splits_the_skill(repo, folder):
    chapters = "".join(f"## {name}\n\n{prose(2500, name)}" for name in ("Steps", "Examples", "API reference"))
    (finding,) = repo.write({f"{folder}/big/SKILL.md": SKILL + chapters}).findings("oversized-skill")
    printed = paste(repo, finding).stdout
    assert (f"{finding['tokens']:,}" in printed) == bool(finding["contexts"])
    assert repo.findings() == []


def test_the_command_works_where_only_claudes_count_is_over_and_the_chapter_takes_arguments(repo):
    parts = "".join(f"### {name}\n\n{prose(1600, name)}" for name in ("Steps", "Examples", "API reference"))
    text = f"{SKILL}## Use\n\nRun it on $ARGUMENTS.\n\n{parts}## Notes\n\nNone.\n"
    (finding,) = repo.write({"AGENTS.md": "Hi.\n", "skills/big/SKILL.md": text}).findings("oversized-skill")
    paste(repo, finding)
    assert repo.findings() == []
    assert "$ARGUMENTS" in repo.read("skills/big/SKILL.md")


def test_the_main_chapter_stays_and_the_help_names_what_the_command_moves(repo):
    parts = "".join(f"### {name}\n\n{prose(2000, name)}" for name in ("Steps", "Examples", "API reference"))
    text = f"{SKILL}## Workflow\n\nDo this.\n\n{parts}## Notes\n\nNone.\n"
    (finding,) = repo.write({"skills/big/SKILL.md": text}).findings("oversized-skill")
    moved = re.findall(r"SKILL.md#(.+) ->", paste(repo, finding).stdout)
    assert moved == re.findall(r'"(.+?)"', finding["help"])
    assert moved in (["Examples"], ["API reference"])


@pytest.mark.parametrize(("words", "reported"), [(1800, False), (3000, True)])
def test_steps_that_every_use_follows_are_not_moved(repo, words, reported):
    steps = "".join(f"## Step {number}: Export\n\n{prose(words, number)}" for number in (1, 2, 3))
    findings = repo.write({"skills/big/SKILL.md": SKILL + steps}).findings("oversized-skill")
    assert ["extract" in finding["help"] for finding in findings] == ([False] if reported else [])
