import json
import shlex

import pytest

from helpers import prose
from rule_helpers import paste


def test_the_budget_finding_names_the_largest_contributors(repo):
    repo.write(
        {
            "CLAUDE.md": "@a.md\n",
            "a.md": f"# Rules\n\n{prose(9000)}",
            ".claude/rules/b.md": f"# Style\n\n{prose(3000, 1)}",
        }
    )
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


def test_an_apps_budget_is_a_warning_until_the_config_sets_one(repo):
    repo.write({"system_prompt.md": prose(12_000)})
    assert [finding["severity"] for finding in repo.findings("always-loaded-budget")] == ["warning"]
    repo.write({"promptlint.toml": "budget = 10000"})
    assert [finding["severity"] for finding in repo.findings("always-loaded-budget")] == ["error"]


@pytest.mark.parametrize("folder", ["", "web/"])
def test_the_command_brings_the_total_within_budget(repo, folder):
    text = f"## Code style\n\n{prose(600)}## Release process\n\n{prose(700, 1)}"
    repo.write({"CLAUDE.md": "Be brief.\n", "promptlint.toml": "budget = 1100"} | {f"{folder}CLAUDE.md": text})
    (finding,) = repo.findings("always-loaded-budget")
    assert 'load "Release process"' in finding["help"]
    paste(repo, finding)
    assert repo.findings("always-loaded-budget") == []


@pytest.mark.parametrize("folder", ["", "web/"])
def test_a_gap_that_a_few_moves_cannot_close_gets_a_plan(repo, folder):
    text = f"## Code style\n\n{prose(12_000)}## Release process\n\n{prose(700, 1)}"
    repo.write({"CLAUDE.md": "Be brief.\n", "promptlint.toml": "budget = 10000"} | {f"{folder}CLAUDE.md": text})
    (finding,) = repo.findings("always-loaded-budget")
    repo.run(*shlex.split(finding["help"].split("\n")[-1])[1:])
    assert "CLAUDE.md#Release process" in repo.read("promptlint-plan.toml")


def test_long_descriptions_of_subagents_are_named_with_what_cutting_them_saves(repo):
    def write_subagents(words):
        text = "---\nname: a{}\ndescription: " + " ".join(prose(words).split()) + "\n---\nReview.\n"
        return repo.write({f".claude/agents/a{n}.md": text.format(n) for n in range(12)} | {"CLAUDE.md": "Hi.\n"})

    (finding,) = write_subagents(1000).findings("always-loaded-budget")
    saved = finding["tokens"] - write_subagents(70).context("claude")["total_tokens"]
    assert ".claude/agents/a" in finding["help"]
    assert int(finding["help"].split()[-1].replace(",", "")) == pytest.approx(saved, rel=0.05)


@pytest.mark.parametrize(("standing", "command"), [(9000, "--section"), (11_500, "--plan")])
def test_a_move_that_leaves_much_of_the_gap_comes_with_a_plan(repo, standing, command):
    repo.write({"CLAUDE.md": f"## Code style\n\n{prose(standing)}## Troubleshooting\n\n{prose(2000, 1)}"})
    (finding,) = repo.findings("always-loaded-budget")
    assert '"Troubleshooting"' in finding["help"]
    assert f"promptlint extract {command}" in finding["help"]


def test_the_list_of_all_names_is_not_taken_for_a_description(repo):
    text = "---\nname: check-part-{}\ndescription: {}\n---\nReview.\n"
    for n in range(40):
        description = " ".join(prose(300 if n else 10).split())
        repo.write({f".gemini/skills/check-part-{n}/SKILL.md": text.format(n, description)})
    (finding,) = repo.findings("always-loaded-budget")
    assert "39 in all" in finding["help"]


@pytest.mark.parametrize(
    ("folder", "heading", "findings"), [("web", "Troubleshooting", 1), ("web", "Conventions", 0), ("web.bak", "FAQ", 0)]
)
def test_a_package_with_no_budget_of_its_own_is_reported_only_for_a_sure_move(repo, folder, heading, findings):
    own = f"## Code style\n\n{prose(1500, 1)}## {heading}\n\n{prose(2500, 2)}"
    repo.write({"CLAUDE.md": f"## Code style\n\n{prose(7500)}", f"{folder}/CLAUDE.md": own})
    assert len(repo.findings("always-loaded-budget")) == findings


def test_a_rule_whose_scope_is_broken_is_left_to_its_repair(repo):
    rule = f"---\nglobs: api/**\n---\n## Troubleshooting\n\n{prose(12_000)}"
    (finding,) = repo.write({".claude/rules/api.md": rule, "api/a.py": ""}).findings("always-loaded-budget")
    assert finding["help"].startswith("mend the scope of .claude/rules/api.md")
    repo.run("check", "--fix")
    assert repo.findings("always-loaded-budget") == []


