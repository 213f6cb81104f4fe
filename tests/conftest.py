import os

import pytest

from helpers import Repo


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path_factory):
    """Keep the machine's git config, cache, colours and CI variables away from the tests."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "ANTHROPIC_")) or name in ("NO_COLOR", "FORCE_COLOR", "PRE_COMMIT"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    made = Repo(tmp_path / "repo")
    made.git("init", "-q", "-b", "main")
    return made


@pytest.fixture
def folder(tmp_path):
    """An empty folder outside git."""
    return Repo(tmp_path / "folder")
