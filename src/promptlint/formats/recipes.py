"""The lines that set up the pre-commit hook and CI, which `init` prints."""

import json
import shlex
from collections.abc import Iterator

REPOSITORY = "OWNER/promptlint"


def recipe_lines(start: str, *, against_head: bool) -> Iterator[str]:
    """`start` is the folder to check. With `against_head`, the hook fails only on new and worse findings."""
    folder = [start] if start else []
    hook_arguments = ["--base", "HEAD", *folder] if against_head else folder
    yield from (
        "",
        f"Below, {REPOSITORY} is where you host promptlint, and COMMIT a commit of it.",
        "",
        "In .pre-commit-config.yaml:",
        "",
        "  repos:",
        f"    - repo: https://github.com/{REPOSITORY}",
        "      rev: COMMIT",
        "      hooks:",
        "        - id: promptlint",
    )
    if hook_arguments:
        yield f"          args: {json.dumps(hook_arguments, ensure_ascii=False)}"
    yield from (
        "",
        "In a GitHub Actions job that runs on pull_request:",
        "",
        "  steps:",
        "    - uses: actions/checkout@v7",
        "      with:",
        "        fetch-depth: 2",
        f"    - uses: {REPOSITORY}@COMMIT",
    )
    if start:
        yield from ("      with:", f"        path: {json.dumps(start, ensure_ascii=False)}")
    command = shlex.join(["promptlint", "check", "--base", "origin/main", *folder])
    yield from ("", "In any other CI, with the full history:", "", f"  {command}")
