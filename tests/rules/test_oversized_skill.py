import re

import pytest

from helpers import prose
from rule_helpers import SKILL, paste

BIG = f"{SKILL}## Steps\n\n{prose(5000)}## Troubleshooting\n\n{prose(2500, 'fix')}"


def chapters(*headings, words=1000, body="{}"):
    return "".join(f"## {heading}\n\n{body.format(prose(words, heading))}\n" for heading in headings)


def named(repo, text):
    findings = repo.write({"skills/big/SKILL.md": SKILL + text}).findings("oversized-skill")
    return {heading for finding in findings for heading in re.findall(r'"(.+?)"', finding["help"])}


def test_a_shipped_skill_and_its_translations_are_one_finding(repo):
    repo.write({f"{place}/big/SKILL.md": BIG for place in ("skills", "docs/ja/skills")})
    assert [finding["path"] for finding in repo.findings("oversized-skill")] == ["skills/big/SKILL.md"]


def test_each_agents_copy_of_a_skill_is_one_finding(repo):
    repo.write({f"{place}/skills/big/SKILL.md": BIG for place in (".agents", ".claude")})
    (finding,) = repo.findings("oversized-skill")
    assert finding["contexts"] == ["claude", "codex"]
    assert ".claude/skills/big/SKILL.md" in finding["message"]


@pytest.mark.parametrize("folder", [".claude/skills", "skills"])
def test_the_command_splits_the_skill(repo, folder):
    text = SKILL + chapters("Steps", "Examples", "Troubleshooting", words=2500)
    (finding,) = repo.write({f"{folder}/big/SKILL.md": text}).findings("oversized-skill")
    printed = paste(repo, finding).stdout
    assert (f"{finding['tokens']:,}" in printed) == bool(finding["contexts"])
    assert repo.findings() == []


def test_the_command_works_where_only_claudes_count_is_over_and_the_chapter_takes_arguments(repo):
    parts = "".join(f"### {name}\n\n{prose(1820, name)}" for name in ("Steps", "Examples", "Troubleshooting"))
    text = f"{SKILL}## Use\n\nRun it on $ARGUMENTS.\n\n{parts}## Notes\n\nNone.\n"
    (finding,) = repo.write({"AGENTS.md": "Hi.\n", "skills/big/SKILL.md": text}).findings("oversized-skill")
    paste(repo, finding)
    assert repo.findings() == []
    assert "$ARGUMENTS" in repo.read("skills/big/SKILL.md")


def test_the_main_chapter_stays_and_the_help_names_what_the_command_moves(repo):
    parts = "".join(f"### {name}\n\n{prose(2000, name)}" for name in ("Steps", "Examples", "Troubleshooting"))
    text = f"{SKILL}## Workflow\n\nDo this.\n\n{parts}## Notes\n\nNone.\n"
    (finding,) = repo.write({"skills/big/SKILL.md": text}).findings("oversized-skill")
    moved = re.findall(r"SKILL.md#(.+) ->", paste(repo, finding).stdout)
    assert moved == re.findall(r'"(.+?)"', finding["help"])
    assert sorted(moved) == ["Examples", "Troubleshooting"]


@pytest.mark.parametrize(
    "heading", ["7. Troubleshooting", "Worked examples", "Appendix A", "CLI reference", "Charts (optional)", "常见问题"]
)
def test_a_heading_shows_what_most_uses_do_without(repo, heading):
    text = chapters("Step 1", "Step 2", words=5000) + chapters(heading, "Changelog", words=2000)
    assert named(repo, text) == {heading, "Changelog"}


@pytest.mark.parametrize(
    "heading", ["Step 3 (optional)", "Quick reference", "Output examples", "Rules", "CLI reference"]
)
def test_a_skill_that_every_use_needs_whole_is_reported_only_under_a_configured_limit(repo, heading):
    assert named(repo, chapters("Step 1", "Step 2", heading, words=4000)) == set()
    assert repo.findings() == []
    (finding,) = repo.write({"promptlint.toml": "rules.oversized-skill.max-tokens = 5000"}).findings()
    assert "extract" not in finding["help"]


def test_a_small_saving_is_not_reported(repo):
    assert named(repo, chapters("Steps", words=9000) + chapters("Troubleshooting")) == set()


def test_a_catalogue_loses_its_last_topics_but_a_standard_or_a_procedure_none(repo):
    topics = ("Cameras", "Lights", "Sound", "Physics", "Input", "Network")
    code = "```js\n{}```\n"
    assert named(repo, chapters(*topics, body=code)) == {"Input", "Network"}
    assert named(repo, chapters(*topics, body=f"Always do so:\n\n{code}")) == set()
    assert named(repo, "Use this for a code review.\n\n" + chapters(*topics, body=code)) == set()
    assert named(repo, chapters("Workflow", *topics, body=code)) == set()


@pytest.mark.parametrize(
    "mark", [{"skills-lock.json": '{"skills": {"big": {}}}'}, {".claude/skills/big/LICENSE.txt": "MIT"}]
)
def test_an_installed_skill_is_left_to_its_author(repo, mark):
    assert len(repo.write({".claude/skills/big/SKILL.md": BIG}).findings("oversized-skill")) == 1
    assert repo.write(mark).findings("oversized-skill") == []


def test_a_skill_is_not_split_into_files_that_git_would_ignore(repo):
    assert repo.write({"skills/big/SKILL.md": BIG, ".gitignore": "references/\n"}).findings() == []


@pytest.mark.parametrize("origin", ["upstream_commit: 0f0f", "metadata:\n  github-tree-sha: 0f0f"])
def test_a_skill_that_names_its_upstream_is_left_to_its_author(repo, origin):
    copied = BIG.replace("---\n", f"---\n{origin}\n", 1)
    assert repo.write({".claude/skills/big/SKILL.md": copied}).findings("oversized-skill") == []


@pytest.mark.parametrize("folder", ["docs/drafts", "src/skills", "apps/web/src/chat/skills", "copies/kit/skills"])
def test_a_skill_that_is_neither_loaded_nor_shipped_passes(repo, folder):
    assert repo.write({f"{folder}/big/SKILL.md": BIG}).findings() == []


@pytest.mark.parametrize(("others", "count"), [(10, 1), (60, 0)])
def test_one_of_a_copied_collection_passes(repo, others, count):
    repo.write({f".claude/skills/s{n}/SKILL.md": "---\ndescription: Small.\n---\nDo it.\n" for n in range(others)})
    assert len(repo.write({".claude/skills/big/SKILL.md": BIG}).findings("oversized-skill")) == count


def test_a_split_that_saves_little_of_a_huge_skill_is_not_offered(repo):
    assert named(repo, chapters("Step 1", "Step 2", words=10_000) + chapters("Troubleshooting", words=2000)) == set()


def test_the_parts_of_a_skill_are_named_for_their_own_headings(repo):
    text = SKILL + chapters("Steps", "Examples", "Troubleshooting", words=2500)
    (finding,) = repo.write({"skills/big/SKILL.md": text}).findings("oversized-skill")
    paste(repo, finding)
    for name in ("Examples", "Troubleshooting"):
        assert repo.read(f"skills/big/references/{name.lower()}.md").startswith(f"# {name}\n")
