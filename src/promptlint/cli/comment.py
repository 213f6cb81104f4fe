"""`promptlint comment`: keep one report on a pull request up to date."""

import json
import os
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO
from urllib.parse import quote

import click

from promptlint.clients.github import DEFAULT_API, MAX_COMMENT_CHARACTERS, Forbidden, GitHub, with_retries
from promptlint.errors import PromptlintError
from promptlint.formats.live_markup import live_markup
from promptlint.formats.markdown import UNCHANGED
from promptlint.formats.plain import plain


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
    body = f"{marker}\n{_read_report(report, MAX_COMMENT_CHARACTERS - len(marker) - 1)}"
    github = GitHub(
        os.environ.get("GITHUB_API_URL") or DEFAULT_API,
        _require_variable("GITHUB_REPOSITORY"),
        _require_variable("GITHUB_TOKEN"),
    )
    poster = _Poster(github, marker, body, author)
    try:
        number = number or with_retries(partial(_find_pull_request, github))
        if number is None:
            outcome = "No comment: no open pull request ends at this commit any longer."
        else:
            outcome = with_retries(partial(poster.post, number))
    except Forbidden as refusal:
        outcome = (
            f"No comment: the token may not write here. {refusal}. It needs `pull-requests: write`, "
            "and is read-only on a pull request from a fork."
        )
    click.echo(plain(outcome))


@dataclass
class _Poster:
    github: GitHub
    marker: str
    body: str
    author: str | None
    tried_to_create: bool = False

    def post(self, number: int) -> str:
        """Create or update the comment, and say what was done. A retry never creates a second one."""
        self.author = self.author or self.github.login()
        for comment in self.github.comments(number):
            same_text = comment.get("body", "").strip() == self.body.strip()
            if same_text and self.tried_to_create:  # GitHub made it, and failed to say so
                return self._describe_created(comment)
            if self._is_ours(comment):
                if same_text:
                    return f"The comment is up to date: {comment['html_url']}"
                return f"Updated {self.github.update_comment(comment['id'], self.body)['html_url']}"
        if UNCHANGED in self.body.split("\n"):
            return "No comment: nothing changed."
        self.tried_to_create = True
        return self._describe_created(self.github.create_comment(number, self.body))

    def _is_ours(self, comment: dict[str, Any]) -> bool:
        has_marker: bool = comment.get("body", "").startswith(self.marker)
        return has_marker and _login(comment).lower() == (self.author or "").lower()

    def _describe_created(self, comment: dict[str, Any]) -> str:
        hint = "" if self._is_ours(comment) else f". To update it next time, pass --author '{_login(comment)}'"
        return f"Created {comment['html_url']}{hint}"


def _login(comment: dict[str, Any]) -> str:
    return str((comment["user"] or {}).get("login", ""))  # null for a deleted account


def _read_report(report: BinaryIO, max_length: int) -> str:
    try:
        text = report.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise PromptlintError("the report is not UTF-8; write it with `check --output markdown=FILE`") from error
    if not text.strip():
        raise PromptlintError("the report is empty; write it with `check --output markdown=FILE`")
    if len(text) > max_length:
        raise PromptlintError(f"the report has {len(text):,} characters, and a comment has room for {max_length:,}")
    # In a workflow_run the token can write, and the report comes from a run that a stranger's fork controls.
    if os.environ.get("GITHUB_EVENT_NAME") == "workflow_run":
        markup = live_markup(text)
        if markup:
            raise PromptlintError(f"the report holds {markup}, which promptlint never writes, so it was not posted")
    return text


def _require_variable(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        raise PromptlintError(f"{variable} is not set")
    return value


def _find_pull_request(github: GitHub) -> int | None:
    """Find the pull request's number in GitHub's event or API. It never comes from the report."""
    event = {}
    path = os.environ.get("GITHUB_EVENT_PATH")
    if path:
        try:
            with open(path, "rb") as file:
                event = json.load(file)
        except (OSError, ValueError) as error:
            raise PromptlintError(f"cannot read GITHUB_EVENT_PATH: {error}") from error
    if "pull_request" in event:
        return int(event["pull_request"]["number"])
    run = event.get("workflow_run")
    if run:
        # The event lists no pull request from a fork, and nor does /commits/SHA/pulls.
        head = f"{run['head_repository']['owner']['login']}:{run['head_branch']}"
        return github.open_pull_request(head, run["head_sha"])
    raise PromptlintError("this run is not about a pull request; name one with --pr")
