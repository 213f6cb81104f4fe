import json
import socket
import time

import pytest

from fake_github import BOT, fake_github
from helpers import prose

MARKER = "<!-- promptlint-comment: promptlint -->"
FORK_RUN = {"head_sha": "b" * 40, "head_branch": "fix/a&b", "head_repository": {"owner": {"login": "fork"}}}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


@pytest.fixture
def github(monkeypatch, tmp_path):
    """The fake, and the environment of a workflow run on its pull request 7."""
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": 7}}))
    with fake_github() as server:
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", "acme/shop")
        monkeypatch.setenv("GITHUB_TOKEN", "workflow")
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
        yield server


@pytest.fixture
def comment(github, folder):
    def run(report="The report.\n", *options, **env):
        return folder.write({"report.md": report}).run("comment", "report.md", *options, env=env)

    return run


@pytest.fixture
def fork(github, monkeypatch, tmp_path):
    """The same pull request, from a fork and as a `workflow_run` job sees it."""
    (tmp_path / "event.json").write_text(json.dumps({"workflow_run": FORK_RUN | {"pull_requests": []}}))
    monkeypatch.setenv("GITHUB_EVENT_NAME", "workflow_run")
    github.pulls += [
        {"number": 5, "head": {"label": "other:fix/a&b", "sha": "b" * 40}},
        {"number": 7, "head": {"label": "fork:fix/a&b", "sha": "b" * 40}},
    ]


def markdown(repo):
    return repo.run("check", "--base", "HEAD", "--format", "markdown").stdout


@pytest.mark.parametrize("token", ["workflow", "personal"])
def test_one_comment_is_created_then_updated_then_left_alone(github, comment, token):
    outputs = [comment(text, GITHUB_TOKEN=token).stdout for text in ("one\n", "twö\n", "twö\n")]
    assert [found["body"] for found in github.comments] == [f"{MARKER}\ntwö\n"]
    assert github.writes == ["POST", "PATCH"]
    assert [output.split()[0] for output in outputs] == ["Created", "Updated", "The"]


def test_the_comment_is_found_on_a_later_page_by_marker_and_author(github, comment):
    github.add_comment("visitor", f"{MARKER}\ncopied")
    github.add_comment(None, f"{MARKER}\nfrom a deleted account")
    github.add_comment(BOT, f"Another tool quotes\n{MARKER}")
    for _ in range(247):
        github.add_comment("visitor", "+1")
    before = [found["body"] for found in github.comments]
    github.add_comment(BOT, f"{MARKER}\nold")
    assert comment("new").exit_code == 0
    assert [found["body"] for found in github.comments] == [*before, f"{MARKER}\nnew"]


def test_each_name_has_its_own_comment(github, comment):
    for name in ("api", "api --> docs", "api"):
        comment(f"About {name[:3]}", "--name", name)
    assert [found["body"].count("-->") for found in github.comments] == [1, 1]


def test_an_app_is_told_its_login(github, comment):
    assert "--author 'budget-app[bot]'" in comment("one", GITHUB_TOKEN="app").stdout
    comment("two", "--author", "budget-app[bot]", GITHUB_TOKEN="app")
    assert github.writes == ["POST", "PATCH"]


def test_no_change_gets_no_comment_but_corrects_an_old_one(github, comment, repo):
    repo.commit({"CLAUDE.md": prose(100)})
    unchanged = markdown(repo)
    assert comment(unchanged).stdout == "No comment: nothing changed.\n"
    assert comment("\ufeff" + unchanged.replace("\n", "\r\n")).stdout == "No comment: nothing changed.\n"
    comment(markdown(repo.write({"CLAUDE.md": prose(300)})))
    comment(unchanged)
    assert github.writes == ["POST", "PATCH"]
    assert github.comments[0]["body"].endswith(unchanged)


def test_a_read_only_token_is_explained_and_is_no_failure(github, comment):
    result = comment(GITHUB_TOKEN="read-only")
    assert (result.exit_code, github.comments) == (0, [])
    assert "read-only" in result.stdout
    assert "pull-requests: write" in result.stdout


