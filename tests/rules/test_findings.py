"""The budget, and the rules about size, repeats, forced reads and encodings."""

import pytest

from helpers import prose

SKILL = "---\nname: big\ndescription: Big.\n---\n"


def test_the_budget_finding_names_the_largest_contributors(repo):
    repo.write({"CLAUDE.md": "@a.md\n", "a.md": prose(9000), ".claude/rules/b.md": prose(3000, 1)})
    (finding,) = repo.findings("always-loaded-budget")
    assert (finding["path"], finding["tokens"]) == ("CLAUDE.md", repo.context("claude")["total_tokens"])
    assert finding["help"].index("a.md") < finding["help"].index("b.md")


def test_a_total_equal_to_the_budget_passes(repo):
    total = repo.write({"CLAUDE.md": prose(100)}).context("claude")["total_tokens"]
    codes = [repo.write({"promptlint.toml": f"budget = {n}"}).run("check").exit_code for n in (total, total - 1)]
    assert codes == [0, 1]


def test_a_link_between_two_agents_files_is_one_finding(repo):
    repo.write({"AGENTS.md": prose(3000), "promptlint.toml": "budget = 1000"}).link("CLAUDE.md", "AGENTS.md")
    (finding,) = repo.findings("always-loaded-budget")
    assert finding["contexts"] == ["claude", "codex"]


def test_an_import_of_another_agents_file_is_one_finding(repo):
    repo.write({"AGENTS.md": prose(3000), "CLAUDE.md": "@AGENTS.md\n", "promptlint.toml": "budget = 1000"})
    (finding,) = repo.findings("always-loaded-budget")
    assert (finding["path"], finding["contexts"]) == ("AGENTS.md", ["claude", "codex"])


