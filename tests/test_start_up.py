"""Imports take most of a small run, so a run loads only what it needs."""

import subprocess
import sys

from helpers import prose

SLOW_LIBRARIES = {"yaml", "pathspec", "tomli", "tree_sitter", "tiktoken", "filelock", "importlib.metadata"}


def imported_by(repo, *arguments):
    run = f"from promptlint.cli import cli\ncli({list(arguments)}, standalone_mode=False)"
    code = f"import sys\n{run}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=repo.path, capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def test_a_long_file_of_small_sections_needs_no_slow_library(repo):
    repo.commit({"CLAUDE.md": "".join(f"## Part {letter}\n\n{prose(300)}\n" for letter in "ABCDEF")})
    imported = imported_by(repo, "check")
    assert "promptlint.project" in imported
    assert not imported & SLOW_LIBRARIES


def test_check_can_start_git_before_it_loads_the_agents(repo):
    imported = imported_by(repo, "check", "--help")
    assert "promptlint.opening" in imported
    assert "promptlint.agents" not in imported
