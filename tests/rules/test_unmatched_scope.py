import random

import pytest

from helpers import prose
from rule_helpers import CLAUDE_SKILL, RULE, skill

CODE = {"apps/server/domain/order.py": "", "web/App.tsx": "", "Shop.Api/Main.cs": ""}
CURSOR_RULE, COPILOT_RULE = ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"


def rule(header):
    return f"---\n{header}\n---\nValidate it.\n"


@pytest.mark.parametrize(
    ("path", "key", "written", "corrected"),
    [
        (RULE, "paths", "server/domain/**/*.py", "apps/server/domain/**/*.py"),
        (RULE, "paths", "apps/backend/domain/**", "apps/server/domain/**"),
        (RULE, "paths", "**/Api/**", "**/*.Api/**"),
        (RULE, "paths", "apps/domain/*.py", "apps/**/domain/*.py"),
        (RULE, "paths", "apps/[server]/**", "apps/*/**"),
        (RULE, "paths", "apps/servers/**/*.py", "apps/server/**/*.py"),
        (RULE, "paths", "web/**/_.tsx", "web/**/*.tsx"),
        (RULE, "paths", "./web/**", "web/**"),
        (RULE, "paths", "web/*.tsx apps/**", "web/*.tsx, apps/**"),
        (COPILOT_RULE, "applyTo", "web/", "web/**"),
        (COPILOT_RULE, "applyTo", "/web/**", "web/**"),
        (CURSOR_RULE, "globs", "web/*.tsx apps/**", "web/*.tsx, apps/**"),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern", "web/*.tsx,tests/**", "web/*.tsx"),
        (f"web/{RULE}", "paths", "web/*.tsx", "*.tsx"),
    ],
)
def test_the_patterns_that_it_suggests_work(repo, path, key, written, corrected):
    files = CODE | {"CLAUDE.md": "Be brief.", path: rule(f'{key}: "{written}"')}
    (found,) = repo.write(files).findings("unmatched-scope")
    assert (found["path"], found["line"]) == (path, 2 + key.count("\n"))
    assert found["help"].startswith(f"write {corrected}")
    assert repo.write({path: rule(f'{key}: "{corrected}"')}).findings("unmatched-scope") == []


def test_a_skill_that_no_file_unlocks_is_reported(repo):
    (found,) = repo.write(CODE | {CLAUDE_SKILL: skill("description: A.\npaths: web/lib/**")}).findings()
    assert (found["line"], "this skill" in found["message"]) == (4, True)


@pytest.mark.parametrize(
    ("patterns", "files"),
    [
        ('["lib/**", "web/**"]', {}),
        ('"WEB/**/*.{ts,tsx}"', {}),
        ('"web/*.{tsx}"', {}),
        ('"tests/**"', {}),
        ('"cdk/**"', {}),
        ('"**/service/**/*.py"', {}),
        ('["**/*.go", "Dockerfile"]', {}),
        ('"**/.tracking/changes/*.md"', {}),
        ('"dist/**"', {".gitignore": "dist/\n"}),
        ('"**/*.gen.ts"', {".gitignore": "*.gen.ts\n"}),
        ('"engine/src/**"', {".gitmodules": '[submodule "e"]\n\tpath = engine\n'}),
        ('"**/*.cpp"', {".gitmodules": '[submodule "e"]\n\tpath = engine\n'}),
    ],
)
def test_a_scope_that_matches_or_may_match_passes(repo, patterns, files):
    assert repo.write(CODE | files | {RULE: rule(f"paths: {patterns}")}).findings("unmatched-scope") == []


def test_files_outside_a_sparse_checkout_count(repo):
    repo.commit(CODE | {RULE: rule("paths: apps/server/**")})
    repo.git("sparse-checkout", "set", ".claude")
    assert not (repo.path / "apps").exists()
    assert repo.findings() == []


def test_a_few_rules_with_no_near_match_are_reported_but_not_a_collection(repo):
    repo.write(CODE | {f".claude/rules/{name}.md": rule(f'paths: "web/{name}/**"') for name in ("db", "stories")})
    assert len(repo.findings()) == 2
    repo.write({".claude/rules/jobs.md": rule('paths: "jobs/**"'), RULE: rule('paths: "./web/**"')})
    assert [finding["path"] for finding in repo.findings()] == [RULE]


