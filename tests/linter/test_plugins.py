import sys

import pytest

from helpers import Repo

RULE = '''"""Instructions hold no TODO."""
from promptlint import Finding

SEVERITY = "warning"
OPTIONS = {"word": "TODO"}

def check(scan, options):
    for context in scan.contexts:
        for piece in context.always:
            if options["word"] in piece.body:
                yield Finding(piece.path, piece.line, "unfinished", contexts=(context.name,))
'''


@pytest.fixture
def install(monkeypatch):
    def installed(folder, source=RULE):
        metadata = {
            "METADATA": "Name: team\nVersion: 1\n",
            "entry_points.txt": "[promptlint.rules]\nno-todo = team_rule",
        }
        Repo(folder).write({"team_rule.py": source, **{f"team-1.dist-info/{n}": text for n, text in metadata.items()}})
        monkeypatch.syspath_prepend(folder)

    yield installed
    sys.modules.pop("team_rule", None)


def test_an_installed_rule_runs_once_the_config_enables_it(repo, tmp_path, install):
    install(tmp_path / "site")
    assert repo.write({"CLAUDE.md": "TODO later\n"}).findings() == []
    assert "team_rule" not in sys.modules
    repo.write({"promptlint.toml": "plugins = ['no-todo']\nrules.no-todo = { severity = 'error', word = 'later' }"})
    assert [(finding["rule"], finding["severity"]) for finding in repo.findings()] == [("no-todo", "error")]
    assert "Instructions hold no TODO." in repo.run("rule", "no-todo").stdout


def test_a_rule_inside_the_linted_repository_is_refused(repo, install):
    install(repo.path / "tools")
    result = repo.write({"promptlint.toml": "plugins = ['no-todo']"}).run("check")
    assert (result.exit_code, "team_rule" in sys.modules) == (2, False)
    assert "linted repository" in result.stderr


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("no-tood", RULE, "did you mean 'no-todo'"),
        ("no-todo", "import missing_package", "failed to load"),
        ("no-todo", "", "must be a module with SEVERITY"),
        ("no-todo", "SEVERITY = 'error'\ncheck = lambda scan, options: 1 / 0", "plugin 'no-todo' failed"),
    ],
)
def test_a_faulty_plugin_is_named(repo, tmp_path, install, name, source, cause):
    install(tmp_path / "site", source)
    result = repo.write({"promptlint.toml": f"plugins = ['{name}']"}).run("check")
    assert result.exit_code == 2
    assert cause in result.stderr
