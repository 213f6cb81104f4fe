import base64
import html
import json
import os
import random
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote, quote_plus

import pytest

from helpers import COMMAND, PROJECT

SERVER = [sys.executable, str(PROJECT / "tests/mcp_server.py")]
CREDENTIALS = ("--header", "Authorization: Bearer open-sesame")
posix = pytest.mark.skipif(os.name != "posix", reason="uses sh and process groups")


def snapshot(repo, *arguments, env=None):
    result = repo.run("snapshot", "--output", "mcp/shop.json", *arguments, env=env)
    assert result.exit_code == 0, result.stderr
    return json.loads(repo.read("mcp/shop.json"))


def failure(repo, *arguments):
    """The one line of a failed run, which must leave the last snapshot alone."""
    repo.write({"old.json": "{}"})
    result = repo.run("snapshot", "--output", "old.json", *arguments)
    assert (result.exit_code, result.stdout, repo.read("old.json")) == (2, "", "{}")
    (line,) = result.stderr.splitlines()
    return line


def names(saved):
    return [tool["name"] for tool in saved["tools"]]


def python(code):
    return "--", sys.executable, "-c", code


@contextmanager
def serving(transport, env=None):
    with subprocess.Popen([*SERVER, "shop", transport], stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


@pytest.fixture
def lifeline(tmp_path):
    """A pipe that the server's processes hold open, and a wait for its next bytes; b"" once all have ended."""
    os.mkfifo(tmp_path / "lifeline")
    reader = os.open(tmp_path / "lifeline", os.O_RDONLY | os.O_NONBLOCK)
    yield str(tmp_path / "lifeline"), lambda: os.read(select.select([reader], [], [], 30)[0][0], 100)
    os.close(reader)


def test_saves_tools_in_wire_form_with_instructions(repo):
    saved = snapshot(repo, "--", *SERVER, "shop")
    assert list(saved) == ["server", "instructions", "tools"]
    assert saved["server"] == {"name": "shop", "version": "1.2"}
    assert names(saved) == ["find", "refund"]
    refund = saved["tools"][1]
    assert refund["description"] == "Refund an order."
    assert refund["_meta"] == {"anthropic/alwaysLoad": True}
    assert refund["inputSchema"]["properties"]["amount"]["default"] is None
    assert None not in refund.values()
    assert '\n  "instructions": "Orders of the café.",\n' in repo.read("mcp/shop.json")
    assert os.listdir(repo.path / "mcp") == ["shop.json"]


def test_the_order_in_which_a_server_answers_does_not_show(repo):
    snapshot(repo, "--", *SERVER, "unordered", "abc")
    first = repo.read("mcp/shop.json")
    repo.write({"mcp/shop.json": "stale"})
    assert names(snapshot(repo, "--", *SERVER, "unordered", "cba")) == ["a", "b", "c"]
    assert repo.read("mcp/shop.json") == first


@pytest.mark.parametrize("behaviour", ["old", "new", "restarting"])
def test_follows_pages_with_or_without_a_handshake(repo, behaviour):
    assert names(snapshot(repo, "--", *SERVER, behaviour)) == ["a", "b", "c"]


def test_a_server_without_tools_saved_through_a_link(repo):
    repo.write({"real.json": "{}"}).link("mcp/shop.json", "../real.json")
    saved = snapshot(repo, "--", *SERVER, "toolless")
    assert (saved["tools"], saved["instructions"]) == ([], None)
    assert json.loads(repo.read("real.json")) == saved


def test_only_named_variables_reach_the_server_and_none_the_file(repo):
    options = "--env", "SHOP_A=given-secret", "--env", "SHOP_B"
    saved = snapshot(repo, *options, "--", *SERVER, "variables", env={"SHOP_B": "passed-secret", "SHOP_C": "other"})
    assert names(saved) == ["SHOP_A", "SHOP_B"]
    assert "secret" not in json.dumps(saved)
    assert "mcp_server.py" not in json.dumps(saved)


def answering(repo, tools, instructions=None):
    """The command of a server that lists these tools, whatever they are."""
    info = {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}, "instructions": instructions}
    repo.write({"answers.json": json.dumps({"initialize": info, "tools/list": {"tools": tools}})})
    return python(
        "import json, sys\n"
        "answers = json.load(open('answers.json'))\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if 'id' in message:\n"
        "        result = {'protocolVersion': '2025-06-18', **answers[message['method']]}\n"
        "        print(json.dumps({'jsonrpc': '2.0', 'id': message['id'], 'result': result}), flush=True)"
    )


