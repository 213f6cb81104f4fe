"""What the tests of `extract` share."""

import os

from helpers import prose

BODY = prose(900)
SKILL = "skills/release-process/SKILL.md"


def instructions(body=BODY, heading="Release process"):
    return f"# Shop\n\nRun `make test`.\n\n## {heading}\n\n{body}## Style\n\nUse tabs.\n"


def snapshot(repo):
    """Every file's bytes, every link's target, and every folder."""
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.relative_to(repo.path).parts)
    return {
        path.relative_to(repo.path).as_posix(): os.readlink(path)
        if path.is_symlink()
        else path.is_file() and path.read_bytes()
        for path in paths
    }


def extract(repo, *arguments, cwd=""):
    """Run it, and check that a second run changes nothing."""
    result = repo.run("extract", *arguments, cwd=cwd)
    assert result.exit_code == 0, result.stderr
    done = snapshot(repo)
    assert repo.run("extract", *arguments, cwd=cwd).exit_code == 0
    assert snapshot(repo) == done
    return result.stdout


def totals(repo):
    return {context["name"]: context["total_tokens"] for context in repo.report(command="show")["contexts"]}
