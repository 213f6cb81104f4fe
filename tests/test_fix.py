"""`check --fix` and `--diff`."""

import subprocess

import pytest

from helpers import prose

RULE = f"---\nglobs: src/**\n---\n{prose(200)}"


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_fix_keeps_every_other_byte_the_link_and_the_mode(repo, mark, newline):
    before = (mark + RULE.replace("\n", newline)).encode() + b"no final newline"
    repo.write({"shared/a.md": before}).link(".claude/rules/a.md", "../../shared/a.md")
    (repo.path / "shared/a.md").chmod(0o640)
    assert "Fixed shared/a.md" in repo.run("check", "--fix").stderr
    after = (repo.path / "shared/a.md").read_bytes()
    assert after == before.replace(b"globs: src/**", f'paths:{newline}  - "src/**"{newline}globs: src/**'.encode())
    assert (repo.path / ".claude/rules/a.md").is_symlink()
    assert (repo.path / "shared/a.md").stat().st_mode & 0o777 == 0o640
    assert (repo.run("check", "--fix").stderr, repo.findings()) == ("", [])


def test_diff_writes_nothing_and_applies_as_a_patch(repo):
    repo.commit({".claude/rules/a.md": RULE, ".claude/CLAUDE.md": "@notes/x.md", "notes/x.md": "X\n"})
    patch = repo.run("check", "--diff").stdout
    assert repo.git("status", "--porcelain") == ""
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=repo.path, check=True)
    assert repo.read(".claude/CLAUDE.md") == "@../notes/x.md"
    assert repo.findings() == []


def test_a_failed_write_loses_nothing(repo, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    repo.commit({".claude/rules/a.md": RULE})
    monkeypatch.setattr("os.fsync", full)
    result = repo.run("check", "--fix")
    assert (result.exit_code, repo.git("status", "--porcelain")) == (2, "")
    assert "No space left" in result.stderr