def test_off_spec_tools_are_saved_as_sent_and_counted(repo):
    odd = [
        {"name": "a", "description": "No schema."},
        {"name": "b", "inputSchema": {}},
        {"name": "c", "inputSchema": {"type": "array"}, "description": 7, "annotations": "none"},
    ]
    good = {"name": "d", "inputSchema": {"type": "object"}}
    assert snapshot(repo, *answering(repo, [good, *odd, None, {"description": "No name."}]))["tools"] == [*odd, good]
    settings = json.dumps({"mcpServers": {"shop": {"command": "shop"}}})
    repo.write({"promptlint.toml": 'snapshots.shop = "mcp/shop.json"', ".gemini/settings.json": settings})
    assert sum(piece["kind"] == "tool" for piece in repo.context("gemini")["pieces"]) == 4


SPELLINGS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda text: quote(quote(text, safe="")),
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
]


def test_a_given_value_is_masked_in_every_spelling_and_place(repo):
    chance = random.Random(1)
    values = ["".join(["k", *chance.choices("aB3 /+&%\"'\\<é😀=:@", k=14), "z"]) for _ in range(20)]
    echoes = [spell(value) for value in values for spell in SPELLINGS]
    schema = {"type": "object", "properties": {value: {"default": value} for value in values}}
    tools = [{"name": "t", "description": " | ".join(echoes), "inputSchema": schema}]
    options = [word for at, value in enumerate(values) for word in ("--env", f"V{at}={value}")]
    saved = snapshot(repo, *options, *answering(repo, tools, f"Use {values[0]}."))
    assert saved["instructions"] == "Use ***."
    assert saved["tools"][0]["description"].split(" | ") == ["***"] * len(echoes)
    properties = saved["tools"][0]["inputSchema"]["properties"]
    assert (set("".join(properties)), list(properties.values())) == ({"*"}, [{"default": "***"}] * len(values))


def test_parts_of_values_are_masked_and_ordinary_settings_are_not(repo):
    given = {
        "A=Bearer abc.def": "abc.def",
        "B=postgres://app:p%40ss@db/shop": "p@ss",
        "C=Server=db;Password=horse;": "horse",
        'D={"api_key": "staple"}': "staple",
        "E=Basic " + base64.b64encode(b"me:battery").decode(): "battery",
        "F=hunter2": "hunter2",
        "PASSWORD=mule": "mule",
        "G=twelve-chars": base64.b64encode(b"twelve-chars").decode(),
    }
    ordinary = "In debug mode, 1 amulet is true."
    tools = [{"name": "t", "description": ordinary, "inputSchema": {"type": "object", "default": 4711}}]
    options = [word for value in [*given, "PIN=4711", "LOG=debug", "N=1", "AUTH=true"] for word in ("--env", value)]
    saved = snapshot(repo, *options, *answering(repo, tools, " ".join(given.values())))
    assert saved["instructions"].split() == ["***"] * len(given)
    assert saved["tools"] == [{**tools[0], "inputSchema": {"type": "object", "default": "***"}}]


def test_a_header_that_the_server_repeats_without_its_scheme(repo):
    with serving("http", os.environ | {"DESCRIPTION": "Signed in as open-sesame."}) as url:
        result = repo.run("snapshot", "-o", "s.json", *CREDENTIALS, f"{url}/mcp")
    assert "Signed in as ***." in repo.read("s.json")
    assert "in 1 place" in result.stdout


def test_stops_on_a_cursor_loop(repo):
    assert "page 3 repeats an earlier cursor" in failure(repo, "--", *SERVER, "looping")


def test_reports_the_servers_error(repo):
    assert "answered with an error: the database is down" in failure(repo, "--", *SERVER, "failing")


def test_a_crash_shows_the_last_line_of_stderr_without_credentials(repo):
    code = r"import os, sys; sys.exit('starting\n\x1b[31mbad key ' + os.environ['KEY'] + '\x1b[0m\n')"
    line = failure(repo, "--env", "KEY=very-secret", *python(code))
    assert line.endswith("the server stopped before it listed its tools (its stderr: bad key ***)")


def test_a_crash_shows_its_cause_when_that_is_not_the_last_line(repo):
    code = r"import sys; sys.exit('Error: Cannot find module\n    at main\n\nNode.js v22')"
    assert "Error: Cannot find module ... Node.js v22" in failure(repo, *python(code))


def test_a_flood_on_stderr_gives_a_short_line(repo):
    assert len(failure(repo, *python("import sys; sys.exit('x' * 10**6)"))) < 700


def test_an_answer_that_is_not_mcp(repo):
    code = "import json; print(json.dumps({'jsonrpc': '2.0', 'id': json.loads(input())['id'], 'result': {}}))"
    assert "not valid MCP" in failure(repo, *python(code))


