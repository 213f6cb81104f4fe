"""`promptlint init --update`, and the ratchet that it makes with `init`."""

import tomllib

import pytest

from helpers import prose

FILES = {"CLAUDE.md": "Short.\n", "AGENTS.md": "Short.\n"}  # claude gets a budget of 300, and codex of 200


def update(repo, *arguments):
    result = repo.run("init", "--update", *arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def budgets(repo):
    return tomllib.loads(repo.read("promptlint.toml"))["budgets"]


def test_text_that_was_cut_cannot_grow_back(repo):
    repo.write({"CLAUDE.md": prose(3000)}).run("init")
    repo.commit({"CLAUDE.md": prose(300)})
    assert repo.write({"CLAUDE.md": prose(3000)}).run("check").exit_code == 0
    assert repo.run("check", "--base", "HEAD").exit_code == 1
    update(repo.write({"CLAUDE.md": prose(300)}))
    assert repo.run("check").exit_code == 0
    assert repo.write({"CLAUDE.md": prose(600)}).run("check").exit_code == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "promptlint.toml",
            "\ufeff# café = 9000\n[budgets] # x\n  'claude'   = 9_000  # was = 9000\n\n[rules.oversized-section]\n",
            "\ufeff# café = 9000\n[budgets] # x\n  'claude'   = 300  # was = 9000\n  codex = 200\n\n"
            "[rules.oversized-section]\n",
        ),
        ("promptlint.toml", "[budgets]\nclaude=0x2000", "[budgets]\nclaude=300\ncodex = 200"),
        ("promptlint.toml", "budgets = { claude = 9000 }\n", "budgets = { claude = 300, codex = 200 }\n"),
        ("promptlint.toml", "budgets = {}\n", "budgets = {claude = 300, codex = 200}\n"),
        ("promptlint.toml", "[budgets]  # none\n", "[budgets]  # none\nclaude = 300\ncodex = 200\n"),
        ("promptlint.toml", "budget = 9000\n", "budget = 9000\n\n[budgets]\nclaude = 300\ncodex = 200\n"),
        (
            "pyproject.toml",
            "[tool.other.budgets]\nclaude = 9000\n[tool.promptlint]\nbudgets.claude = 9000\n[tool.z]\nn = 9000\n",
            "[tool.other.budgets]\nclaude = 9000\n[tool.promptlint]\nbudgets.claude = 300\nbudgets.codex = 200\n"
            "[tool.z]\nn = 9000\n",
        ),
        (
            "pyproject.toml",
            "[project]\nday = 2020-01-01\nv = 1.5\n[tool.promptlint]\n[tool.z]\n",
            "[project]\nday = 2020-01-01\nv = 1.5\n[tool.promptlint]\n[tool.z]\n\n[tool.promptlint.budgets]\n"
            "claude = 300\ncodex = 200\n",
        ),
    ],
)
def test_every_other_byte_stays(repo, name, old, new, line_end):
    update(repo.write(FILES | {name: old.replace("\n", line_end)}))
    assert repo.read(name) == new.replace("\n", line_end)
    assert "No budget" in update(repo)
    assert repo.read(name) == new.replace("\n", line_end)


def test_a_layout_that_takes_no_new_key_is_left_alone(repo):
    old = "[tool]\npromptlint = { budget = 9000 }\n"
    result = repo.write(FILES | {"pyproject.toml": old}).run("init", "--update")
    assert (result.exit_code, repo.read("pyproject.toml")) == (2, old)
    assert "pyproject.toml is laid out in a way that cannot be updated" in result.stderr


@pytest.mark.parametrize("config", ["budgets.claude = 100\n", "budget = 100\n", 'budgets."cl*" = 100\n'])
def test_it_never_raises_a_limit(repo, config):
    printed = update(repo.write({"CLAUDE.md": prose(600), "promptlint.toml": config}))
    assert repo.read("promptlint.toml") == config
    assert "Over budget, which --update never raises: claude." in printed


def test_a_glob_falls_to_fit_the_largest_that_it_covers_and_an_unused_key_stays(repo):
    update(repo.write(FILES | {"promptlint.toml": '[budgets]\n"c*" = 9000\nbot = 9000\n'}))
    assert budgets(repo) == {"c*": 300, "bot": 9000}


def test_it_adds_new_packages_and_plugins(repo):
    repo.write(FILES).run("init")
    plugin = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/agents/a.md": "Help.\n"}
    update(repo.write(plugin | {"app/[id]/CLAUDE.md": "Web.\n"}))
    assert list(budgets(repo)) == ["claude", "codex", "claude in app/[id]", "plugin kit"]


def test_many_packages_over_the_default_share_one_line(repo):
    repo.write({"CLAUDE.md": prose(12_000)} | {f"p{n}/CLAUDE.md": prose(30 * n + 30, n) for n in range(40)}).run("init")
    assert len(budgets(repo)) == 12
    assert not repo.findings("always-loaded-budget")


def test_a_total_that_lacks_text_in_this_clone_lowers_nothing(repo):
    modules = '[submodule "skills"]\n\tpath = .claude/skills\n\turl = ../skills\n'
    repo.write({"CLAUDE.md": "Short.\n", ".gitmodules": modules, "promptlint.toml": "budgets.claude = 9000\n"})
    assert "Left as they were" in update(repo)
    assert budgets(repo) == {"claude": 9000}


def test_it_does_not_take_a_subfolders_totals_for_the_roots(repo):
    repo.write({"CLAUDE.md": prose(900), "web/x": "", "promptlint.toml": "budgets.claude = 9000\n"})
    assert repo.run("init", "--update", "web").exit_code == 2
    assert budgets(repo) == {"claude": 9000}


def test_without_a_config_it_writes_one(repo):
    assert "Wrote promptlint.toml" in update(repo.write(FILES))
