import os
import re
import subprocess

import pytest
import skills_ref

from extracting import BODY, SKILL, extract, instructions, snapshot
from helpers import prose

POINTER = "When preparing or publishing a release, first read `{}`.\n\n"


def listed(repo, agent, cwd=""):
    pieces = repo.context(agent, "--agent", agent, cwd=cwd)["pieces"]
    return [piece["name"] for piece in pieces if piece["kind"] == "listing" and piece["name"] != "skill names"]


def test_moves_a_section_and_measures_again(repo):
    before = repo.write({"CLAUDE.md": instructions()}).context("claude", "--agent", "claude")["total_tokens"]
    printed = extract(repo, "--agent", "claude")
    assert repo.read("CLAUDE.md") == instructions(POINTER.format(f".claude/{SKILL}"))
    assert repo.read(f".claude/{SKILL}").endswith(f"---\n\n# Release process\n\n{BODY.strip()}\n")
    assert skills_ref.validate(repo.path / ".claude/skills/release-process") == []
    assert printed.split("\n")[-2].split()[:3] == [
        "claude",
        f"{before:,}",
        f"{repo.context('claude')['total_tokens']:,}",
    ]


def test_diff_writes_nothing_and_is_the_same_change(repo):
    repo.commit({"AGENTS.md": instructions()})
    before = snapshot(repo)
    patch = repo.run("extract", "--diff").stdout
    assert snapshot(repo) == before
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=repo.path, check=True)
    patched = snapshot(repo)
    repo.git("stash", "-qu")
    extract(repo)
    assert snapshot(repo) == patched != before


def test_only_flagged_sections_move(repo):
    ignore = "<!-- promptlint: ignore[oversized-section] -->\n"
    text = instructions(prose(500)) + f"\n## Billing\n\n{BODY}{ignore}## Architecture\n\n{BODY}"
    repo.write({"AGENTS.md": text, "GEMINI.md": instructions(), "promptlint.toml": 'exclude = ["GEMINI.md"]\n'})
    assert extract(repo).startswith("Nothing to move")
    assert "Moved 1 section\n  AGENTS.md#Release process" in extract(repo, "--min-tokens", "300")


def test_a_move_that_saves_little_is_skipped_unless_it_is_named(repo):
    repo.write({"CLAUDE.md": instructions(prose(100))})
    assert "it would save only" in extract(repo, "--min-tokens", "50")
    assert not (repo.path / ".claude").exists()
    assert "Moved 1 section" in extract(repo, "--section", "CLAUDE.md#release process")


def test_the_user_names_and_describes_any_section(repo):
    description = 'Use when touching "money": <b> --- #1 it\'s \\ über'
    repo.write({"CLAUDE.md": instructions(heading="Billing")})
    extract(repo, "--section", "CLAUDE.md#Billing", "--name", "123", "--description", description)
    assert skills_ref.read_properties(repo.path / ".claude/skills/123").description == description
    assert 'When touching "money", first read' in repo.read("CLAUDE.md")
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--section", "CLAUDE.md#Relase process"], "did you mean 'Release process'"),
        (["--section", "CLAUDE.md#Style"], "'CLAUDE.md#Style#2' (line"),
        (["--section", "NOPE.md#Style"], "no such file"),
        (["--section", "notes.md#Style"], "no agent"),
        (["--section", "CLAUDE.md#Style#1", "--name", "../x"], "lower-case"),
        (["--section", "CLAUDE.md#Style#1", "--name", "code-review"], "is taken"),
        (["--section", "CLAUDE.md#Style#1", "--description", "x" * 1025], "1,024"),
        (["--name", "x"], "need one --section"),
    ],
)
def test_a_wrong_request_is_an_error_that_changes_nothing(repo, arguments, message):
    before = snapshot(repo.write({"CLAUDE.md": instructions() + "\n## Style\n\nAgain.\n", "notes.md": instructions()}))
    result = repo.run("extract", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("file", "folders"),
    [("CLAUDE.md", [".claude"]), ("GEMINI.md", [".agents"]), ("AGENTS.md", [".agents", ".claude"])],
)
def test_the_skill_goes_where_its_readers_look(repo, file, folders):
    extract(repo.write({file: instructions()}))
    assert [folder for folder in (".agents", ".claude") if (repo.path / folder / SKILL).exists()] == folders


def test_every_recorded_agent_lists_a_shared_skill_once(repo):
    extract(
        repo.write({"AGENTS.md": f"{instructions()}\n## Upgrading\n\n{prose(900, 1)}"})
        .link("CLAUDE.md", "AGENTS.md")
        .link("GEMINI.md", "AGENTS.md")
    )
    assert os.readlink(repo.path / "CLAUDE.md") == "AGENTS.md"
    assert os.readlink(repo.path / ".claude/skills/release-process") == "../../.agents/skills/release-process"
    for agent in ("claude", "codex", "gemini", "copilot", "opencode"):
        assert listed(repo, agent) == ["release-process", "upgrading"]


@pytest.mark.parametrize(("link", "folder"), [(".claude", ".agents"), (".agents", ".claude")])
def test_linked_skills_folders_need_no_other_link(repo, link, folder):
    repo.write(
        {"AGENTS.md": instructions(), f"{folder}/skills/old/SKILL.md": "---\nname: old\ndescription: Old.\n---\n"}
    )
    extract(repo.link(f"{link}/skills", f"../{folder}/skills"))
    assert [path for path, target in snapshot(repo).items() if isinstance(target, str)] == [f"{link}/skills"]
    assert listed(repo, "claude") == listed(repo, "codex") == ["old", "release-process"]


