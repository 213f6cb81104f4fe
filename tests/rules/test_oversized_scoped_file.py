import pytest

from helpers import prose
from rule_helpers import paste

LIMIT = "rules.oversized-scoped-file.max-tokens = 5000"


def test_a_nested_file_is_judged_with_its_imports(repo):
    repo.write({"promptlint.toml": LIMIT})
    repo.write({"api/CLAUDE.md": "@a.md @b.md\n", "api/a.md": prose(3000), "api/b.md": prose(3000, 1)})
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert "api/a.md" in finding["help"]


def test_copies_of_a_nested_file_are_one_finding(repo):
    repo.write({"promptlint.toml": LIMIT})
    repo.write(
        {
            f"{folder}/CLAUDE.md": prose(6000)
            for folder in ("api", "v1/api", "templates/web", "api-backup", ".cache/api")
        }
    )
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert finding["message"].endswith("its copy v1/api/CLAUDE.md (claude)")


CHAPTERS = f"# API\n\n## Style\n\n{prose(2500)}## Troubleshooting\n\n{prose(3500, 1)}"
HUGE = f"{CHAPTERS}## Conventions\n\n{prose(6000, 2)}"


@pytest.mark.parametrize(
    "files",
    [
        {"api/CLAUDE.md": CHAPTERS},
        {"api/CLAUDE.md": "@AGENTS.md\n", "api/AGENTS.md": CHAPTERS},
        {"api/CLAUDE.md": "Read @a.md\n\n" + prose(2500), "api/a.md": prose(3500, 1)},
        {".claude/rules/api.md": f"---\npaths: api/**\n---\n{CHAPTERS}"},
    ],
)
def test_the_command_brings_it_within_the_limit_and_no_total_rises(repo, files):
    repo.write({"promptlint.toml": LIMIT})
    repo.write({"CLAUDE.md": "Hi.\n", "api/a.py": "", "b.py": ""} | files)
    before = repo.context("claude")["total_tokens"]
    assert paste(repo, repo.findings("oversized-scoped-file", "--agent", "claude")[0]).exit_code == 0
    assert repo.findings("oversized-scoped-file") == []
    assert prose(2500) in repo.run("show", "--agent", "claude", "--text", "--touch", "api/a.py").stdout
    assert repo.context("claude")["total_tokens"] == before


def test_an_example_is_checked_only_from_inside(repo):
    repo.write({"promptlint.toml": LIMIT})
    repo.write({"CLAUDE.md": "Be brief.", "examples/shop/api/.claude/CLAUDE.md": prose(6000)})
    assert "oversized-scoped-file" not in repo.run("check").stdout
    assert "oversized-scoped-file" in repo.run("check", "examples/shop").stdout


@pytest.mark.parametrize("files", [{"api/CLAUDE.md": HUGE}, {"api/CLAUDE.md": "@AGENTS.md\n", "api/AGENTS.md": HUGE}])
@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", ["always-loaded-budget"]),
        ('rules.always-loaded-budget.severity = "off"', ["oversized-scoped-file"]),
        ("rules.oversized-scoped-file.max-tokens = 5000", ["always-loaded-budget", "oversized-scoped-file"]),
    ],
)
def test_a_file_that_takes_its_package_over_budget_is_one_finding(repo, files, config, expected):
    repo.write({"CLAUDE.md": "Hi.\n", "api/package.json": "{}", "promptlint.toml": config} | files)
    assert sorted(found["rule"] for found in repo.report("--agent", "claude")["findings"]) == expected


@pytest.mark.parametrize(("heading", "findings"), [("Troubleshooting", 1), ("Conventions", 0)])
@pytest.mark.parametrize(("path", "top"), [("api/CLAUDE.md", ""), (".claude/rules/a.md", "---\npaths: api/**\n---\n")])
def test_by_default_a_good_part_must_be_sure_to_move(repo, path, top, heading, findings):
    repo.write({"CLAUDE.md": "Hi.\n", "api/a.py": "", path: top + CHAPTERS.replace("Troubleshooting", heading)})
    assert len(repo.findings("oversized-scoped-file")) == findings


@pytest.mark.parametrize(("order", "count"), [("", 1), ("NEVER query without the tenant.\n\n" * 5, 0)])
def test_a_section_that_sets_the_folders_rules_is_no_sure_move(repo, order, count):
    text = f"## Code style\n\n{prose(4000)}## Troubleshooting\n\n{order}{prose(3000, 1)}"
    repo.write({"CLAUDE.md": "Be brief.\n", "api/CLAUDE.md": text})
    assert len(repo.findings("oversized-scoped-file")) == count
