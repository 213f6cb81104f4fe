"""The hook's own definition, run by the real pre-commit on real commits."""

import os
import subprocess
import sys

import pytest
import yaml

from helpers import PROJECT, prose


@pytest.fixture
def commit(repo, tmp_path, monkeypatch):
    """The hook runs the promptlint under test; tools/check_install.sh lets pre-commit install it."""
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    repo.commit({".pre-commit-config.yaml": yaml.safe_dump(config), "CLAUDE.md": "@a.md\n", "a.md": "A\n", "x": ""})
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=repo.path, check=True, capture_output=True)
    return lambda *options: subprocess.run(
        ["git", "commit", "-qm", "change", *options], cwd=repo.path, capture_output=True, text=True
    )


def test_it_blocks_a_commit_over_budget_and_shows_warnings_when_it_passes(repo, commit):
    repo.write({"a.md": f"## Reference\n\n{prose(12_000)}"})
    blocked = commit("-a")
    repo.write({"a.md": f"## Reference\n\n{prose(1500)}"})
    passed = commit("a.md")
    assert (blocked.returncode, passed.returncode) == (1, 0)
    assert "always-loaded-budget" in blocked.stderr
    assert "oversized-section" in passed.stderr


def test_it_runs_on_a_deletion_and_sees_only_what_is_committed(repo, commit):
    repo.git("rm", "-q", "x")
    repo.write({"a.md": prose(12_000), ".claude/rules/untracked.md": prose(12_000)})
    done = commit()
    assert done.returncode == 0
    assert "Always loaded" in done.stderr
