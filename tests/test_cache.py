import os
import subprocess
import time
from pathlib import Path

import pytest

import promptlint
from helpers import COMMAND, prose
from promptlint import cache
from promptlint.formats import render

FILES = {"CLAUDE.md": f"## Reference\n\n{prose(1500)}", "bot.py": f'SYSTEM_PROMPT = """You are a bot. {prose(99)}"""'}


def cache_files():
    return list(Path(os.environ["XDG_CACHE_HOME"]).glob("promptlint/*"))


def test_the_cache_is_outside_the_repository_and_optional(repo):
    repo.commit(FILES)
    uncached = repo.report("--no-cache")
    assert cache_files() == []
    assert repo.report() == repo.report() == uncached
    assert len(cache_files()) == 1
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: data.replace(b"1", b"7")]
)
def test_a_damaged_cache_changes_nothing(repo, damage):
    repo.commit(FILES)
    expected = repo.report()
    (file,) = cache_files()
    header, body = file.read_bytes().split(b"\n", 1)
    file.write_bytes(header + b"\n" + damage(body))
    assert repo.report() == expected


def test_a_cache_that_cannot_be_written_changes_nothing(repo, tmp_path, monkeypatch):
    expected = repo.write(FILES).report()
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert repo.report() == expected


@pytest.mark.parametrize("age", [0, 0.1])
def test_an_edit_of_the_same_size_and_time_is_seen(repo, age):
    repo.commit(FILES)
    time.sleep(age)  # a file that is new is known by its content, and an older one by what the file system says
    before = repo.report()
    for name, text in FILES.items():
        times = (repo.path / name).stat()
        repo.write({name: text.replace("server", "z q j#")})
        os.utime(repo.path / name, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert before != repo.report() == repo.report("--no-cache")


CHANGES = {
    "an edit": lambda repo: repo.write({"docs/a.md": "Much more text\n"}),
    "a missing import appears": lambda repo: repo.write({"docs/b.md": "B\n"}),
    "an ignored file appears": lambda repo: repo.write({"CLAUDE.local.md": "Mine\n"}),
    "a new file in a new folder": lambda repo: repo.write({"x/y/system_prompt.md": "You are a bot.\n"}),
    "a source file gains a prompt": lambda repo: repo.write({"lib/plain.py": FILES["bot.py"]}),
    "a deletion": lambda repo: (repo.path / "bot.py").unlink(),
    "a link moves": lambda repo: ((repo.path / "AGENTS.md").unlink(), repo.link("AGENTS.md", "CLAUDE.md")),
    "a config appears": lambda repo: repo.write({"promptlint.toml": "budget = 1\n"}),
    "git starts to ignore a file": lambda repo: repo.write({".git/info/exclude": "new/\n"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_repeated_answer_ends_with_any_change(repo, change, monkeypatch):
    repo.write({**FILES, "CLAUDE.md": "@docs/a.md @docs/b.md\n", "docs/a.md": "A\n", "lib/plain.py": "x = 1\n"})
    repo.link("AGENTS.md", "docs/a.md").commit({".gitignore": "CLAUDE.local.md\n"})
    repo.write({"new/system_prompt.md": "You are new.\n"})
    time.sleep(0.06)
    before = repo.report()
    with monkeypatch.context() as patched:
        patched.delattr("promptlint.engine.run")
        assert repo.report() == before
    CHANGES[change](repo)
    time.sleep(0.06)
    assert before != repo.report() == repo.report("--no-cache")


def test_runs_at_the_same_time_agree(repo):
    repo.commit(FILES)
    runs = [subprocess.Popen([*COMMAND, "check"], cwd=repo.path, stdout=subprocess.PIPE) for _ in range(4)]
    assert {run.communicate()[0].decode() for run in runs} == {repo.run("check").stdout}
    assert len(cache_files()) == 1


def test_a_repeated_answer_follows_the_base(repo):
    repo.commit({"CLAUDE.md": "Hi\n"})
    repo.git("branch", "base")
    repo.commit({"CLAUDE.md": prose(300)})
    time.sleep(0.06)
    grown = repo.report("--base", "base")
    assert repo.report("--base", "base") == grown
    repo.git("branch", "-f", "base")
    assert grown != repo.report("--base", "base") == repo.report("--base", "base", "--no-cache")


@pytest.mark.parametrize("size", [3, 3_000_000])
def test_a_first_run_on_two_processors_gives_the_same_answer_or_error(repo, size):
    repo.commit({**FILES, "GEMINI.md": "# a\n" * size, **{f"lib/{n}.py": "x = 1\n" for n in range(200)}})
    done = subprocess.run([*COMMAND, "check", "--format", "json"], cwd=repo.path, capture_output=True, text=True)
    try:
        expected = render("json", promptlint.check(repo.path, cache=False)), ""
    except promptlint.PromptlintError as error:
        expected = "", f"error: {error}\n"
    assert (done.stdout, done.stderr) == expected
    assert done.returncode == (0 if size == 3 else 2)


def test_the_oldest_files_go_when_the_folder_is_full(repo, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FOLDER_BYTES", 2**20)
    folder = Path(os.environ["XDG_CACHE_HOME"], "promptlint")
    folder.mkdir()
    (folder / "old.json").write_bytes(b"x" * 2**20)
    os.utime(folder / "old.json", (1, 1))
    repo.write(FILES).report()
    assert len(cache_files()) == 1
    assert not (folder / "old.json").exists()


def test_a_warm_run_imports_no_parser(repo):
    repo.commit({**FILES, ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: Use for a.\n---\nBody\n"})
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "check"]
    cold = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    repo.write({"unrelated.txt": ""})
    warm = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    for parser in (" yaml\n", " pyromark\n", " tree_sitter\n"):
        assert parser in cold
        assert parser not in warm
