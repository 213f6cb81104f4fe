"""Time `check --base HEAD^` against a plain `check`, in turn, and print ratios of median wall times.

base.py [REPOSITORY...]    generated repositories whose last commit grew an instruction file, then each repository
"""

import argparse
import os
import tempfile
from pathlib import Path

import generate
from peers import CHECK, measure, tracked


def grown(repository: Path, file: str) -> Path:
    """Commit a new section and, as a real pull request would, edits to some source files."""
    sources = sorted(repository.rglob("*.ts"))[:20]
    files = {str(path.relative_to(repository)): path.read_text() + "// edited\n" for path in sources}
    section = generate.markdown(3000, seed=99).removeprefix("# Project\n\n")
    return generate.repository(repository, files | {file: (repository / file).read_text() + section})


def ratios(repository: Path, runs: int) -> list[str]:
    against = [*CHECK, "--base", "HEAD^"]
    commands = {"base": against, "edited": CHECK}
    commands |= {"cold base": [*against, "--no-cache"], "cold": [*CHECK, "--no-cache"]}
    cost = measure(commands, repository, runs, edit_before=("base", "edited"))
    pairs = (("base", "edited"), ("cold base", "cold"))
    return [f"{cost[slow].seconds / cost[fast].seconds:.2f}" for slow, fast in pairs]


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
        print("| repository | files | after an edit | no cache |\n|---|---|---|---|")
        for repository in (*generated, *args.repositories):
            cells = " | ".join(ratios(repository, args.runs))
            print(f"| {repository.name} | {len(tracked(repository)):,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
