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
    assert paste(repo, finding).exit_code == 0
    assert repo.findings() == []
