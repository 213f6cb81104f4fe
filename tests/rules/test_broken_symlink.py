import pytest

from helpers import prose
from rule_helpers import CODEX_SKILL, RULE, skill


@pytest.mark.parametrize(
    ("link", "target", "severity"),
    [
        ("CLAUDE.md", "gone.md", "error"),
        ("AGENTS.md", "AGENTS.md", "error"),
        (".claude", "gone", "error"),
        (".claude/skills/a", "../gone", "error"),
        (".claude/skills/a/SKILL.md", "gone.md", "error"),
        (RULE, "../../../outside.md", "warning"),
    ],
)
def test_a_link_that_cannot_be_followed(repo, link, target, severity):
    (repo.path.parent / "outside.md").write_text(prose(500))
    (finding,) = repo.link(link, target).findings()
    assert (finding["rule"], finding["path"], finding["severity"]) == ("broken-symlink", link, severity)
    assert repo.report()["contexts"][0]["total_tokens"] == 0


def test_links_checked_out_as_plain_files_are_one_finding(repo):
    repo.write(
        {"AGENTS.md": "x", CODEX_SKILL: skill(), "CLAUDE.md": "AGENTS.md", ".claude/skills": "../.agents/skills"}
    )
    (finding,) = repo.findings()
    assert (finding["rule"], finding["path"]) == ("broken-symlink", "CLAUDE.md")
    assert ".claude/skills" in finding["message"]
