"""`extract --plan` and `--apply`"""

import json
import shlex
import tomllib

import pytest

from extracting import snapshot
from helpers import prose

TEXT = (
    "# Shop\n\nRun `make test`.\n\n"
    f"## Release process\n\n{prose(1000)}"
    f"## Code style\n\n{prose(100, 1)}### Naming\n\n{prose(300, 2)}### Billing code\n\n{prose(300, 3)}"
    f"## Troubleshooting\n\n{prose(300, 4)}"
)
RELEASE, STYLE, TROUBLE = (f"CLAUDE.md#{name}" for name in ("Release process", "Code style", "Troubleshooting"))


@pytest.fixture
def planned(repo):
    repo.commit({"CLAUDE.md": TEXT, "billing/a.py": "", "web/b.ts": "", "web/c.ts": ""})
    assert repo.run("extract", "--plan", "plan.toml").exit_code == 0
    return repo


def read(repo):
    return {move["section"]: move for move in tomllib.loads(repo.read("plan.toml"))["move"]}


def edit(repo, changes):
    """Change or add moves, as a program would that reads and writes TOML."""
    moves, checksums = read(repo), tomllib.loads(repo.read("plan.toml"))["checksums"]
    for section, keys in changes.items():
        moves.setdefault(section, {"section": section}).update(keys)
    tables = [("[[move]]", move) for move in moves.values()] + [("[checksums]", checksums)]
    rows = (
        [title, *(f"{json.dumps(key)} = {json.dumps(value)}" for key, value in keys.items())] for title, keys in tables
    )
    repo.write({"plan.toml": "".join(f"{line}\n" for lines in rows for line in lines)})


def apply(repo):
    result = repo.run("extract", "--apply", "plan.toml")
    assert result.exit_code == 0, result.stderr
    return result.stdout


def refusal(repo, *arguments):
    before = snapshot(repo)
    result = repo.run("extract", *(arguments or ("--apply", "plan.toml")))
    assert (result.exit_code, snapshot(repo)) == (2, before)
    return result.stderr


def test_a_plan_lists_every_sizeable_section_largest_first_and_changes_nothing_else(planned):
    moves = read(planned)
    assert [(section, move["to"]) for section, move in moves.items()] == [
        (RELEASE, "skill"),
        (STYLE, "keep"),
        (TROUBLE, "keep"),
    ]
    assert all(move.keys() == {"section", "to", "name", "description", "paths"} for move in moves.values())
    assert '# Part: "CLAUDE.md#Billing code"' in planned.read("plan.toml")
    assert planned.git("status", "-s") == "?? plan.toml"


def test_a_dash_prints_the_plan(planned):
    assert tomllib.loads(planned.run("extract", "--plan", "-").stdout) == tomllib.loads(planned.read("plan.toml"))
    assert planned.git("status", "-s") == "?? plan.toml"


def test_rules_and_imports_are_listed_whatever_their_advice(repo):
    rules = f"# Conventions\n\nAlways follow these.\n\n{prose(300)}"
    repo.write({"CLAUDE.md": "@docs/style.md\n", "docs/style.md": rules, ".claude/rules/code.md": rules + "More.\n"})
    repo.write({"CLAUDE.md": f"# Shop\n\n## Style\n\n{prose(900, 1)}@docs/style.md\n"})
    repo.run("extract", "--plan", "plan.toml")
    assert {"docs/style.md", ".claude/rules/code.md"} <= read(repo).keys()


def test_an_unedited_plan_does_what_plain_extract_does(planned):
    patch = planned.run("extract", "--diff").stdout
    assert "+name: release" in patch
    assert planned.run("extract", "--apply", "plan.toml", "--diff").stdout == patch


