"""The pull-request report tells the truth at a glance."""

import json
import re

import pytest

from helpers import prose

RULES = "# Rules\n\n## Style\n\n" + prose(300, 1) + "## Tests\n\n" + prose(300, 2)
SKILL = "---\nname: ship\ndescription: Ship it.\n---\n"


def report(repo):
    return repo.run("check", "--base", "HEAD", "--format", "markdown").stdout


def headline(repo):
    return report(repo).partition("\n")[0]


def changes(repo):
    comparison = repo.report("--base", "HEAD")["comparison"]
    return {context["name"]: context["change"] for context in comparison["contexts"] + comparison["packages"]}


def test_it_gives_the_largest_rise_and_the_largest_fall(repo):
    repo.commit({"CLAUDE.md": RULES, "AGENTS.md": "Short.\n", "GEMINI.md": prose(90)})
    repo.write({"CLAUDE.md": "Short.\n", "AGENTS.md": "Not quite as short.\n", "GEMINI.md": prose(30)})
    change = changes(repo)
    expected = (
        f"{change['codex']:+,} tokens on every request of `codex`, {change['claude']:+,} of `claude`, and 1 other"
    )
    assert expected in headline(repo)


def test_it_names_a_package_that_grew_and_is_over_budget(repo):
    repo.commit({"CLAUDE.md": "Root\n", "web/CLAUDE.md": "Web\n", "promptlint.toml": "budget = 500"})
    repo.write({"web/CLAUDE.md": RULES})
    line = headline(repo)
    assert f"{changes(repo)['claude in web']:+,} tokens on every request of `claude in web`" in line
    assert re.search(r"`claude in web` is \S+ over budget", line)


def test_it_names_a_scoped_file_that_grew(repo):
    repo.commit({"CLAUDE.md": "Root\n", "a.py": ""})
    repo.write({".claude/rules/py.md": "---\npaths: ['*.py']\n---\n" + RULES})
    assert re.search(r"\+\S+ tokens once `.claude/rules/py.md` loads", headline(repo))
    assert "unchanged -->" not in report(repo)


def test_each_agent_has_its_own_figure(repo):
    repo.commit({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Short.\n", "promptlint.toml": "max-growth = 10"})
    repo.write({"AGENTS.md": RULES})
    claude, codex = changes(repo).values()
    assert claude > codex
    assert f"**{claude:+,}** | in `claude`; `codex` {codex:+,} |" in report(repo)
    (found,) = repo.findings("always-loaded-growth", "--base", "HEAD")
    assert re.fullmatch(rf"claude grew by {claude:,} tokens .* \(claude, {codex:,} for codex\)", found["message"])


@pytest.mark.parametrize(
    ("text", "note"),
    [("Before you write, read `docs/tone.md`.\n", "now loads on demand"), ("Hi.\n", "no longer loaded")],
)
def test_a_file_that_is_no_longer_imported_is_not_deleted(repo, text, note):
    repo.commit({"CLAUDE.md": "@docs/tone.md\n", "docs/tone.md": RULES})
    printed = report(repo.write({"CLAUDE.md": text}))
    assert re.search(rf"\| `docs/tone.md` \|.* {note} \|", printed)
    assert "| deleted |" not in printed
    assert headline(repo).startswith("### ✅ promptlint: -")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": RULES}, {"CLAUDE.md": "@docs/aa.md\n"}),
        ({".claude/rules/a.md": RULES}, {".claude/rules/a.md": "---\npaths: ['srcc/**']\n---\n" + RULES}),
        ({".claude/rules/a.md": RULES}, {".claude/rules/a.md": "---\npaths: ['**/*']\n---\n" + RULES}),
        ({"CLAUDE.md": RULES}, {"CLAUDE.md": "", ".claude/rules/a.md": "---\npaths: ['srcc/**']\n---\n" + RULES}),
        ({"AGENTS.md": RULES}, {"AGENTS.override.md": "Mine.\n"}),
        ({"web/AGENTS.md": RULES}, {"web/AGENTS.override.md": ""}),
    ],
    ids=["import", "dead scope", "any file", "moved to a dead scope", "hidden", "hidden in a package"],
)
def test_text_that_stops_loading_by_accident_is_no_saving(repo, before, after):
    repo.commit(before | {"src/a.py": ""})
    printed = report(repo.write(after))
    line = printed.partition("\n")[0]
    assert "which is no saving" in line
    assert "✅" not in line
    assert not re.search(r"-\d{3}", line)
    assert "moved to on-demand" not in printed


def test_a_cut_beside_an_unrelated_fault_is_still_a_saving(repo):
    repo.commit({"CLAUDE.md": RULES, "docs/x.md": ""})
    line = headline(repo.write({"CLAUDE.md": "@docs/gone.md\n"}))
    assert f"{changes(repo)['claude']:+,} tokens" in line
    assert "no saving" not in line


def test_what_is_new_and_not_counted_is_named(repo):
    repo.commit({"CLAUDE.md": "Root\n", ".mcp.json": json.dumps({"mcpServers": {"old": {}}})})
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "./greet"}]}]}
    repo.write(
        {
            ".claude/settings.json": json.dumps({"enabledPlugins": {"kit@shop": True}, "hooks": hooks}),
            ".mcp.json": json.dumps({"mcpServers": {"old": {}, "stock": {}}}),
        }
    )
    printed = report(repo)
    assert printed.startswith("### ⚠️ promptlint: not counted: ")
    for text in (printed, repo.run("check", "--base", "HEAD").stdout):
        named = "\n".join(re.findall("adds text that is not counted: (.*)", text))
        assert [name in named for name in ("kit@shop", "SessionStart", "stock", "old")] == [True, True, True, False]


def test_a_change_in_on_demand_text_shows_in_the_detail(repo):
    repo.commit({".claude/skills/ship/SKILL.md": SKILL + "Go.\n"})
    printed = report(repo.write({".claude/skills/ship/SKILL.md": SKILL + RULES}))
    assert "no change in tokens per request" in printed
    detail = printed.partition("loads only when needed")[2]
    assert re.search(
        r"\| `.claude/skills/ship/SKILL.md` \| \d \| \S+ \| \*\*\+\S+\*\* \| when the skill is used", detail
    )
