"""With no limit in the config, oversized-section reports only the moves that are sure."""

import pytest

from helpers import ALL_SECTIONS, prose
from rule_helpers import paste

RULE = "oversized-section"
OPENING = "# Shop\n\nRun `make test` before you commit.\n\n## Style\n\nTabs.\n\n"
TROUBLE = f"## Troubleshooting\n\n{prose(1200)}"


@pytest.mark.parametrize(
    "text",
    [
        f"## Mandatory rules\n\n{prose(4000)}",
        f"## Billing\n\n{prose(4000)}",
        f"<!-- BEGIN tool -->\n## Made\n\n{prose(4000)}<!-- END tool -->\n",
    ],
    ids=["stays", "unclear", "generated"],
)
def test_a_section_with_no_sure_move_is_reported_only_under_a_configured_limit(repo, text):
    repo.write({"AGENTS.md": OPENING + text, "promptlint.toml": 'rules.oversized-section.severity = "error"'})
    assert repo.findings() == []
    assert len(repo.write({"promptlint.toml": ALL_SECTIONS}).findings(RULE)) == 1


def test_a_file_has_one_finding_whose_command_ends_it(repo):
    text = f"{OPENING}{TROUBLE}## API reference\n\n{prose(1200, 1)}## Conventions\n\n{prose(3000, 2)}"
    (finding,) = repo.write({"AGENTS.md": text}).findings()
    assert finding["message"].startswith("2 sections")
    paste(repo, finding)
    assert repo.findings() == []


def test_a_scope_that_holds_most_of_the_code_is_no_saving(repo):
    repo.write({f"{folder}/m{n}.py": "" for folder in ("src", "tests", "scripts") for n in range(12)})
    repo.write({"CLAUDE.md": f"{OPENING}## `src/`\n\nRead this before editing `src/`.\n\n{prose(1200)}"})
    assert repo.findings(RULE) == []
    (found,) = repo.write({f"web/m{n}.ts": "" for n in range(12)}).findings(RULE)
    assert "--paths 'src/**'" in found["help"]


def test_an_app_with_no_tools_cannot_load_a_section_later(repo):
    assert repo.write({"system_prompt.md": f"You are a clerk.\n\n## Tone\n\n{prose(900)}{TROUBLE}"}).findings() == []


def test_the_budgets_finding_stands_for_the_sections_that_it_names(repo):
    repo.write({"AGENTS.md": OPENING + TROUBLE, "promptlint.toml": "budget = 1000\n"})
    (finding,) = repo.findings()
    assert (finding["rule"], '"Troubleshooting"' in finding["help"]) == ("always-loaded-budget", True)
    assert len(repo.write({"promptlint.toml": f"budget = 1000\n{ALL_SECTIONS}"}).findings()) == 2


def test_a_file_that_the_settings_list_gets_no_command_that_would_be_refused(repo):
    files = {"opencode.json": '{"instructions": ["docs/faq.md"]}', "docs/faq.md": TROUBLE, "AGENTS.md": OPENING}
    assert repo.write(files).findings(RULE) == []
    (finding,) = repo.write({"promptlint.toml": ALL_SECTIONS}).findings(RULE)
    assert "take it out of the agent's settings" in finding["help"]


def test_a_second_title_that_holds_the_file_does_not_move(repo):
    text = f"# Note\n\n{prose(40)}# Troubleshooting\n\n## Style\n\n{prose(700)}## Known issues\n\n{prose(1200, 1)}"
    (finding,) = repo.write({"AGENTS.md": text}).findings(RULE)
    assert finding["message"].startswith('"Known issues"')


def test_a_section_in_two_agents_files_is_one_finding_with_one_command(repo):
    text = f"# Shop\n\n## Style\n\n{prose(900)}## Troubleshooting\n\n{prose(1500, 1)}"
    (finding,) = repo.write({"CLAUDE.md": text, "AGENTS.md": text}).findings()
    assert (finding["contexts"], "its copy in AGENTS.md" in finding["message"]) == (["claude", "codex"], True)
    paste(repo, finding)
    assert repo.findings() == []


@pytest.mark.parametrize(("name", "count"), [("faq", 1), ("structure", 0)])
def test_kiros_foundation_files_stay_whole(repo, name, count):
    text = f"# Folders\n\nRead this when you add a package.\n\n{prose(1200)}"
    assert len(repo.write({f".kiro/steering/{name}.md": text, "AGENTS.md": OPENING}).findings(RULE)) == count


@pytest.mark.parametrize(("others", "count"), [(["Setup", "Style"], 1), (["Runbook 1", "Runbook 2"], 0)])
def test_one_of_a_numbered_series_is_not_sure_to_move(repo, others, count):
    text = "".join(f"## {heading}\n\n{prose(50)}" for heading in others)
    repo.write({"CLAUDE.md": f"{text}## Runbook 3\n\nRead this before a release.\n\n{prose(1500, 1)}"})
    assert len(repo.findings("oversized-section")) == count