def test_the_commands_in_a_plan_work_from_where_it_was_made(repo):
    repo.write({"my app/CLAUDE.md": TEXT}).run("extract", "my app", "--plan", "it's a plan.toml")
    lines = repo.read("it's a plan.toml").splitlines()
    for line in (line for line in lines if "promptlint extract" in line):
        assert repo.run(*shlex.split(line.partition(": ")[2])[1:]).exit_code == 0
    assert prose(1000) not in repo.read("my app/CLAUDE.md")
    assert (repo.path / "my app/.claude/skills").is_dir()


def test_the_reviewers_choices_are_made(planned):
    fix = {"to": "skill", "name": "fix-a-build", "description": "Use when a build fails."}
    edit(planned, {RELEASE: {"to": "keep"}, TROUBLE: fix, "CLAUDE.md#Naming": {"to": "skill"}})
    apply(planned)
    assert "Use when a build fails." in planned.read(".claude/skills/fix-a-build/SKILL.md")
    stays = [prose(words, seed) in planned.read("CLAUDE.md") for words, seed in [(1000, 0), (300, 2), (300, 4)]]
    assert stays == [True, False, False]


def test_moves_with_one_name_share_a_skill_that_has_both_descriptions(planned):
    keys = {"to": "skill", "name": "operations"}
    edit(
        planned, {RELEASE: keys | {"description": "Use to release."}, TROUBLE: keys | {"description": "Use to debug."}}
    )
    apply(planned)
    skill = planned.read(".claude/skills/operations/SKILL.md")
    assert all(text.strip() in skill for text in (prose(1000), prose(300, 4), "Use to release. Use to debug."))
    assert len(list((planned.path / ".claude/skills").iterdir())) == 1


@pytest.mark.parametrize(
    ("glob", "evidence"),
    [
        ("billing/**", "25% of recent commits touched these paths\n"),
        ("web", "75% of recent commits touched these paths, so the scope is no real saving\n"),
    ],
)
def test_a_rule_comes_with_the_evidence_of_history(planned, glob, evidence):
    for number, path in enumerate(["billing/a.py", "web/b.ts", "web/b.ts", "web/c.ts"]):
        planned.commit({path: str(number)})
    edit(planned, {"CLAUDE.md#Billing code": {"to": "rule", "paths": [glob]}})
    printed = apply(planned)
    assert evidence in printed
    typical = planned.context("claude", "--history")["typical_tokens"]
    assert f"{typical:,}" in printed.partition("With a typical change (4 commits)")[2]


def test_an_authors_own_glob_may_match_nothing_yet(repo):
    rule = f"---\nglobs: ['api/**/*.{{py,pyi}}', 'later/**']\n---\n# API\n\n{prose(1000)}"
    repo.write({".claude/rules/api.md": rule, "api/a.py": "", "b.py": "", "c.py": ""})
    repo.run("extract", "--plan", "plan.toml")
    apply(repo)
    assert repo.context("claude")["total_tokens"] == 0


def test_twins_are_listed_once_and_move_together(repo):
    repo.write({"CLAUDE.md": TEXT, "AGENTS.md": TEXT}).run("extract", "--plan", "plan.toml")
    assert len(read(repo)) == 3
    edit(repo, {f"{name}#Troubleshooting": {"to": "skill"} for name in ("CLAUDE.md", "AGENTS.md")})
    apply(repo)
    assert prose(300, 4) not in repo.read("CLAUDE.md") + repo.read("AGENTS.md")


