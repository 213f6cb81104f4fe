import pytest

from promptlint.errors import PromptlintError
from screening import find_apps, find_apps_unscreened

MAX_BYTES = 20_000  # the tests of limits write far more, and would take minutes without the screen


@pytest.fixture
def repo(repo):
    """After each test, what it leaves must give the same apps with the keyword screen switched off."""
    yield repo
    files = [path for path in repo.path.rglob("*") if ".git" not in path.parts and path.is_file()]
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        return
    try:
        screened = find_apps(repo.path)
    except PromptlintError:  # the test was of a mistake in the config
        return
    assert screened == find_apps_unscreened(repo.path)
