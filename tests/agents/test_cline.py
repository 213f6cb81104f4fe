"""What Cline users are told. What Cline sends is in the recorded cases."""

from helpers import prose


def test_a_rule_with_paths_is_reported_as_unscoped(repo):
    repo.write({".clinerules/a.md": f"---\npaths: [src/**]\n---\n{prose(300)}\n", "src/a.ts": ""})
    (finding,) = repo.findings("unscoped-rule")
    assert "Cline ignores paths:" in finding["message"]


def test_a_rule_that_is_dropped_for_its_frontmatter_is_reported(repo):
    repo.write({".clinerules/a.md": "---\nglobs: **/*.ts\n---\nUse tabs.\n"})
    (finding,) = repo.findings()
    assert (finding["path"], finding["line"]) == (".clinerules/a.md", 2)


def test_what_is_disabled_on_purpose_is_not_reported(repo):
    disabled = "---\ndisabled: true\n---\nText.\n"
    assert repo.write({".clinerules/a.md": disabled, ".cline/skills/a/SKILL.md": disabled}).findings() == []
