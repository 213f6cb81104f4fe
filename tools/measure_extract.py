"""Measure `promptlint extract` on copies of real repositories: what it saves, and that it does no harm.

    measure_extract.py REPOS [--min-tokens N] [--above 5000] [--keep DIR]

REPOS holds one folder per repository. Those where Claude Code pays more than --above tokens are copied and changed.
Exits 1 if a line was lost, a finding is new, or a second run changed anything.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def promptlint(repo: Path, *arguments: str) -> str:
    done = subprocess.run([sys.executable, "-m", "promptlint", *arguments], cwd=repo, capture_output=True, check=False)
    if done.returncode > 1:
        raise SystemExit(f"{repo.name}: {done.stderr.decode()}")
    return done.stdout.decode()


def report(repo: Path, *options: str) -> Any:
    return json.loads(promptlint(repo, "check", "--format", "json", *options))


def claudes_total(repo: Path) -> int:
    return int(report(repo, "--agent", "claude")["contexts"][0]["total_tokens"])


def contents(repo: Path) -> dict[Path, bytes]:
    files = (path for path in repo.rglob("*") if ".git" not in path.parts and not path.is_symlink())
    return {path: path.read_bytes() for path in files if path.is_file()}


def lines_of(files: list[bytes]) -> Counter[bytes]:
    """Without link destinations and heading levels, which a move adjusts, or the import that a pointer replaces."""
    lines = (line.strip() for content in files for line in content.split(b"\n"))
    kept = (line for line in lines if not re.fullmatch(rb"(?:[-*] )?@\S+|", line))
    return Counter(re.sub(rb"\]\([^)]*\)|(?<=\]:) *\S+|^#+(?= )", b"", line) for line in kept)


def findings_of(found: Any) -> list[Any]:
    """A finding that stands for several is replaced by its parts, since a move can break up the group."""
    return [part for finding in found["findings"] for part in finding["parts"] or [finding]]


def measure(original: Path, repo: Path, options: list[str]) -> tuple[int, list[str]]:
    """Claude's total afterwards, and the harm done."""
    old = contents(repo)
    promptlint(repo, "extract", *options)
    new = contents(repo)
    created = [content for path, content in new.items() if path not in old]
    harm = []
    for path in (path for path in old if old[path] != new.get(path)):  # each alone, since two may share one skill
        lost = lines_of([old[path]]) - lines_of([new.get(path, b""), *created])
        harm += [f"lost: {line.decode()}" for line in lost]
    # A new skills folder can bring another agent into the report, whose findings were there all along.
    after = report(repo)
    agents = [f"--agent={context['name']}" for context in after["contexts"] if context["kind"] == "agent"]
    known = {finding["fingerprint"] for chosen in ([], agents) for finding in findings_of(report(original, *chosen))}
    new_findings = (finding for finding in findings_of(after) if finding["fingerprint"] not in known)
    harm += [f"new: {finding['path']}:{finding['line']} {finding['message']}" for finding in new_findings]
    promptlint(repo, "extract", *options)
    if contents(repo) != new:
        harm.append("a second run changed files")
    return claudes_total(repo), harm


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", type=Path)
    parser.add_argument("--min-tokens", help="passed to extract")
    parser.add_argument("--above", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the changed copies")
    args = parser.parse_args()
    options = ["--min-tokens", args.min_tokens] if args.min_tokens else []
    cuts, harmed = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        for original in sorted(path for path in args.repos.iterdir() if path.is_dir()):
            if (before := claudes_total(original)) <= args.above:
                continue
            copy = shutil.copytree(original, (args.keep or Path(scratch)) / original.name, symlinks=True)
            after, harm = measure(original, copy, options)
            cuts.append(1 - after / before)
            harmed += bool(harm)
            print(f"{original.name:45}{before:>8,}{after:>8,}{cuts[-1]:>6.0%}", *harm, sep="\n    ", flush=True)
    print(f"{len(cuts)} repositories, median cut {statistics.median(cuts):.1%}, {harmed} with harm")
    return bool(harmed)


if __name__ == "__main__":
    sys.exit(main())