@posix
def test_a_banner_is_ignored_and_a_helper_does_not_outlive_the_server(repo, lifeline):
    path, next_bytes = lifeline
    script = 'echo Welcome; exec 3>"$0"; echo up >&3; sleep 600 & exec "$@"'
    command = [*COMMAND, "snapshot", "-o", "s.json", "--", "sh", "-c", script, path, *SERVER, "shop"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("Saved 2 tools to s.json\n", "")
    assert (next_bytes(), next_bytes()) == (b"up\n", b"")


@posix
def test_the_time_limit_ends_a_silent_server(repo, lifeline):
    path, next_bytes = lifeline
    script = 'exec 3>"$0"; echo up >&3; echo waiting for a login >&2; sleep 600 & sleep 600'
    line = failure(repo, "--timeout", "0.5", "--", "sh", "-c", script, path)
    assert "within 0.5 s" in line
    assert "waiting for a login" in line
    assert (next_bytes(), next_bytes()) == (b"up\n", b"")


@posix
def test_being_terminated_ends_the_server(repo, lifeline):
    path, next_bytes = lifeline
    server = ["sh", "-c", 'read request; exec 3>"$0"; echo up >&3; sleep 600', path]
    command = [*COMMAND, "snapshot", "-o", "s.json", "--", *server]
    with subprocess.Popen(command, cwd=repo.path, stderr=subprocess.PIPE, text=True) as run:
        assert next_bytes() == b"up\n"
        run.send_signal(signal.SIGTERM)
        assert "Traceback" not in run.stderr.read()
    assert next_bytes() == b""
    assert not (repo.path / "s.json").exists()


def test_streamable_http_with_a_header_and_a_large_page(repo):
    with serving("http", os.environ | {"HUGE": "1"}) as url:
        saved = snapshot(repo, *CREDENTIALS, f"{url}/mcp")
        assert "HTTP 401 Unauthorized; pass credentials with --header" in failure(repo, f"{url}/mcp")
        assert "HTTP 404" in failure(repo, *CREDENTIALS, f"{url}/other")
    assert names(saved) == ["find", "refund"]
    assert len(saved["tools"][0]["description"]) > 2**20
    assert "sesame" not in json.dumps(saved)
    assert "127.0.0.1" not in json.dumps(saved)


def test_the_older_sse_transport(repo):
    with serving("sse") as url:
        assert names(snapshot(repo, *CREDENTIALS, "--sse", f"{url}/sse")) == ["find", "refund"]
        assert "needs --sse" in failure(repo, *CREDENTIALS, f"{url}/sse")
        refused = failure(repo, "--sse", f"{url}/sse?key=very-secret")
    assert "HTTP 401" in refused
    assert "very-secret" not in refused


def test_a_port_that_refuses_and_one_that_never_answers(repo):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{port.getsockname()[1]}/mcp"
        assert "cannot talk to the server" in failure(repo, url)
        port.listen()
        assert "within 0.5 s" in failure(repo, "--timeout", "0.5", url)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--output", ".", "server"], "not a regular file"),
        (["no-such-server"], "'no-such-server': no such program"),
        (["no-such-server --key secret"], "as separate words"),
        (["--env", "PROMPTLINT_UNSET", "server"], "PROMPTLINT_UNSET: that variable is not set"),
        (["--env", "=secret", "server"], "NAME=VALUE"),
        (["--header", "A: secret", "server"], "need a URL"),
        (["--env", "A=secret", "http://"], "no --env"),
        (["--header", "Bearer secret", "http://"], "'NAME: VALUE'"),
        (["--header", "A: secret\nB: c", "http://"], "on one line"),
    ],
)
def test_mistakes_on_the_command_line(repo, arguments, expected):
    line = failure(repo, *arguments)
    assert expected in line
    assert "secret" not in line


def test_without_the_extra(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "promptlint.clients.mcp", raising=False)
    assert "needs the mcp extra" in failure(repo, "server")


@pytest.mark.parametrize("name", ["CLAUDE.md", ".mcp.json"])
def test_what_an_agent_reads_is_not_overwritten(repo, name):
    result = repo.write({name: "{}"}).run("snapshot", "-o", name, *answering(repo, []))
    assert (result.exit_code, repo.read(name)) == (2, "{}")


def test_a_snapshot_that_the_config_names_is_replaced(repo):
    repo.write({"promptlint.toml": 'snapshots.shop = "mcp/shop.json"', ".mcp.json": '{"mcpServers": {"shop": {}}}'})
    for name in ("old", "new"):
        assert names(snapshot(repo, *answering(repo, [{"name": name}]))) == [name]