def test_a_subfolders_instructions_get_a_skill_in_that_folder(repo):
    extract(repo.write({"AGENTS.md": "Be brief.\n", "web/AGENTS.md": instructions()}), cwd="web")
    assert (listed(repo, "codex"), listed(repo, "codex", cwd="web")) == ([], ["release-process"])


def test_two_copies_of_a_section_share_one_skill(repo):
    extract(repo.write({"AGENTS.md": instructions(), "CLAUDE.md": instructions()}))
    assert repo.read("AGENTS.md") == repo.read("CLAUDE.md") == instructions(POINTER.format(f".agents/{SKILL}"))


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("🚀 3. Adding a new API endpoint (the easy way)", "adding-new-api-endpoint"),
        ("Architecture", "architecture"),
        ("Code review", "project-code-review"),
        ("Déploiement en production", "deploiement-en-production"),
        ("发布流程", "release-process"),
        ("データベースのマイグレーション", "database-migration"),
        ("Структура проекта", "structure-project"),
        ("Πληρωμές", "pliromes-reference"),
    ],
)
def test_names_are_descriptive_and_valid(repo, heading, name):
    repo.write({"CLAUDE.md": instructions(f"**Stripe** needs `refund_order`.\n\n{BODY}", heading)})
    extract(repo, "--section", f"CLAUDE.md#{heading}")
    assert os.listdir(repo.path / ".claude/skills") == [name]
    assert skills_ref.validate(repo.path / ".claude/skills" / name) == []
    assert re.search(r'(?m)^description: ".*Use when \w', repo.read(f".claude/skills/{name}/SKILL.md"))


@pytest.mark.parametrize(
    ("heading", "name"),
    [("Очередь задач", "ochered-zadach"), ("Πληρωμές", "pliromes-reference"), ("คิวงาน", "khiwngan-reference")],
)
def test_a_heading_that_the_glossary_lacks_still_names_its_skill(repo, heading, name):
    repo.write({"CLAUDE.md": instructions("```sh\ncelery worker\n```\n\n", heading)})
    extract(repo, "--section", f"CLAUDE.md#{heading}")
    assert os.listdir(repo.path / ".claude/skills") == [name]


@pytest.mark.parametrize("other", [f".claude/{SKILL}", f"plugin/{SKILL}", ".claude/commands/release-process.md"])
def test_a_name_in_use_is_not_taken(repo, other):
    extract(repo.write({"CLAUDE.md": instructions(), other: "Mine.\n"}))
    assert repo.read(other) == "Mine.\n"
    assert "`.claude/skills/project-release-process/SKILL.md`" in repo.read("CLAUDE.md")


def test_a_full_listing_gets_a_plain_file(repo):
    settings = '{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6800"}}'
    skill = f"---\nname: zip\ndescription: {'word ' * 85}\n---\n"
    repo.write({"CLAUDE.md": instructions(), ".claude/settings.json": settings, ".claude/skills/zip/SKILL.md": skill})
    assert "word word" in repo.run("show", "--agent", "claude", "--text").stdout
    assert "the skill listing is full" in extract(repo)
    assert BODY.strip() in repo.read(".claude/docs/release-process.md")
    assert "word word" in repo.run("show", "--agent", "claude", "--text").stdout


def test_text_that_comes_within_codexs_limit_moves_in_the_same_run(repo):
    extract(repo.write({"AGENTS.md": instructions(prose(7000)) + f"\n## Upgrading\n\n{BODY}"}), "--agent", "codex")
    assert listed(repo, "codex") == ["release-process", "upgrading"]


def test_a_move_brings_up_no_finding_on_the_section_above(repo):
    parts = "".join(f"### Area {letter}\n\n{prose(400, seed)}" for seed, letter in enumerate("ABCDE"))
    extract(repo.write({"CLAUDE.md": instructions(f"{parts}### Troubleshooting\n\n{BODY}", "Conventions")}))
    assert listed(repo, "claude") == ["troubleshooting"]
    assert repo.findings() == []


def test_a_whole_rule_moves_and_keeps_its_frontmatter(repo):
    extract(repo.write({".claude/rules/release.md": f"---\nowner: ops\n---\n# Release process\n\n{BODY}"}))
    left = "---\nowner: ops\n---\n# Release process\n\n" + POINTER.format(f".claude/{SKILL}")
    assert repo.read(".claude/rules/release.md") == left.removesuffix("\n")


def test_too_many_moves_are_refused(repo):
    repo.write({"CLAUDE.md": "".join(f"## FAQ {number}\n\n{prose(700)}" for number in range(201))})
    assert "201 sections could move, and the limit is 200" in repo.run("extract", "--min-tokens", "10").stderr


def test_a_file_of_secrets_is_neither_moved_nor_quoted(repo):
    repo.write({"CLAUDE.md": "@secrets.txt\n", "secrets.txt": f"# key hunter2\n\n{prose(2000)}"})
    result = repo.run("extract", "--section", "secrets.txt#x")
    assert result.exit_code == 2
    assert "hunter2" not in result.stderr
    assert [finding["rule"] for finding in repo.findings()] == ["secret-import"]
