"""Files and checks that the tests of several rules use."""

import shlex

SKILL = "---\nname: big\ndescription: Big.\n---\n"
CLAUDE_SKILL, CODEX_SKILL = ".claude/skills/a/SKILL.md", ".agents/skills/a/SKILL.md"
COPILOT_SKILL, RULE = ".github/skills/a/SKILL.md", ".claude/rules/a.md"


def skill(header="description: Does it."):
    return f"---\nname: a\n{header}\n---\nSteps.\n"


def lines(count):
    return ("x" * 63 + "\n") * count


def assert_fixed(repo, rule, path, before, after):
    """With a BOM and CRLF, which must survive."""
    assert len(repo.write({path: "\ufeff" + before.replace("\n", "\r\n")}).findings(rule)) == 1
    for _ in range(2):
        repo.run("check", "--fix")
        assert repo.read(path) == "\ufeff" + after.replace("\n", "\r\n")
    assert repo.findings(rule) == []


def paste(repo, finding, cwd=""):
    """Run the commands that a finding offers, and return the result of the last."""
    _, *commands = finding["help"].split("\n")
    results = [repo.run(*shlex.split(command)[1:], cwd=cwd) for command in commands]
    return results[-1]
