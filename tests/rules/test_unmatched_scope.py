import random

import pytest

from helpers import prose
from rule_helpers import CLAUDE_SKILL, RULE, skill

CODE = {"apps/server/domain/order.py": "", "web/App.tsx": ""}
CURSOR_RULE, COPILOT_RULE = ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"


def rule(header):
    return f"---\n{header}\n---\nValidate it.\n"


@pytest.mark.parametrize(
    ("path", "key", "written", "corrected"),
    [
        (RULE, "paths", "server/domain/**/*.py", "**/server/domain/**/*.py"),
        (RULE, "paths", "apps/domain/*.py", "apps/**/domain/*.py"),
        (RULE, "paths", "apps/[server]/**", "apps/*/**"),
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
    (found,) = repo.write(CODE | {CLAUDE_SKILL: skill("description: A.\npaths: lib/**")}).findings()
    assert (found["line"], "this skill" in found["message"]) == (4, True)


@pytest.mark.parametrize(
    ("patterns", "files"),
    [
        ('["lib/**", "web/**"]', {}),
        ('"WEB/**/*.{ts,tsx}"', {}),
        ('"web/*.{tsx}"', {}),
        ('"tests/**"', {}),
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


def test_one_rule_for_an_absent_language_is_reported_but_not_a_collection(repo):
    assert len(repo.write(CODE | {RULE: rule('paths: "**/*.tsxx"')}).findings()) == 1
    others = {f".claude/rules/{name}.md": rule(f'paths: "**/*.{name}"') for name in ("go", "rs")}
    assert repo.write(others).findings() == []


def test_rules_from_another_project_are_one_finding(repo):
    copied = {f".claude/rules/{name}.md": rule(f'paths: "{name}/**"') for name in ("db", "stories", "jobs")}
    found = repo.write(CODE | copied | {RULE: rule('paths: "./web/**"')}).findings()
    (alone,) = [finding for finding in found if not finding["parts"]]
    (joint,) = [finding for finding in found if finding["parts"]]
    assert alone["path"] == RULE
    assert {part["path"] for part in joint["parts"]} == copied.keys()


def test_it_agrees_with_what_reading_every_file_loads(repo):
    choose = random.Random(0).choice
    parts = ["apps", "server", "web", "lib", "*", "**", "{web,lib}", "s*r", "[aw]*", "*.py", "App.ts?", "DOMAIN"]
    patterns = ["/".join([choose(parts[:4]), choose(parts), choose(parts)][: choose([2, 3])]) for _ in range(60)]
    patterns += [f"**/{pattern}" for pattern in patterns]
    rules = {f".claude/rules/{n}.md": f'---\npaths: "{pattern}"\n---\nMARK{n}.\n' for n, pattern in enumerate(patterns)}
    findings = repo.write(CODE | rules).findings("unmatched-scope")
    reported = {part["path"] for found in findings for part in found["parts"] or [found]}
    text = repo.run("show", "--text", *(f"--touch={path}" for path in CODE)).stdout
    dead = {path: patterns[n] for n, path in enumerate(rules) if f"MARK{n}." not in text}
    assert {path for path, pattern in dead.items() if pattern[0] != "*"} <= reported <= dead.keys()
    assert 0 < len(reported) < len(rules)


@pytest.mark.parametrize(
    ("path", "header"),
    [(RULE, 'paths: "**/*"'), (RULE, 'paths: ["**", "web/**"]'), (COPILOT_RULE, 'applyTo: "web/**,**"')],
)
def test_a_large_rule_whose_scope_is_everything_counts_as_unscoped(repo, path, header):
    assert repo.write(CODE | {path: rule(header)}).findings() == []
    (found,) = repo.write({path: rule(header) + prose(300)}).findings()
    assert (found["rule"], "matches every file" in found["message"]) == ("unscoped-rule", True)
