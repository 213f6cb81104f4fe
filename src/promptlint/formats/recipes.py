"""The lines that set up the pre-commit hook and CI, which `init` prints."""

import json
import shlex
from collections.abc import Iterator
from typing import NamedTuple

ACTION_REPOSITORY = "OWNER/promptlint"


class HookRepository(NamedTuple):
    """Where pre-commit can install promptlint from."""

    location: str  # a path or a git URL
    commit: str


def recipe_lines(start: str, repository: HookRepository | None, command: str) -> Iterator[str]:
    """`start` is the folder to check. Without a `repository`, the hook runs the installed `command`.

    The hook compares with HEAD, which `max-growth` needs.
    """
    folder = [start] if start else []
    yield from ("", "Run `pre-commit install`, with this in .pre-commit-config.yaml:", "", "  repos:")
    yield from _repository_hook_lines(repository) if repository else _command_hook_lines(command)
    yield f"          args: {_to_yaml(['--base', 'HEAD', *folder])}"
    yield from _action_lines(start)
    check = shlex.join(["promptlint", "check", "--base", "origin/main", *folder])
    yield from ("", "In any other CI, with the full history:", "", f"  {check}")


def _repository_hook_lines(repository: HookRepository) -> list[str]:
    advice = "" if "://" in repository.location else "  # for a team, use a git URL of this clone"
    return [
        f"    - repo: {_to_yaml(repository.location)}{advice}",
        f"      rev: {_to_yaml(repository.commit)}",
        "      hooks:",
        "        - id: promptlint",
    ]


def _command_hook_lines(command: str) -> list[str]:
    """The hook of .pre-commit-hooks.yaml, for a promptlint that is installed already."""
    entry = f"{command} check --skip-ignored"
    return [
        "    - repo: local",
        "      hooks:",
        "        - id: promptlint",
        "          name: promptlint",
        "          language: system",
        f"          entry: {_to_yaml(entry)}",
        "          pass_filenames: false",
        "          always_run: true",
        "          verbose: true",
        "          stages: [pre-commit, pre-merge-commit, pre-push, manual]",
    ]


def _action_lines(start: str) -> Iterator[str]:
    yield from (
        "",
        f"Below, {ACTION_REPOSITORY} is where you host promptlint on GitHub, and COMMIT a commit of it.",
        "In a GitHub Actions job that runs on pull_request:",
        "",
        "  steps:",
        "    - uses: actions/checkout@v7",
        "      with:",
        "        fetch-depth: 2",
        f"    - uses: {ACTION_REPOSITORY}@COMMIT",
    )
    if start:
        yield from ("      with:", f"        path: {_to_yaml(start)}")


def _to_yaml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
