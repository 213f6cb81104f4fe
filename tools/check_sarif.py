"""Validate promptlint's SARIF against the OASIS schema: python tools/check_sarif.py SCHEMA.json"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

GIT = ["git", "-c", "user.name=check", "-c", "user.email=check@example.com", "-c", "commit.gpgsign=false"]


def logs(root: Path) -> dict[str, dict]:
    """Reports on a repository with no findings, with some, and against a base."""

    def commit() -> None:
        for arguments in (["add", "-A"], ["commit", "-q", "-m", "change"]):
            subprocess.run([*GIT, *arguments], cwd=root, check=True)

    def write(name: str, steps: int) -> None:
        text = "".join(f"Step {number} of {name} uploads the build and waits.\n" for number in range(steps))
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"# Guide\n\n## Release process {{0}}\n\n{text}", "utf-8")

    def check(*options: str) -> dict:
        command = [sys.executable, "-m", "promptlint", "check", "--no-cache", "--fail-on=never", "--format=sarif"]
        return json.loads(subprocess.run([*command, *options], cwd=root, check=True, stdout=subprocess.PIPE).stdout)

    subprocess.run([*GIT, "init", "-q"], cwd=root, check=True)
    write("CLAUDE.md", 1)
    found = {"clean": check()}
    for name in ("CLAUDE.md", ".claude/rules/café [1] 100%.md", ".claude/rules/fixed.md"):
        write(name, 400)
    commit()
    found["findings"] = check()
    for name, steps in (("CLAUDE.md", 900), (".claude/rules/fixed.md", 1), (".claude/rules/new.md", 400)):
        write(name, steps)
    commit()
    return found | {"base": check("--base=HEAD^1")}


def main(schema_path: str) -> int:
    schema = json.loads(Path(schema_path).read_text("utf-8"))
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, log in logs(Path(folder)).items():
            problems = [f"{error.json_path}: {error.message}" for error in validator.iter_errors(log)]
            results = len(log["runs"][0]["results"])
            if bool(results) == (name == "clean"):
                problems.append("the sample no longer gives the findings that it was written for")
            print(f"{name}: {results} results, {'invalid' if problems else 'valid'}", *problems, sep="\n  ")
            failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