def test_text_that_is_sent_twice_is_the_first_step(repo):
    repo.write({"CLAUDE.md": prose(6000), ".claude/rules/a.md": prose(6000)})
    (finding,) = repo.findings("always-loaded-budget")
    assert finding["help"].endswith("sent twice, starting with CLAUDE.md and .claude/rules/a.md")


def test_the_commands_make_each_move_that_is_named_whether_to_a_skill_or_a_rule(repo):
    rule = f"# Billing\n\nRead this before editing `billing/`.\n\n{prose(1500, 2)}"
    text = f"## Code style\n\n{prose(8000)}## Troubleshooting\n\n{prose(1500, 1)}"
    code = {f"{folder}/{name}.py": "" for folder in ("billing", "shop", "users") for name in "abc"}
    repo.write(code | {"CLAUDE.md": text, ".claude/rules/billing.md": rule, "promptlint.toml": "budget = 10000"})
    (finding,) = repo.findings("always-loaded-budget")
    paste(repo, finding)
    assert "billing/**" in repo.read(".claude/rules/billing.md")
    assert prose(1500, 1).strip() not in repo.read("CLAUDE.md")
    assert repo.findings("always-loaded-budget") == []


def test_a_section_of_a_file_that_is_sent_twice_is_offered_once(repo):
    own = f"## Code style\n\n{prose(1500, 1)}## Troubleshooting\n\n{prose(5000, 2)}"
    root = {"AGENTS.md": "Be brief.\n", ".github/copilot-instructions.md": "Use tabs.\n"}
    repo.write(root | {"web/AGENTS.md": own, "web/CLAUDE.md": "Hi.\n\n@AGENTS.md\n"})
    (finding,) = repo.findings("always-loaded-budget")
    assert finding["help"].count("--section") == 1


def test_a_gap_that_no_move_closes_names_what_can_be_cut(repo):
    samples = "".join(f"```python\n{prose(500, n)}```\n\n" for n in range(6))
    repo.write(
        {"CLAUDE.md": f"## Code style\n\n{prose(8000)}## Formatting\n\nFor every task, always do it so.\n\n{samples}"}
    )
    (finding,) = repo.findings("always-loaded-budget")
    assert "code blocks: keep one short example" in finding["help"]


def test_an_old_rule_file_that_fills_the_budget_is_to_be_split_into_rules(repo):
    (finding,) = repo.write({".cursorrules": prose(15_000)}).findings("always-loaded-budget")
    assert "into rules in .cursor/rules/" in finding["help"]


def test_generated_text_that_fills_the_budget_is_to_be_written_elsewhere(repo):
    block = f"<!-- BEGIN:kit-docs -->\n{prose(8000, 1)}<!-- END:kit-docs -->\n"
    (finding,) = repo.write({"CLAUDE.md": f"## Code style\n\n{prose(3000)}{block}"}).findings("always-loaded-budget")
    assert "are generated: have the tool write them to" in finding["help"]


def test_a_crowd_of_subagents_is_named(repo):
    text = "---\nname: a{}\ndescription: " + " ".join(prose(60).split()) + "\n---\nReview.\n"
    repo.write({f".claude/agents/a{n}.md": text.format(n) for n in range(150)} | {"CLAUDE.md": "Hi.\n"})
    (finding,) = repo.findings("always-loaded-budget")
    assert "150 subagents are listed for" in finding["help"]


def test_the_description_of_an_installed_skill_is_not_offered_for_an_edit(repo):
    text = "---\nname: {}\ndescription: " + " ".join(prose(220).split()) + "\n---\nDo it.\n"
    repo.write({f".claude/skills/{name}/SKILL.md": text.format(name) for name in ("ours", "theirs")})
    repo.write({"skills-lock.json": '{"skills": {"theirs": {}}}', "promptlint.toml": "budget = 350"})
    (finding,) = repo.findings("always-loaded-budget")
    assert ("skills/ours/" in finding["help"], "skills/theirs/" in finding["help"]) == (True, False)


def test_each_command_can_be_copied_by_itself_from_a_pull_requests_report(repo):
    repo.write({"CLAUDE.md": f"## Code style\n\n{prose(11_500)}## Troubleshooting\n\n{prose(2000, 1)}"})
    report = repo.run("check", "--format", "markdown").stdout
    assert "#Troubleshooting'`, then `promptlint extract --plan promptlint-plan.toml`" in report


def test_subagents_that_share_a_config_file_each_count_as_a_long_description(repo):
    subagents = {f"a{n}": {"mode": "subagent", "description": " ".join(prose(400, n).split())} for n in range(3)}
    repo.write({"opencode.json": json.dumps({"agent": subagents}), "promptlint.toml": "budget = 500"})
    (finding,) = repo.findings("always-loaded-budget")
    assert "3 in all" in finding["help"]
