"""What `--output`, `snapshot`, `init` and `--fix` must not write over."""

import errno
import json
import os
import subprocess
import sys

import pytest

from extracting import instructions, snapshot
from helpers import COMMAND, prose

TOOLS = json.dumps({"server": {"name": "db"}, "instructions": None, "tools": []})
INPUTS = {
    "CLAUDE.md": "See @docs/style.md\n",
    "docs/style.md": "Use tabs.\n",
    "api/AGENTS.md": "Use spaces.\n",
    "web/CLAUDE.md": "@notes.md\n",
    "web/notes.md": "Use React.\n",
    ".claude/skills/release/reference.md": "Tag it.\n",
    ".agents/docs/release.md": "Tag it.\n",
    ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nBe brief.\n",
    ".claude/settings.local.json": "{}",
    ".mcp.json": '{"mcpServers": {"db": {"command": "db"}}}',
    "promptlint.toml": 'prompts = ["bot.txt"]\n[snapshots]\ndb = "db.json"\n',
    "bot.txt": prose(100),
    "db.json": TOOLS,
}
RULE = f"---\nglobs: src/**\n---\n{prose(200)}"


@pytest.mark.parametrize("file", [*INPUTS, "GEMINI.md", ".claude/rules/new.md"])
def test_a_report_never_replaces_what_is_read_even_by_an_agent_that_is_not_reported(repo, file):
    before = snapshot(repo.write(INPUTS))
    for command in ("check", "show"):
        result = repo.run(command, "--agent", "codex", "--output", "text=first.txt", "--output", f"markdown={file}")
        assert (result.exit_code, f"will not write {file}" in result.stderr) == (2, True)
    assert snapshot(repo) == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_report_does_not_reach_an_input_through_a_link(repo, link):
    repo.write(INPUTS)
    link(repo.path / "docs/style.md", repo.path / "report.md")
    assert repo.run("check", "--output", "markdown=report.md").exit_code == 2
    assert repo.read("docs/style.md") == INPUTS["docs/style.md"]


def test_settings_outside_the_repository_are_kept(repo, folder):
    folder.write({".codex/config.toml": 'model = "x"\n'})
    assert repo.run("check", "--output", f"json={folder.path}/.codex/config.toml").exit_code == 2
    assert folder.read(".codex/config.toml") == 'model = "x"\n'


def test_earlier_reports_are_replaced(repo):
    files = {"promptlint.json": "json", "promptlint.md": "markdown", "prompt-report.txt": "text"}
    files |= {".claude/report.html": "html", "out/claude.md": "markdown", "promptlint.sarif": "sarif"}
    arguments = [f"--output={name}={file}" for file, name in files.items()]
    assert repo.write(INPUTS).run("check", *arguments).exit_code == 0
    first = repo.read("promptlint.json")
    assert repo.write({"docs/style.md": prose(300)}).run("check", *arguments).exit_code == 0
    assert repo.read("promptlint.json") != first


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/stdout")
def test_a_report_can_go_to_a_pipe(repo):
    arguments = ["check", "--format", "github", "--output", "json=/dev/stdout"]
    done = subprocess.run([*COMMAND, *arguments], cwd=repo.path, capture_output=True, check=True)
    assert json.loads(done.stdout)["version"] == 1


@pytest.mark.parametrize("command", ["extract", "check"])
def test_a_patch_applies_where_standard_output_translates_line_ends(repo, command):
    repo.commit({"CLAUDE.md": instructions(), ".claude/rules/a.md": RULE, "src/main.py": ""})
    as_on_windows = r"import sys; from promptlint.cli import main; sys.stdout.reconfigure(newline='\r\n'); main()"
    done = subprocess.run([sys.executable, "-c", as_on_windows, command, "--diff"], cwd=repo.path, capture_output=True)
    subprocess.run(["git", "apply"], input=done.stdout, cwd=repo.path, check=True)
    assert repo.git("status", "--porcelain")


def test_a_read_only_report_is_kept(repo):
    (repo.write({"report.txt": "old"}).path / "report.txt").chmod(0o444)
    assert "is read-only" in repo.run("check", "--output", "text=report.txt").stderr
    assert repo.read("report.txt") == "old"


def test_init_on_a_full_disk_leaves_nothing_in_the_way(repo, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(repo.write({"CLAUDE.md": "Use tabs.\n"}))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "cannot write promptlint.toml: No space left" in repo.run("init").stderr
    assert snapshot(repo) == before
    assert repo.run("init").exit_code == 0


def test_init_leaves_a_read_only_pyproject_alone(repo):
    (repo.write({"pyproject.toml": "[project]\n"}).path / "pyproject.toml").chmod(0o444)
    assert "Wrote promptlint.toml" in repo.run("init").stdout
    assert repo.read("pyproject.toml") == "[project]\n"


def test_fix_passes_over_read_only_and_hard_linked_files(repo):
    repo.write({f".claude/rules/{name}.md": RULE for name in "abc"} | {"src/main.py": ""})
    (repo.path / ".claude/rules/a.md").chmod(0o444)
    os.link(repo.path / ".claude/rules/b.md", repo.path / "twin.txt")
    assert repo.run("check", "--fix").stderr.splitlines() == [
        "Not fixed: .claude/rules/a.md is read-only",
        "Not fixed: .claude/rules/b.md has a hard link, which would keep the old text",
        "Fixed .claude/rules/c.md",
    ]
    assert repo.read(".claude/rules/a.md") == repo.read(".claude/rules/b.md") == RULE
