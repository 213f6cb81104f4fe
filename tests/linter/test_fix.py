"""`check --fix` and `--diff`."""

import subprocess

import pytest

from helpers import prose

RULE = f"---\nglobs: src/**\n---\n{prose(200)}"


@pytest.fixture(autouse=True)
def _a_file_in_scope(repo):
    repo.write({"src/a.ts": ""})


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


@pytest.mark.parametrize(
    "header",
    [
        "paths:\n  - **/*.ts  # TypeScript",
        'paths: "**/*.js", "**/*.ts"',
        "globs: [**/*.js, **/*.ts]",
        "globs: **/*.ts # TypeScript",
        "paths:\nglobs: src/**",
        "globs: src/**\npaths: []",
        "description: a\n  b: c\nglobs:\n  - **/*.ts",
    ],
)
def test_a_fixed_rule_loads_for_the_files_that_it_named(repo, header):
    repo.write({".claude/rules/a.md": f"---\n{header}\n---\nMARKER\n", "src/a.ts": ""})
    assert "MARKER" in repo.run("show", "--text").stdout
    repo.run("check", "--fix")
    assert "MARKER" not in repo.run("show", "--text").stdout
    assert "MARKER" in repo.run("show", "--text", "--touch", "src/a.ts").stdout


@pytest.mark.parametrize(
    ("written", "sent"),
    [('"ship" or "deploy"', '"ship" or "deploy"'), ('"Says "hi" to "you""', 'Says "hi" to "you"'), ("'it's'", "it's")],
)
def test_a_fixed_description_keeps_its_quotations(repo, written, sent):
    repo.write({".claude/skills/a/SKILL.md": f"---\ndescription: {written}\n---\nSteps.\n"}).run("check", "--fix")
    assert f"- a: {sent}" in repo.run("show", "--text").stdout.splitlines()


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("See @README for an overview.", "README.md"),
        ("@docs/style", "docs/style.md"),
        ("@été.md", "été.md"),
        ('@"docs/a b.md"', "docs/a b.md"),
        ("@import docs/style.md", "docs/style.md"),
    ],
)
def test_a_fixed_import_loads(repo, written, path):
    repo.write({"CLAUDE.md": f"{written}\n", path: "MARKER\n"})
    assert [found["rule"] for found in repo.findings()] == ["broken-import"]
    repo.run("check", "--fix")
    assert "MARKER" in repo.run("show", "--text").stdout
    assert repo.findings() == []
