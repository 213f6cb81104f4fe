"""`promptlint init`"""

import textwrap
import tomllib

import pytest
import yaml

from helpers import prose

LARGE = {"CLAUDE.md": prose(12_000), "AGENTS.md": prose(600, seed=1)}


def init(repo, *arguments):
    result = repo.run("init", *arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def snippet(printed, title):
    return yaml.safe_load(textwrap.dedent(printed.split(title)[1].split("\n\n")[1]))


def test_budgets_fit_with_a_little_room_and_then_hold(repo):
    assert repo.write(LARGE).run("check").exit_code == 1
    printed = init(repo)
    assert "Wrote promptlint.toml" in printed
    assert "still fails" not in printed
    assert repo.run("check").exit_code == 0
    for context in repo.report()["contexts"]:
        assert context["total_tokens"] < context["budget"] <= context["total_tokens"] * 1.05 + 200
    assert repo.write({"AGENTS.md": prose(1200, seed=1)}).run("check").exit_code == 1


@pytest.mark.parametrize(
    "old",
    [
        b"",
        b'# caf\xc3\xa9\n[project]\nname   =  "x"\t# kept\n',
        b'[project]\nname = "x"',
        b'\xef\xbb\xbf[project]\r\nname = "x"\r\n',
        b'[tool.ruff]\nline-length = 100\n\n[dependency-groups]\ndev = ["promptlint-budget"]\n',
    ],
)
def test_pyproject_keeps_its_bytes(repo, old):
    init(repo.write(LARGE | {"pyproject.toml": old}))
    new = (repo.path / "pyproject.toml").read_bytes()
    assert new.startswith(old)
    assert new.count(b"\r\n") == new.count(b"\n") * (b"\r\n" in old)
    assert not (repo.path / "promptlint.toml").exists()
    assert repo.run("check").exit_code == 0


@pytest.mark.parametrize("old", [b"tool = {ruff = {}}\n", b"[project\n", "[project]\n".encode("utf-16")])
def test_a_pyproject_that_cannot_be_extended_is_left_alone(repo, old):
    assert "Wrote promptlint.toml" in init(repo.write(LARGE | {"pyproject.toml": old}))
    assert (repo.path / "pyproject.toml").read_bytes() == old
    assert repo.run("check").exit_code == 0


@pytest.mark.parametrize(
    "files",
    [
        {"promptlint.toml": ""},
        {"promptlint.toml": "broken ="},
        {"pyproject.toml": "[tool.promptlint]\nbudget = 5\n"},
        {"promptlint.toml": "budget = 5", ".gitignore": "*.toml", "pyproject.toml": ""},
        {"pyproject.toml": "[tool.promptlint]\nbudget = 5\n", ".gitignore": "*.toml"},
    ],
)
def test_an_existing_config_is_never_replaced_or_shadowed(repo, files):
    result = repo.write(files).run("init")
    assert result.exit_code == 2
    assert next(iter(files)) in result.stderr
    assert {path.name: path.read_text() for path in repo.path.iterdir() if path.is_file()} == files


def test_it_does_not_write_through_a_link(repo, tmp_path):
    repo.link("promptlint.toml", tmp_path / "outside")
    assert repo.run("init").exit_code == 2
    assert not (tmp_path / "outside").exists()


def test_many_apps_with_odd_names_get_a_short_config_that_matches_them(folder):
    names = ['a "b"', "[id]", "été", "a\x7fb", *(f"bot{number}" for number in range(30))]
    sizes = [11_000] * 4 + [2500] * 15 + [300] * 15
    folder.write(
        {
            f"{name}/system_prompt.md": f"You are {name}.\n\n{prose(size)}"
            for name, size in zip(names, sizes, strict=True)
        }
    )
    init(folder)
    assert len(tomllib.loads(folder.read("promptlint.toml"))["budgets"]) == 10
    report = folder.report()
    assert len(report["contexts"]) == len(names)
    assert all(context["total_tokens"] < context["budget"] for context in report["contexts"])
    assert not [note for note in report["notes"] if "budget" in note]


def test_ignored_files_are_left_out_and_named_as_a_cause(repo):
    repo.write({"CLAUDE.md": prose(60), "CLAUDE.local.md": prose(900), ".gitignore": "CLAUDE.local.md"})
    assert "files that git ignores take claude over budget" in init(repo)
    assert repo.run("check", "--skip-ignored").exit_code == 0


def test_errors_that_remain_are_named_and_the_printed_hook_lets_them_through(repo):
    repo.commit({"CLAUDE.md": prose(60).encode("utf-16")})
    printed = init(repo)
    assert "  1 garbled-file\n" in printed
    assert repo.run("check").exit_code == 1
    (hook,) = snippet(printed, ".pre-commit-config.yaml:")["repos"][0]["hooks"]
    assert repo.run("check", "--skip-ignored", *hook["args"]).exit_code == 0


def test_in_a_subfolder(repo):
    printed = init(repo.write({"pkg/CLAUDE.md": prose(12_000)}), "pkg")
    assert (repo.path / "pkg/promptlint.toml").is_file()
    assert repo.run("check", "pkg").exit_code == 0
    assert snippet(printed, "on pull_request:")["steps"][1]["with"] == {"path": "pkg"}


@pytest.mark.parametrize("files", [{}, {"bot/system_prompt.md": f"You are a bot.\n\n{prose(300)}"}])
def test_nothing_or_only_a_small_app(repo, files):
    assert "Nothing needs a budget of its own yet" in init(repo.write(files))
    assert [context["budget"] for context in repo.report()["contexts"]] == [10_000] * len(files)
    assert repo.run("check").exit_code == 0
