import json

import pytest

from helpers import prose

SYSTEM = prose(200, 1)
TOOL = {"name": "find", "description": "Find an order.", "inputSchema": {"type": "object", "properties": {}}}
REQUEST = {"api": "messages", "model": "claude-sonnet-5", "system": SYSTEM + prose(500, 2), "tools": [TOOL]}
SERVER = """from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def find(order: str) -> str:
    "Find an order."
"""


def app(system):
    return f"def reply(client):\n    return client.messages.create(model='claude-haiku-4-5', system={system!r})\n"


def files(name, *requests):
    return {
        "promptlint.toml": f'[snapshots]\n"{name}" = "sent.json"\n',
        "sent.json": json.dumps({"requests": requests}, indent=2),
    }


def totals(repo):
    return {context["name"]: context["total_tokens"] for context in repo.report(command="show")["contexts"]}


def test_a_snapshot_takes_the_place_of_the_context_of_its_name(repo):
    repo.write({"bot.py": app(SYSTEM)})
    static = totals(repo)["bot.py:reply"]
    repo.write(files("bot.py:reply", REQUEST, REQUEST | {"tools": []}, REQUEST | {"tools": [], "system": ""}))
    found = totals(repo)
    assert list(found) == ["bot.py:reply", "bot.py:reply#2"]
    assert found["bot.py:reply"] > found["bot.py:reply#2"] > 3 * static
    context = repo.context("bot.py:reply")
    assert (context["model"], context["basis"]) == ("claude-sonnet-5", "recorded in sent.json")
    lines = repo.read("sent.json").splitlines()
    assert '"name": "find"' in lines[context["pieces"][1]["line"] - 1]
    assert not repo.report()["notes"]


def test_so_does_the_snapshot_of_an_mcp_server(repo):
    repo.write({"server.py": SERVER})
    ((name, static),) = totals(repo).items()
    listing = {"server": {}, "instructions": SYSTEM, "tools": [TOOL]}
    repo.write(files(name) | {"sent.json": json.dumps(listing)})
    assert list(totals(repo)) == [name]
    assert totals(repo)[name] > static + 150


@pytest.mark.parametrize(("name", "counts"), [("java/", True), ("java/App.java", True), ("java", False)])
def test_a_path_names_an_app_that_is_not_read(repo, name, counts):
    repo.write({"java/App.java": "class App {}"} | files(name, REQUEST))
    assert (name in totals(repo)) == counts


def test_a_note_says_when_the_source_has_moved_on(repo):
    repo.write({"bot.py": app(SYSTEM + prose(60, 9))} | files("bot.py:reply", REQUEST))
    assert repo.report()["notes"] == ["sent.json may be out of date: it lacks text of bot.py:2; record it again"]


def test_the_first_snapshot_is_no_growth_and_a_larger_one_is(repo):
    repo.git("init", "-q")
    repo.commit({"bot.py": app(SYSTEM)})
    limited = {"promptlint.toml": 'max-growth = 100\n[snapshots]\n"bot.py:reply" = "sent.json"\n'}
    repo.write(files("bot.py:reply", REQUEST) | limited)
    assert repo.run("check", "--base", "HEAD").exit_code == 0
    repo.commit()
    repo.write(files("bot.py:reply", REQUEST | {"system": REQUEST["system"] + prose(300, 3)}) | limited)
    assert len(repo.findings("always-loaded-growth", "--base", "HEAD")) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is not valid JSON"),
        ("[]", 'has no "tools" list'),
        ('{"requests": []}', "holds no request"),
        ('{"requests": [{"system": 1, "tools": []}]}', '"system" must be a string'),
    ],
)
def test_a_broken_snapshot_is_an_error_and_never_a_zero(repo, text, cause):
    repo.write({"bot.py": app(SYSTEM)} | files("bot.py:reply") | {"sent.json": text})
    result = repo.run("check")
    assert result.exit_code == 2
    assert "sent.json, the snapshot of bot.py:reply, " in result.stderr
    assert cause in result.stderr


def test_a_byte_order_mark_and_crlf_change_nothing(repo):
    repo.write({"bot.py": app(SYSTEM)} | files("bot.py:reply", REQUEST))
    clean = totals(repo)
    repo.write({"sent.json": "\ufeff" + repo.read("sent.json").replace("\n", "\r\n")})
    assert totals(repo) == clean