@pytest.mark.parametrize(
    ("canned", "cause"),
    [
        ((403, {"message": "API limit exceeded"}, {"x-ratelimit-remaining": "0"}), "403: API limit"),
        ((403, {"message": "Slow down"}, {"retry-after": "60"}), "403: Slow down"),
        ((403, {"message": "You have exceeded a secondary rate limit"}, {}), "secondary rate limit"),
        ((502, b"<html>", {}), "502: Bad Gateway"),
        ((200, b"<html>", {}), "did not answer with JSON"),
    ],
)
def test_other_refusals_are_errors(github, comment, canned, cause):
    github.canned = canned
    result = comment()
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("report", "env", "cause"),
    [
        ("x", {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN is not set"),
        ("x", {"GITHUB_TOKEN": "expired"}, "401: Bad credentials"),
        ("x", {"GITHUB_TOKEN": "expired\nexpired"}, "line break"),
        ("x", {"GITHUB_REPOSITORY": "acme/other"}, "404: Not Found"),
        ("x", {"GITHUB_EVENT_PATH": ""}, "--pr"),
        ("x", {"GITHUB_EVENT_PATH": "report.md"}, "cannot read GITHUB_EVENT_PATH"),
        ("x", {"GITHUB_API_URL": "no-scheme"}, "must start with https://"),
        ("\n", {}, "empty"),
        ("x".encode("utf-16"), {}, "not UTF-8"),
        pytest.param("x" * 65_536, {}, "65,536 characters", id="long"),
    ],
)
def test_bad_input_names_its_cause(github, comment, report, env, cause):
    result = comment(report, **env)
    assert (result.exit_code, github.comments) == (2, [])
    assert cause in result.stderr
    assert "expired" not in result.stderr


def test_a_server_that_is_down(comment):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = comment(GITHUB_API_URL=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach" in result.stderr


def test_standard_input_and_a_number(github, folder):
    folder.run("comment", "-", "--pr", "7", input="piped", env={"GITHUB_EVENT_PATH": ""})
    assert github.comments[0]["body"] == f"{MARKER}\npiped"


def test_the_token_follows_neither_link_nor_redirect(github, comment):
    for _ in range(150):
        github.add_comment("visitor", "+1")
    with fake_github() as elsewhere:
        github.link_url = elsewhere.url
        assert comment().exit_code == 0
        for status in (301, 302, 307):
            github.canned = (status, {"message": "Moved"}, {"Location": f"{elsewhere.url}/user"})
            assert "redirects are not followed" in comment().stderr
    assert elsewhere.requests == []


@pytest.mark.usefixtures("fork")
def test_a_fork_is_found_by_its_head_commit(github, comment):
    assert comment().stdout.startswith("Created")
    github.pulls[1]["head"]["sha"] = "c" * 40
    result = comment("A report on an older commit")
    assert (result.exit_code, github.writes) == (0, ["POST"])


@pytest.mark.usefixtures("fork")
def test_a_real_report_from_a_fork_is_posted_whatever_its_headings(github, comment, repo):
    repo.commit({"CLAUDE.md": "# Guide\n"})
    heading = r"Release \[a\](https://example.com) \<img src=x> \`@team\` #12 | www.example.com"
    repo.write({"CLAUDE.md": f"## {heading}\n\n{prose(9000)}", ".claude/rules/@team #1.md": prose(900, 1)})
    assert comment(markdown(repo)).stdout.startswith("Created")
    assert "example.com" in github.comments[0]["body"]


@pytest.mark.usefixtures("fork")
@pytest.mark.parametrize(
    "text",
    [
        "[sign in](x)",
        "![](x)",
        "[a]\n\n[a]: x",
        "see https://example.com",
        "www&#46;example.com",
        "<details>&#64;team</details>",
        "closes #12",
        "<a href=x>",
        "<details\nopen>",
        "```\n/approve\n```",
        "| a | b |\n|-|-|\n| `x | @team` |",
    ],
)
def test_a_forged_report_from_a_fork_is_refused(github, comment, text):
    result = comment(f"Report\n\n{text}\n")
    assert (result.exit_code, github.requests) == (2, [])
    assert "was not posted" in result.stderr


@pytest.mark.parametrize("token", ["workflow", "app"])
@pytest.mark.parametrize("carried_out", [True, False])
def test_a_failed_post_is_retried_and_leaves_one_comment(github, comment, token, carried_out):
    github.failures = [("GET", False, (503, b"", {})), ("POST", carried_out, (502, b"<html>", {}))]
    result = comment(GITHUB_TOKEN=token)
    assert (result.exit_code, result.stdout.split()[0], len(github.comments)) == (0, "Created", 1)
    assert github.writes == ["POST"] * (1 if carried_out else 2)


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [
        (429, {"retry-after": "30"}, 30),
        (403, {}, 60),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1045"}, 45),
    ],
)
def test_a_rate_limit_is_waited_out(github, comment, pauses, monkeypatch, status, headers, pause):
    monkeypatch.setattr(time, "time", lambda: 1000)
    github.add_comment(BOT, f"{MARKER}\nold")
    github.failures = [("PATCH", False, (status, {"message": "You have exceeded a rate limit"}, headers))]
    assert (comment().stdout.split()[0], pauses) == ("Updated", [pause])


@pytest.mark.parametrize(
    ("canned", "expected"),
    [((500, b"", {}), [2, 4, 8]), ((429, b"", {"retry-after": "3000"}), []), ((404, b"", {}), [])],
)
def test_retries_end(github, comment, pauses, canned, expected):
    github.canned = canned
    assert (comment().exit_code, pauses) == (2, expected)
