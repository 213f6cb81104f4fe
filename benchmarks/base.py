"""Time `check --base HEAD^` against a plain `check`, in turn, and print ratios of wall time and CPU time.

base.py [REPOSITORY...]    generated repositories whose last commit grew an instruction file, then each repository
"""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

import generate
from peers import CHECK, run_once


def grown(repository: Path, file: str) -> Path:
    """Commit a new section and, as a real pull request would, edits to some source files."""
    sources = sorted(repository.rglob("*.ts"))[:20]
    files = {str(path.relative_to(repository)): path.read_text() + "// edited\n" for path in sources}
    section = generate.markdown(3000, seed=99).removeprefix("# Project\n\n")
    return generate.repository(repository, files | {file: (repository / file).read_text() + section})


def seconds(command: list[str], repository: Path) -> tuple[float, float]:
    """Wall and CPU time, git's included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = run_once(command, repository).seconds
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ratios(repository: Path, options: list[str], runs: int) -> list[float]:
    """Medians over pairs of runs. The first pair only warms up."""
    plain, against = [*CHECK, *options], [*CHECK, *options, "--base", "HEAD^"]
    pairs = [(seconds(against, repository), seconds(plain, repository)) for _ in range(runs + 1)][1:]
    return [statistics.median(slow[kind] / fast[kind] for slow, fast in pairs) for kind in (0, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="*", type=lambda text: Path(text).resolve())
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        generated = [
            grown(generate.long_file(scratch / "one CLAUDE.md", 7_000), "CLAUDE.md"),
            grown(generate.many_files(scratch / "many files", 10_000), "AGENTS.md"),
            grown(generate.many_skills(scratch / "200 skills", 200), "CLAUDE.md"),
        ]
        print("| repository | files | warm: wall | CPU | no cache: wall | CPU |\n|---|---|---|---|---|---|")
        for repository in (*generated, *args.repositories):
            files = subprocess.run(["git", "ls-files"], cwd=repository, capture_output=True, check=True).stdout
            found = [*ratios(repository, [], args.runs), *ratios(repository, ["--no-cache"], args.runs)]
            cells = " | ".join(f"{ratio:.2f}" for ratio in found)
            print(f"| {repository.name} | {len(files.splitlines()):,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
