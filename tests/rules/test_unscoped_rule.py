import pytest

from helpers import prose
from rule_helpers import RULE, assert_fixed


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (RULE, "globs: src/**, *.{a,b}", 'paths:\n  - "src/**"\n  - "*.{a,b}"\nglobs: src/**, *.{a,b}'),
        (RULE, 'a: b\napplyTo: "./src/**"', 'a: b\npaths:\n  - "src/**"\napplyTo: "./src/**"'),
        (RULE, "globs:\n  - **/*.ts", 'paths:\n  - "**/*.ts"\nglobs:\n  - "**/*.ts"'),
        (RULE, "paths:\n  - **/*.ts\n  - src/**", 'paths:\n  - "**/*.ts"\n  - src/**'),
        (RULE, 'paths: "a/", "b/"', 'paths: ["a/", "b/"]'),
        (".github/instructions/a.instructions.md", "globs: [a/**, b/]", 'applyTo: "a/**,b/"\nglobs: [a/**, b/]'),
    ],
)
def test_fix_scopes_a_rule(repo, path, before, after):
    repo.write({"src/a.ts": "", "a/a.ts": ""})
    assert_fixed(repo, "unscoped-rule", path, f"---\n{before}\n---\nText.", f"---\n{after}\n---\nText.")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({RULE: "\n---\npaths: src/**\n---\nx"}, "not at the very start"),
        ({RULE: "````instructions\n---\napplyTo: src/**\n---\nx\n````"}, "not at the very start"),
        ({RULE: "---\na: b --- c\npaths: src/**\n---\nx"}, "ends early"),
        ({RULE: "---\npaths: src/**\n---\n@../../b.md", "b.md": "x"}, "what it imports always loads (b.md)"),
        ({RULE: "---\npaths: src/**\n---\nx", "CLAUDE.md": f"@{RULE}"}, "CLAUDE.md imports it"),
        ({".cursor/rules/a.mdc": f"---\nglobs: *.ts\nalwaysApply: true\n---\n{prose(200)}"}, "overrides globs"),
        ({".kiro/steering/a.md": "---\nfileMatchPattern: src/**\n---\nx"}, "inclusion: fileMatch"),
    ],
)
def test_other_ways_to_lose_a_scope(repo, files, cause):
    (finding,) = repo.write(files).findings("unscoped-rule")
    assert cause in finding["message"]


@pytest.mark.parametrize("header", ["a: b", 'globs: "**/*"', 'paths: "**"', "globs: a/**\nalwaysApply: true", "globs:"])
def test_a_rule_meant_for_every_request_passes(repo, header):
    assert repo.write({RULE: f"---\n{header}\n---\nx"}).findings() == []


@pytest.mark.parametrize("header", ["globs:\nalwaysApply: false\npaths: []", "description: A.\n\ntrigger: manual"])
def test_a_rule_that_another_agents_setting_should_keep_out_is_reported(repo, header):
    (found,) = repo.write({RULE: f"---\n{header}\n---\nFile a ticket.\n"}).findings()
    assert "meant to stay out but always loads" in found["message"]


def test_frontmatter_below_the_title_is_misplaced(repo):
    text = '# API\n\n---\npaths:\n\n- "api/**"\n\n---\n\nValidate it.\n'
    (finding,) = repo.write({".claude/rules/api.md": text, "api/a.py": ""}).findings()
    assert (finding["rule"], finding["help"]) == ("unscoped-rule", "make --- the first line of the file")


def test_rules_with_one_fault_are_one_finding_and_are_all_fixed(repo):
    rules = {f".claude/rules/{name}.md": "---\nglobs: src/**\n---\nSome text here." for name in "abc"}
    (found,) = repo.write(rules | {"src/a.ts": ""}).findings()
    assert "likewise b.md, c.md" in found["message"]
    assert found["tokens"] == sum(part["tokens"] for part in found["parts"])
    repo.run("check", "--fix")
    assert repo.findings() == []


@pytest.mark.parametrize(("globs", "count"), [("**/*.ts", 0), ("src/**", 0), ("db/**", 1)])
def test_a_rule_for_most_of_the_code_may_be_set_to_always_apply(repo, globs, count):
    repo.write({"db/a.sql": "", **{f"src/{n}.ts": "" for n in range(5)}, **{f"docs/{n}.md": "" for n in range(9)}})
    repo.write({".cursor/rules/a.mdc": f"---\nglobs: {globs}\nalwaysApply: true\n---\n{prose(200)}"})
    assert len(repo.findings("unscoped-rule")) == count


def test_a_short_rule_may_be_set_to_always_apply(repo):
    repo.write({"db/a.sql": "", **{f"src/{n}.ts": "" for n in range(5)}})
    assert repo.write({".cursor/rules/a.mdc": "---\nglobs: db/**\nalwaysApply: true\n---\nText."}).findings() == []


def test_a_scope_of_everything_passes_where_the_instructions_ask_for_it(repo):
    rule = '---\npaths: ["**/*"]\n---\n' + "Round once. " * 300
    assert len(repo.write({".claude/rules/billing.md": rule, "a/b.py": ""}).findings("unscoped-rule")) == 1
    assert repo.write({"CLAUDE.md": 'A rule for all work declares `paths: ["**/*"]`.\n'}).findings() == []
