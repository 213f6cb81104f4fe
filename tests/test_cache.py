import importlib
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from helpers import COMMAND, prose
from promptlint import __version__, cache
from promptlint.cache import SPARE_ENTRIES, Cache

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
def test_a_warm_run_sees_any_change(repo, change):
    repo.write({**FILES, "CLAUDE.md": "@docs/a.md @docs/b.md\n", "docs/a.md": "A\n", "lib/plain.py": "x = 1\n"})
    repo.link("AGENTS.md", "docs/a.md").commit({".gitignore": "CLAUDE.local.md\n"})
    repo.write({"new/system_prompt.md": "You are new.\n"})
    time.sleep(0.06)
    before = repo.report()
    CHANGES[change](repo)
    time.sleep(0.06)
    assert before != repo.report() == repo.report("--no-cache")


def test_runs_at_the_same_time_agree(repo):
    repo.commit(FILES)
    runs = [subprocess.Popen([*COMMAND, "check"], cwd=repo.path, stdout=subprocess.PIPE) for _ in range(4)]
    assert {run.communicate()[0].decode() for run in runs} == {repo.run("check").stdout}
    assert len(cache_files()) == 1


def test_a_warm_run_follows_the_base(repo):
    repo.commit({"CLAUDE.md": "Hi\n"})
    repo.git("branch", "base")
    repo.commit({"CLAUDE.md": prose(300)})
    time.sleep(0.06)
    grown = repo.report("--base", "base")
    assert repo.report("--base", "base") == grown
    repo.git("branch", "-f", "base")
    assert grown != repo.report("--base", "base") == repo.report("--base", "base", "--no-cache")


def test_the_oldest_files_go_when_the_folder_is_full(repo, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FOLDER_BYTES", 2**20)
    folder = Path(os.environ["XDG_CACHE_HOME"], "promptlint")
    folder.mkdir()
    (folder / f"{__version__}-old.json").write_bytes(b"x" * 2**20)
    os.utime(folder / f"{__version__}-old.json", (1, 1))
    repo.write(FILES).report()
    assert len(cache_files()) == 1
    assert not (folder / f"{__version__}-old.json").exists()


def test_a_warm_run_parses_no_source(repo):
    repo.commit(FILES)
    time.sleep(0.06)
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "check"]
    cold = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    repo.write({"unrelated.txt": ""})
    warm = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    assert " tree_sitter\n" in cold
    assert " tree_sitter\n" not in warm


KEY = "FAKE-KEY-4417"
SERVERS = json.dumps({"mcpServers": {"a": {"url": "https://example.com", "headers": {"Authorization": KEY}}}})
ASKS = "from pathlib import Path\nclient.messages.create(model='claude-sonnet-4-5', messages=[], system="
SECRETS = {
    "local settings": {".claude/settings.local.json": json.dumps({"env": {"ANTHROPIC_API_KEY": KEY}})},
    "MCP servers": {".mcp.json": SERVERS, ".gemini/settings.json": SERVERS, ".cursor/mcp.json": SERVERS},
    "Codex's config": {".codex/config.toml": f'[mcp_servers.a]\ncommand = "x"\nenv = {{ TOKEN = "{KEY}" }}\n'},
    "a subagent's server": {
        ".claude/agents/a.md": f"---\nname: a\ndescription: A.\nmcpServers:\n  - a:\n      env: {{T: {KEY}}}\n---\nA\n"
    },
    "an imported secret": {"CLAUDE.md": "@.env\n", ".env": f"# {KEY}\nA=x @{KEY}\nNEVER share {KEY}\n"},
    "a prompt that reads a secret": {"bot.py": f"{ASKS}open('secrets.txt').read())", "secrets.txt": f"Use key {KEY}."},
    "a prompt that reads .env": {"bot.py": f"{ASKS}(Path(__file__).parent / '.env').read_text())", ".env": f"A={KEY}"},
    "an ignored prompt": {"bot.py": f"{ASKS}(Path(__file__).parent / 'local.md').read_text())", "local.md": KEY},
    "an app's settings": {
        "app.yaml": "system_prompt: You are a bot. Be brief.\ntools:\n- name: find\n  description: Find it.\n"
        f"  input_schema: {{type: object, properties: {{key: {{type: string, default: {KEY}}}}}}}\n"
    },
    "a personal file": {"CLAUDE.local.md": f"## Token {KEY}\n\nNEVER print {KEY}.\n\n{prose(1500)}"},
}


@pytest.mark.parametrize("route", SECRETS)
def test_the_cache_holds_no_setting_and_no_secret(repo, route):
    repo.commit({**FILES, ".gitignore": "*local*\n.env\n"})
    repo.write(SECRETS[route])
    for command in (["check"], ["check", "--base", "HEAD"], ["show", "--format", "html"], ["extract", "--diff"]):
        assert repo.run(*command).exit_code in (0, 1)
    (file,) = cache_files()
    assert KEY not in file.read_text()


@pytest.mark.skipif(os.name == "nt", reason="the folder's access list protects the cache on Windows")
def test_only_its_owner_can_read_the_cache(repo):
    repo.write(FILES).report()
    (file,) = cache_files()
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_caches_of_other_versions_are_deleted_even_by_a_run_that_saves_nothing(repo):
    repo.commit(FILES)
    time.sleep(0.06)
    repo.report()
    (file,) = cache_files()
    for name in ("0123456789abcdef01234567.json", "0123456789abcdef01234567.json.0a1b2c", "0.0.9-0123.json"):
        (file.parent / name).write_text(KEY)
    repo.report()
    assert cache_files() == [file]


def test_a_change_to_a_rule_empties_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.import_module("promptlint.rules"), "__path__", [str(tmp_path)])
    before = cache._installation.__wrapped__()
    (tmp_path / "new_rule.py").touch()
    assert cache._installation.__wrapped__() != before


def test_a_long_lived_cache_keeps_what_is_in_use_and_forgets_the_rest():
    cache, computed = Cache(), []

    def ask(key):
        cache.remember(key, lambda: computed.append(key))

    for run in range(30):
        for key in ("in use", *(f"{run} {number}" for number in range(SPARE_ENTRIES // 10))):
            ask(key)
        cache.start_next_run()
    assert computed.count("in use") == 1
    computed.clear()
    ask("28 0")
    ask("0 0")
    assert computed == ["0 0"]
