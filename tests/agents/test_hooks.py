"""Hooks that print files. What the agents send of them is in the recorded cases."""

import json

import pytest

from helpers import prose

SETTINGS = ".claude/settings.json"


def hooks(*commands, **group):
    group["hooks"] = [{"type": "command", "command": command} for command in commands]
    return json.dumps({"hooks": {"SessionStart": [group]}})


@pytest.mark.parametrize(
    "command",
    [
        "./start.sh",
        "echo hello",
        "cat a.md | wc -l",
        "cat a.md > b.md",
        "cat a.md >&2",
        "cat a.md &",
        "cat a.md; git status",
        "cat a.md $(touch ran)",
        "cat a.md `touch ran`",
        "cat $HOME/a.md",
        "cat ~/a.md",
        "cat /a.md",
        "cat ../a.md",
        "cat '$CLAUDE_PROJECT_DIR/a.md'",
        'cat "*.md"',
        "cat -n a.md",
        "cat a.md missing.md",
        "cat missing.md || cat a.md",
        "cd docs && cat a.md",
        "cat 'a.md",
        "",
    ],
)
def test_any_other_hook_is_named_and_never_run(repo, command):
    repo.write({SETTINGS: hooks(command), "a.md": prose(100), "docs/a.md": "Other.", "start.sh": "touch ran"})
    context = repo.context("claude")
    assert context["total_tokens"] == 0
    assert context["uncounted"] == [f"output of the SessionStart hook ({SETTINGS})"]
    assert not (repo.path / "ran").exists()


def test_each_hook_is_counted_or_named(repo):
    context = repo.write({SETTINGS: hooks("cat a.md", "git log"), "a.md": prose(100)}).context("claude")
    assert context["total_tokens"] > 100
    assert context["uncounted"] == [f"output of SessionStart hook 2 ({SETTINGS})"]


@pytest.mark.parametrize(
    ("agent", "path"),
    [("codex", ".codex/hooks.json"), ("gemini", ".gemini/settings.json"), ("copilot", ".github/hooks/a.json")],
)
def test_other_agents_name_their_hooks(repo, agent, path):
    context = repo.write({path: hooks("git log")}).context(agent, "--agent", agent)
    assert context["uncounted"] == [f"output of the SessionStart hook ({path})"]


def test_growth_of_a_printed_file_is_compared(repo):
    repo.commit({SETTINGS: hooks("cat a.md"), "a.md": prose(100)})
    (context,) = repo.write({"a.md": prose(600)}).report("--base", "HEAD")["contexts"]
    assert context["total_tokens"] - context["base_tokens"] > 400


def test_output_over_the_limit_is_reported(repo):
    (finding,) = repo.write({SETTINGS: hooks("cat a.md"), "a.md": prose(3000)}).findings("truncated-instructions")
    assert finding["path"] == "a.md"
    assert "10,000 characters" in finding["help"]


@pytest.mark.parametrize("command", ["cat .env", "cat a.md .env", "cat link.md", "cat a.md .env long.md"])
def test_a_printed_secret_is_reported_and_never_quoted(repo, command):
    files = {SETTINGS: hooks(command), "a.md": "Text.\n", "long.md": prose(3000), ".env": "# hunter2\nKEY=hunter2\n"}
    repo.write(files).link("link.md", ".env")
    assert [finding["path"] for finding in repo.findings("secret-import")] == [SETTINGS]
    for format in ("text", "json", "html", "markdown", "sarif"):
        assert "hunter2" not in repo.run("check", "--format", format).stdout
    assert "hunter2" not in repo.run("show").stdout


def test_invalid_settings_of_claude_are_reported_once(repo):
    repo.write({SETTINGS: "{", ".github/copilot-instructions.md": "Text."})
    assert [finding["contexts"] for finding in repo.findings("invalid-settings")] == [["claude"]]
