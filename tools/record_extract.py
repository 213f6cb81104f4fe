"""Record real agents before and after `promptlint extract`, and compare what they send with what it predicted.

    record_extract.py REPO... --prefix DIR [--tokenizer estimate]

DIR is the npm prefix that holds the agents; see record.py. Each REPO is copied first. Exits 1 if a saving is more
than 5% off, an agent does not list a new skill in a folder that it reads, or a new scoped rule does not arrive after
a matching read. The agents start a repository's hooks and MCP servers, so take those out of one that you do not trust.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import promptlint
from conformance import PACKAGES, PROMPT_FIELDS, TOOLS, run, show, size_of, text_of
from read_calls import READ_CALLS

SMALLEST_SAVING = 200  # below this, the recordings' noise is a large share


def observe(agent: str, repo: Path, args: argparse.Namespace) -> tuple[dict[str, Any], int, str]:
    """Our context for the agent, and the size and text of its real request."""
    report = show(("--agent", agent), repo, "--format", "json", "--tokenizer", args.tokenizer)
    context = json.loads(report)["contexts"][0]
    request = json.loads(run("recording", sys.executable, TOOLS / "record.py", agent, repo, "--prefix", args.prefix))
    return context, size_of(request, context["model"] or ""), text_of(request, *PROMPT_FIELDS, "tools")


def skills(context: dict[str, Any]) -> set[str]:
    return {piece["name"] for piece in context["pieces"] if piece["kind"] == "skill"}


def is_listed(skill: str, text: str) -> bool:
    """In a list, in tags, or among the names in the description of Cline's tool."""
    name = re.escape(skill)
    return re.search(rf"- {name}:|<name>{name}</name>|Available skills:.*[ ]{name}[,.]", text) is not None


def agrees(repo: Path, args: argparse.Namespace) -> bool:
    before = {agent: observe(agent, repo, args) for agent in PACKAGES}
    run("extract", sys.executable, "-m", "promptlint", "extract", cwd=repo)
    agreed = True
    for agent, (old, old_size, _) in before.items():
        new, new_size, text = observe(agent, repo, args)
        predicted, real = old["total_tokens"] - new["total_tokens"], old_size - new_size
        error = predicted / real - 1 if abs(real) >= SMALLEST_SAVING else None
        added = skills(new) - skills(old)
        listed = sum(is_listed(name, text) for name in added)
        shown = "" if error is None else f" ({error:+.1%})"
        print(f"{repo.name} {agent}: saves {real:,}, predicted {predicted:,}{shown}; lists {listed} of {len(added)}")
        agreed &= abs(error or 0) <= 0.05 and listed == len(added)
        if agent in READ_CALLS:
            scoped = {piece["path"] for piece in old["pieces"] if piece["load"] == "conditional"}
            agreed &= loads_by_path(agent, repo, scoped, args)
    return agreed


def loads_by_path(agent: str, repo: Path, scoped_before: set[str], args: argparse.Namespace) -> bool:
    """Whether the first newly scoped file is missing from the first request, and arrives after a matching read."""
    (context,) = promptlint.check(repo, agents=[agent], cache=False).contexts
    files = [path for path in run("listing", "git", "ls-files", cwd=repo).splitlines() if (repo / path).is_file()]
    scoped = [piece for piece in context.pieces if piece.loads_after and piece.path not in scoped_before]
    for piece in scoped:
        if read := next((path for path in files if piece.loads_after([path]) and path != piece.path), None):
            options = "--prefix", args.prefix, "--read", read
            requests = run("recording", sys.executable, TOOLS / "record.py", agent, repo, *options).splitlines()
            line = max(piece.body.splitlines(), key=len).strip()
            seen = [line in text_of(request, *request) for request in map(json.loads, requests)]
            print(f"{repo.name} {agent}: {piece.path} before and after reading {read}: {seen}")
            return seen == [False, True]
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", nargs="+", type=Path)
    parser.add_argument("--prefix", required=True, type=Path)
    parser.add_argument("--tokenizer", default="estimate")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copies = [shutil.copytree(repo, Path(scratch) / repo.name, symlinks=True) for repo in args.repos]
        return sum(not agrees(copy, args) for copy in copies) > 0


if __name__ == "__main__":
    sys.exit(main())