def test_one_move_that_is_refused_stops_them_all(planned):
    planned.write({"CLAUDE.md": TEXT + f"## Keys\n\n@.env\n\n{prose(300, 5)}", ".env": "A=1\n"})
    edit(planned, {"CLAUDE.md#Keys": {"to": "skill"}})
    assert "nothing moved" in refusal(planned)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({RELEASE: {"to": "skil"}}, "unknown destination 'skil'; did you mean 'skill'?"),
        ({STYLE: {"descripton": "x"}}, "unknown key 'descripton'; did you mean 'description'?"),
        ({RELEASE: {"paths": "web/**"}}, "paths must be a list"),
        ({RELEASE: {"to": "rule", "paths": ["web/**", "biling/**"]}}, "no file matches biling/**"),
        ({RELEASE: {"to": "rule", "paths": ["../web/**"]}}, "'../web/**'"),
        ({RELEASE: {"name": "Cut A Release"}}, "lower-case letters"),
        ({RELEASE: {"description": "x" * 2000}}, "1,024 characters"),
        ({"CLAUDE.md#Namign": {"to": "skill"}}, "did you mean 'Naming'?"),
        ({"CLAUDE.md#Naming": {}}, "needs the key 'to'"),
        ({STYLE: {"to": "skill"}, "CLAUDE.md#Naming": {"to": "skill"}}, "is part of 'CLAUDE.md#Code style'"),
        ({"CLAUDE.md#release process": {"to": "skill"}}, "is moved twice"),
        ({RELEASE: {"name": "a"}, TROUBLE: {"name": "a", "to": "rule", "paths": ["web/**"]}}, "both named 'a'"),
    ],
)
def test_a_mistake_is_named_and_nothing_moves(planned, changes, message):
    edit(planned, changes)
    error = refusal(planned)
    assert error.startswith("error: plan.toml: ")
    assert message in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not a plan"),
        ("[[move]]\nto = skill\n", "is not valid TOML: Invalid value (at line 2"),
        ("[[moves]]\n", "did you mean 'move'?"),
        ("[move]\n", "move must be a list"),
        ("[[move]]\n".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_file_that_is_no_plan_is_refused(planned, content, message):
    assert message in refusal(planned.write({"plan.toml": content}))


@pytest.mark.parametrize(
    "changed", [TEXT.replace("process\n\n", "process\n\nNew.\n\n"), TEXT.replace("Release process", "Releases")]
)
def test_a_plan_whose_text_has_changed_is_refused(planned, changed):
    assert "its text has changed" in refusal(planned.write({"CLAUDE.md": changed}))


def test_a_change_to_text_that_stays_does_not_spoil_the_review(planned):
    apply(planned.write({"CLAUDE.md": TEXT.replace("Run ", "First,\nrun ")}))
    assert prose(1000) not in planned.read("CLAUDE.md")


def test_a_plan_saved_with_a_bom_and_crlf_works_and_so_does_such_a_checkout(planned):
    planned.write(
        {name: "\ufeff" + planned.read(name).replace("\n", "\r\n").rstrip(" ") for name in ("plan.toml", "CLAUDE.md")}
    )
    assert "Moved 1 section" in apply(planned)


@pytest.mark.parametrize("heading", ['Say "hi" \\ bye', "A\x7fB\u2028[[move]]\x1b", "{totals} # ''' 发布"])
def test_headings_and_file_names_stay_text(repo, heading):
    name = '.claude/rules/a\nto = "rule" {x}.md'
    repo.write({"CLAUDE.md": f"# Shop\n\n## {heading}\n\n{prose(300)}## B\n\nx\n", name: prose(300, 1)})
    repo.run("extract", "--plan", "plan.toml")
    moves = read(repo)
    assert len(moves) == 2
    assert name in moves
    edit(repo, {section: {"to": "skill"} for section in moves if section != name})
    apply(repo)
    assert prose(300) not in repo.read("CLAUDE.md")


def test_only_an_unedited_plan_is_replaced(planned):
    assert planned.run("extract", "--plan", "plan.toml").exit_code == 0
    planned.write({"plan.toml": planned.read("plan.toml").replace('to = "keep"', 'to = "skill"'), "notes.txt": "Mine."})
    for file in ("plan.toml", "notes.txt", "CLAUDE.md", "AGENTS.md", "promptlint.toml"):
        assert f"will not write {file}" in refusal(planned, "--plan", file)


@pytest.mark.parametrize(
    "options",
    ["--plan a --apply b", "--plan a --diff", "--apply plan.toml --min-tokens 5", "--target 5 --section CLAUDE.md"],
)
def test_options_that_contradict_each_other_are_refused(planned, options):
    assert options.split()[2] in refusal(planned, *options.split())
