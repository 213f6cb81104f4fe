import pytest

from editing import Editor
from helpers import COMMAND


@pytest.fixture
def start(repo):
    """Starts an editor on the repository."""
    editors = []

    def start_editor(**options):
        editors.append(Editor(COMMAND, options.pop("root", repo.path), **options))
        return editors[-1]

    yield start_editor
    for editor in editors:
        assert editor.quit() == 0
