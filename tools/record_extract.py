"""Record real agents before and after `promptlint extract`, and compare what they send with what it predicted.

    record_extract.py REPO... --prefix DIR [--min-tokens 300] [--tokenizer estimate]

DIR is the npm prefix that holds the agents; see record.py. Each REPO is copied first. Exits 1 if a saving is more
than 5% off, or an agent does not list a new skill in a folder that it reads.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from conformance import PACKAGES, PROMPT_FIELDS, TOOLS, run, show, size_of, text_of

SMALLEST_SAVING = 200  # below this, the recordings' noise is a large share


def observe(agent: str, repo: Path, args: argparse.Namespace) -> tuple[dict[str, Any], int, str]:
    """Our context for the agent, and the size and text of its real request."""
    context = json.loads(show(agent, repo, "--format", "json", "--tokenizer", args.tokenizer))["contexts"][0]
    request = json.loads(run("recording", sys.executable, TOOLS / "record.py", agent, repo, "--prefix", args.prefix))
    return context, size_of(request, context["model"] or ""), text_of(request, *PROMPT_FIELDS)


def skills(context: dict[str, Any]) -> set[str]:
    return {piece["name"] for piece in context["pieces"] if piece["kind"] == "skill"}


def agrees(repo: Path, args: argparse.Namespace) -> bool:
    before = {agent: observe(agent, repo, args) for agent in PACKAGES}
    run("extract", sys.executable, "-m", "promptlint", "extract", "--min-tokens", args.min_tokens, cwd=repo)
    agreed = True
    for agent, (old, old_size, _) in before.items():
        new, new_size, text = observe(agent, repo, args)
        predicted, real = old["total_tokens"] - new["total_tokens"], old_size - new_size
        error = predicted / real - 1 if abs(real) >= SMALLEST_SAVING else None
        added = skills(new) - skills(old)
        listed = sum(f"- {name}:" in text or f"<name>{name}</name>" in text for name in added)
        shown = "" if error is None else f" ({error:+.1%})"
        print(f"{repo.name} {agent}: saves {real:,}, predicted {predicted:,}{shown}; lists {listed} of {len(added)}")
        agreed &= abs(error or 0) <= 0.05 and listed == len(added)
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", nargs="+", type=Path)
    parser.add_argument("--prefix", required=True, type=Path)
    parser.add_argument("--min-tokens", default="300")
    parser.add_argument("--tokenizer", default="estimate")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copies = [shutil.copytree(repo, Path(scratch) / repo.name, symlinks=True) for repo in args.repos]
        return sum(not agrees(copy, args) for copy in copies) > 0


if __name__ == "__main__":
    sys.exit(main())