def test_an_estimate_just_past_a_default_limit_passes_but_not_a_configured_one(repo):
    def skill_tokens(words):
        repo.write({".agents/skills/big/SKILL.md": SKILL + prose(words)})
        return repo.context("codex")["pieces"][-1]["tokens"]

    assert 5000 < skill_tokens(5100 * 5000 // skill_tokens(5000)) < 5250
    assert repo.findings() == []
    assert len(repo.findings("oversized-skill", "--tokenizer", "exact")) == 1
    assert len(repo.write({"promptlint.toml": "rules.oversized-skill.max-tokens = 5000"}).findings()) == 1


def test_an_apps_budget_is_a_warning_until_the_config_sets_one(repo):
    repo.write({"system_prompt.md": prose(12_000)})
    assert [finding["severity"] for finding in repo.findings("always-loaded-budget")] == ["warning"]
    repo.write({"promptlint.toml": "budget = 10000"})
    assert [finding["severity"] for finding in repo.findings("always-loaded-budget")] == ["error"]


def test_moving_text_behind_an_import_makes_nothing_worse(repo):
    text = f"# Project\n\n## Style\n\n{prose(200)}## API reference\n\n{prose(12_000, 1)}"
    repo.commit({"CLAUDE.md": text})
    repo.write({"CLAUDE.md": "@docs/all.md\n", "docs/all.md": text})
    assert [finding["status"] for finding in repo.findings(None, "--base", "HEAD")] == ["unchanged", "unchanged"]
    repo.write({"docs/more.md": prose(200), "CLAUDE.md": "@docs/all.md @docs/more.md\n"})
    assert repo.run("check", "--base", "HEAD").exit_code == 1


def test_a_block_comment_is_reported_only_for_those_who_pay(repo):
    repo.write({"AGENTS.md": f"# Project\n\nHi.\n\n<!--\n{prose(2000)}-->\n"}).link("CLAUDE.md", "AGENTS.md")
    assert [finding["contexts"] for finding in repo.findings()] == [["codex"]]


def test_fingerprints_survive_moved_lines_and_new_figures(repo):
    before = repo.write({"CLAUDE.md": f"# P\n\n## Reference\n\n{prose(12_000)}"}).findings()
    after = repo.write({"CLAUDE.md": f"# P\n\nNew.\n\n## Reference\n\n{prose(13_000)}"}).findings()
    assert len(before) == 2
    assert [finding["fingerprint"] for finding in before] == [finding["fingerprint"] for finding in after]


def test_a_shipped_skill_and_its_translations_are_one_finding(repo):
    repo.write({f"{place}/big/SKILL.md": SKILL + prose(6000) for place in ("skills", "docs/ja/skills")})
    assert [finding["path"] for finding in repo.findings("oversized-skill")] == ["skills/big/SKILL.md"]


def test_each_agents_copy_of_a_skill_is_one_finding(repo):
    repo.write({f"{place}/skills/big/SKILL.md": SKILL + prose(6000) for place in (".agents", ".claude")})
    (finding,) = repo.findings("oversized-skill")
    assert finding["contexts"] == ["claude", "codex"]
    assert ".claude/skills/big/SKILL.md" in finding["message"]


@pytest.mark.parametrize(("role", "reported"), [("a code reviewer", 0), ("a support agent", 1)])
def test_a_prompts_own_task_is_not_advised_to_move(repo, role, reported):
    repo.write({"system_prompt.md": f"You are {role}.\n\n## Tone\n\n{prose(200)}## Reviewing\n\n{prose(1200, 1)}"})
    assert len(repo.findings("oversized-section")) == reported


def test_a_section_that_variants_of_a_prompt_share_is_one_finding(repo):
    repo.write({f"{n}/system_prompt.md": f"You are a bot.\n\n## Examples\n\n{prose(1200)}# End\n{n}" for n in "ab"})
    assert len(repo.findings("oversized-section")) == 1


def test_a_nested_file_is_judged_with_its_imports(repo):
    repo.write({"api/CLAUDE.md": "@a.md @b.md\n", "api/a.md": prose(3000), "api/b.md": prose(3000, 1)})
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert "api/a.md" in finding["help"]


def test_copies_of_a_nested_file_are_one_finding(repo):
    repo.write({f"{folder}/CLAUDE.md": prose(6000) for folder in ("api", "templates/api")})
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert "templates/api/CLAUDE.md" in finding["message"]


def test_a_large_rule_that_was_meant_to_be_scoped_is_one_finding(repo):
    repo.write({".claude/rules/api.md": f"---\nglobs: api/**\n---\n# Conventions\n\n{prose(3000)}"})
    assert [finding["rule"] for finding in repo.findings()] == ["unscoped-rule"]


def test_a_file_that_copilot_sends_twice(repo):
    repo.write({"AGENTS.md": prose(300), "CLAUDE.md": "@AGENTS.md\n", ".github/copilot-instructions.md": "Hi\n"})
    (finding,) = repo.findings("duplicate-content")
    assert finding["contexts"] == ["copilot"]
    assert "sent twice" in finding["message"]


def test_repeated_paragraphs_are_one_finding_at_the_copy(repo):
    shared = prose(200, 1)
    repo.write({"CLAUDE.md": prose(100, 2) + shared, ".claude/rules/a.md": f"# A\n\n{shared}{prose(300, 3)}"})
    (finding,) = repo.findings("duplicate-content")
    assert (finding["path"], finding["line"]) == (".claude/rules/a.md", 3)
    assert "CLAUDE.md:5" in finding["help"]


def test_copies_for_different_agents_are_no_duplicates(repo):
    assert repo.write({"CLAUDE.md": prose(300), "AGENTS.md": prose(300)}).findings("duplicate-content") == []


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("Always read `docs/index.md` first.", True),
        ("**IMPORTANT:** Always read docs/index.md first!", True),
        ("Before starting any task, read [the index](docs/index.md).", True),
        ("You MUST read `docs/index.md` at the start of every session.", True),
        ("Before any task, read:\n\n1. `docs/index.md` - the map\n", True),
        ("Before any task, read:\n\n- For releases: `docs/index.md`\n", False),
        ("See `docs/index.md` for details.", False),
        ("Always read `docs/index.md` first when you change the API.", False),
        ("Before any work on the parser, read `docs/index.md`.", False),
        ("Do not read `docs/index.md` before every task.", False),
        ("```\nAlways read docs/index.md first.\n```", False),
        ("Always read `docs/small.md` first.", False),
        ("Always read @docs/index.md first.", False),
    ],
)
def test_forced_read(repo, text, reported):
    repo.write({"CLAUDE.md": f"# P\n\n{text}\n", "docs/index.md": prose(3000), "docs/small.md": "Hi\n"})
    assert len(repo.findings("forced-read")) == reported


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("# A\n\ncafé\n".encode("latin-1"), 3, "Latin-1"),
        ("# A\n\ncafé\n".encode("utf-16"), 1, "UTF-16"),
        ("# A\n\ncafe\n".encode("utf-16-le"), 1, "UTF-16"),
        (b"text\n" * 99 + "more\r\n".encode("utf-16-le"), 100, "UTF-16"),
    ],
)
def test_a_file_in_another_encoding_is_counted_and_named(repo, content, line, cause):
    (finding,) = repo.write({"CLAUDE.md": content}).findings()
    assert (finding["rule"], finding["line"]) == ("garbled-file", line)
    assert cause in finding["message"]
    assert repo.context("claude")["pieces"][0]["sections"][0]["tokens"] > 0


def test_a_replacement_character_in_valid_utf8_is_fine(repo):
    assert repo.write({"CLAUDE.md": "Bad bytes show as \ufffd.\n"}).findings() == []
