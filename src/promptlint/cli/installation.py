"""Finds where this promptlint was installed from, so that `init` can print a hook that works here."""

import json
import os
import shlex
import shutil
import sys
from importlib.metadata import PackageNotFoundError, distribution
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from promptlint.formats.recipes import HookRepository
from promptlint.tree.git import Git, GitError


def find_hook_repository() -> HookRepository | None:
    """The git URL or clone that promptlint was installed from. None for a wheel, or a clone that is gone."""
    origin = _read_origin()
    if not origin or "subdirectory" in origin:  # pre-commit looks for hooks only at a repository's top
        return None
    url = urlsplit(origin["url"])
    commit = origin.get("vcs_info", {}).get("commit_id")
    if url.scheme != "file":
        return HookRepository(origin["url"], commit) if commit else None
    clone = url2pathname(url.path)
    try:
        # Naming .git keeps git from answering for an unpacked archive inside some other repository.
        git = Git(clone, git_dir=os.path.join(clone, ".git"))
        commit = git.run("rev-parse", "--verify", f"{commit or 'HEAD'}^{{commit}}").strip()
    except GitError:
        return None
    return HookRepository(clone, commit)


def find_command() -> str:
    """A command line that starts this promptlint from any folder."""
    on_path = shutil.which("promptlint")
    if on_path and os.path.realpath(on_path) == os.path.realpath(sys.argv[0]):
        return "promptlint"
    # -P keeps the linted repository off the import path.
    return shlex.join([sys.executable, "-P", "-m", "promptlint"])


def _read_origin() -> dict[str, Any]:
    """What the installer recorded in direct_url.json (PEP 610). It is empty after an install from an index."""
    try:
        recorded = distribution("promptlint-budget").read_text("direct_url.json")
    except PackageNotFoundError:
        return {}
    origin: dict[str, Any] = json.loads(recorded or "{}")
    return origin
