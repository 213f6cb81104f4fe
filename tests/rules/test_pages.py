"""Every rule has a page, and the page's examples do what it says.

In an example, a fence after a line "`PATH`:" is a file. A `sh` fence holds commands, run in their place among the
files; `promptlint check .` follows unless one of them is a promptlint command.
"""

import json
import re
import shlex
import subprocess

import pytest

from helpers import PROJECT
from promptlint.config import Config
from promptlint.linter.registry import all_rules

RULES = all_rules(Config(), "")
HEADINGS = ["What it does", "Why it matters", "Known problems", "Failing example", "Passing example", "Options"]
FENCE = r"(?ms)(?:^`([^`\n]+)`:\n\n)?^(`{3,})(\w*)\n(.*?)^\2$"


def part(page, heading):
    following = HEADINGS[HEADINGS.index(heading) + 1 :]
    text = page.split(f"\n## {heading}\n", 1)[1]
    return text.split(f"\n## {following[0]}\n", 1)[0] if following else text


def rules_found(example, repo):
    command = ["check", "."]
    for path, _, language, content in re.findall(FENCE, example):
        if path:
            repo.write({path: content})
        elif language == "sh":
            for line in content.splitlines():
                if line.startswith("promptlint "):
                    command = shlex.split(line)[1:]
                else:
                    subprocess.run(["bash", "-ec", line], cwd=repo.path, check=True, capture_output=True)
    result = repo.run(*command, "--format", "json")
    assert result.exit_code in (0, 1), result.stderr
    return {finding["rule"] for finding in json.loads(result.stdout)["findings"]}


def test_each_module_has_a_page_and_each_page_a_module():
    stems = {suffix: {path.stem for path in (PROJECT / "rules").glob(f"[!_]*{suffix}")} for suffix in (".py", ".md")}
    assert stems[".py"] == stems[".md"] == {name.replace("-", "_") for name in RULES}


@pytest.mark.parametrize("name", RULES)
def test_page_is_complete_and_printed(name, folder):
    page = folder.run("rule", name).stdout
    assert page.startswith(f"# {name}\n")
    assert re.findall(r"(?m)^## (.*)", re.sub(FENCE, "", page)) == HEADINGS
    for option, default in RULES[name].options.items():
        assert re.search(rf"`{option}`.*\b({default}|{default:,})\b", part(page, "Options"))


@pytest.mark.parametrize("name", RULES)
def test_failing_example_fails(name, repo):
    assert name in rules_found(part(RULES[name].page, "Failing example"), repo)


@pytest.mark.parametrize("name", RULES)
def test_passing_example_passes(name, repo):
    assert name not in rules_found(part(RULES[name].page, "Passing example"), repo)
