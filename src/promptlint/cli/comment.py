"""`promptlint comment`: keep one report on a pull request up to date."""

import json
import os
from typing import Any, BinaryIO
from urllib.parse import quote

import click

from promptlint.errors import PromptlintError
from promptlint.formats.live_markup import live_markup
from promptlint.formats.markdown import UNCHANGED
from promptlint.formats.plain import plain
from promptlint.github import DEFAULT_API, MAX_COMMENT_CHARACTERS, Forbidden, GitHub


@click.command()
@click.argument("report", type=click.File("rb"))
@click.option("--pr", "number", type=click.IntRange(1), help="The pull request.  [default: the workflow event's]")
@click.option("--name", default="promptlint", show_default=True, help="Tells apart several comments of promptlint's.")
@click.option("--author", help="The login that the token writes as. Only a GitHub App's token needs it.")
def command(report: BinaryIO, number: int | None, name: str, author: str | None) -> None:
    """Create or update the one report comment on a pull request.

    REPORT is the output of `check --format markdown`, or - to read it from standard input. The environment gives
    GITHUB_TOKEN, GITHUB_REPOSITORY and, unless the repository is on github.com, GITHUB_API_URL.
    """
    marker = f"<!-- promptlint-comment: {quote(name)} -->"
    body = f"{marker}\n{_read(report, MAX_COMMENT_CHARACTERS - len(marker) - 1)}"
    github = GitHub(os.environ.get("GITHUB_API_URL") or DEFAULT_API, _need("GITHUB_REPOSITORY"), _need("GITHUB_TOKEN"))
    try:
        number = number or _pull_request(github)
        if number is None:
            outcome = "No comment: no open pull request ends at this commit any longer."
        else:
            outcome = _post(github, number, marker, body, author or github.login())
    except Forbidden as refusal:
        outcome = (
            f"No comment: the token may not write here. {refusal}. It needs `pull-requests: write`, "
            "and is read-only on a pull request from a fork."
        )
    click.echo(plain(outcome))


def _post(github: GitHub, number: int, marker: str, body: str, author: str) -> str:
    def is_ours(comment: dict[str, Any]) -> bool:
        login = (comment["user"] or {}).get("login", "")  # null for a deleted account
        return bool(login.lower() == author.lower() and comment.get("body", "").startswith(marker))

    ours = next(filter(is_ours, github.comments(number)), None)
    if ours and ours["body"].strip() == body.strip():
        return f"The comment is up to date: {ours['html_url']}"
    if ours:
        return f"Updated {github.update_comment(ours['id'], body)['html_url']}"
    if UNCHANGED in body.split("\n"):
        return "No comment: nothing changed."
    created = github.create_comment(number, body)
    hint = "" if is_ours(created) else f". To update it next time, pass --author '{created['user']['login']}'"
    return f"Created {created['html_url']}{hint}"


def _read(report: BinaryIO, room: int) -> str:
    try:
        text = report.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise PromptlintError("the report is not UTF-8; write it with `check --output markdown=FILE`") from error
    if not text.strip():
        raise PromptlintError("the report is empty; write it with `check --output markdown=FILE`")
    if len(text) > room:
        raise PromptlintError(f"the report has {len(text):,} characters, and a comment has room for {room:,}")
    # There the token can write, and the report comes from a run that a stranger's fork controls.
    if os.environ.get("GITHUB_EVENT_NAME") == "workflow_run" and (markup := live_markup(text)):
        raise PromptlintError(f"the report holds {markup}, which promptlint never writes, so it was not posted")
    return text


def _need(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise PromptlintError(f"{variable} is not set")
    return value


def _pull_request(github: GitHub) -> int | None:
    """The number comes from GitHub's event or API, and never from the report."""
    event = {}
    if path := os.environ.get("GITHUB_EVENT_PATH"):
        try:
            with open(path, "rb") as file:
                event = json.load(file)
        except (OSError, ValueError) as error:
            raise PromptlintError(f"cannot read GITHUB_EVENT_PATH: {error}") from error
    if "pull_request" in event:
        return int(event["pull_request"]["number"])
    if run := event.get("workflow_run"):
        # The event lists no pull request from a fork, and nor does /commits/SHA/pulls.
        head = f"{run['head_repository']['owner']['login']}:{run['head_branch']}"
        return github.open_pull_request(head, run["head_sha"])
    raise PromptlintError("this run is not about a pull request; name one with --pr")