def test_it_agrees_with_what_reading_every_file_loads(repo):
    choose = random.Random(0).choice
    parts = ["apps", "server", "web", "lib", "*", "**", "{web,lib}", "s*r", "[aw]*", "*.py", "App.ts?", "DOMAIN"]
    patterns = ["/".join([choose(parts[:4]), choose(parts), choose(parts)][: choose([2, 3])]) for _ in range(60)]
    patterns += [f"**/{pattern}" for pattern in patterns]
    rules = {f".claude/rules/{n}.md": f'---\npaths: "{pattern}"\n---\nMARK{n}.\n' for n, pattern in enumerate(patterns)}
    findings = repo.write(CODE | rules).findings("unmatched-scope")
    reported = {found["path"] for found in findings}
    text = repo.run("show", "--text", *(f"--touch={path}" for path in CODE)).stdout
    dead = {path: patterns[n] for n, path in enumerate(rules) if f"MARK{n}." not in text}
    assert reported <= dead.keys()
    assert 0 < len(reported) < len(rules)
    for path in [path for path, pattern in dead.items() if pattern.startswith(("apps/", "web/"))][:10]:
        repo.write(dict.fromkeys(rules, "") | {path: rules[path]})
        assert [found["path"] for found in repo.findings("unmatched-scope")] == [path]


@pytest.mark.parametrize(
    ("path", "header"),
    [(RULE, 'paths: "**/*"'), (RULE, 'paths: ["**", "web/**"]'), (COPILOT_RULE, 'applyTo: "web/**,**"')],
)
def test_a_large_rule_whose_scope_is_everything_counts_as_unscoped(repo, path, header):
    assert repo.write(CODE | {path: rule(header)}).findings() == []
    (found,) = repo.write({path: rule(header) + prose(600)}).findings()
    assert (found["rule"], "matches every file" in found["message"]) == ("unscoped-rule", True)


@pytest.mark.parametrize(("name", "findings"), [("billing", 1), ("general", 0)])
def test_a_general_rule_may_match_every_file(repo, name, findings):
    repo.write({f".claude/rules/{name}.md": '---\npaths: ["**/*"]\n---\n' + "Round once. " * 300, "a/b.py": ""})
    assert len(repo.findings("unscoped-rule")) == findings


def test_a_rename_that_leaves_many_rules_behind_is_new_against_the_base(repo):
    rules = {f".claude/rules/{name}.md": f'---\npaths: ["{name}/**"]\n---\nRound once.\n' for name in "abc"}
    repo.commit(rules | {f"{name}/main.py": "" for name in "abc"})
    repo.git("rm", "-rq", *"abc")
    repo.write({"payments/main.py": ""})
    assert [found["status"] for found in repo.findings("unmatched-scope", "--base", "HEAD")] == ["new"] * 3
    repo.commit()
    assert "new" not in [found["status"] for found in repo.findings("unmatched-scope", "--base", "HEAD")]


def test_the_rules_that_one_missing_folder_leaves_behind_are_one_finding(repo):
    rules = {f".claude/rules/{name}.md": rule(f'paths: "billing/{name}/**"') for name in "abcd"}
    (found,) = repo.write(CODE | rules).findings()
    assert {part["path"] for part in found["parts"]} == rules.keys()


def test_a_folder_of_that_name_among_the_fixtures_is_not_offered(repo):
    (found,) = repo.write(CODE | {"tests/fixtures/web/jobs/a.py": "", RULE: rule('paths: "web/jobs/*.py"')}).findings()
    assert found["help"].startswith("correct the patterns")


def test_one_pattern_of_many_that_fits_another_folder_is_no_sign_of_a_move(repo):
    (found,) = repo.write(CODE | {RULE: rule('paths: ["domain/*.py", "web/libs/*.py", "jobs/*.py"]')}).findings()
    assert found["help"].startswith("correct the patterns")


def test_a_hidden_folder_is_not_taken_for_a_misspelling(repo):
    files = {".agents/notes.md": "", "crew/agents/qa.md": "", RULE: rule('paths: "agents/**/*.md"')}
    (found,) = repo.write(files).findings("unmatched-scope")
    assert found["help"].startswith("write crew/agents/**/*.md")
