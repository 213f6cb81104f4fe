"""The rules that report where an agent loads more, less or other text than its author expects."""

import json

import pytest

from helpers import prose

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


def test_codex_cut_is_found_from_a_folder_below(repo):
    nested = f"# Build\n{lines(40)}# Deploy\n## Staging\n{lines(40)}"
    repo.write({"AGENTS.md": lines(480), "pkg/AGENTS.md": nested, "pkg/a/AGENTS.md": "x\n", "ok/AGENTS.md": "x\n"})
    (finding,) = repo.findings("truncated-instructions")
    assert (finding["path"], finding["line"], finding["severity"]) == ("pkg/AGENTS.md", 33, "error")
    assert 'the end of "Build", "Deploy"; it never reads pkg/a/AGENTS.md' in finding["message"]


def test_one_large_root_file_is_one_finding(repo):
    repo.write({"AGENTS.md": lines(513), **{f"p{n}/AGENTS.md": "x\n" for n in range(200)}})
    assert [(f["path"], f["line"]) for f in repo.findings("truncated-instructions")] == [("AGENTS.md", 513)]
    assert repo.write({".codex/config.toml": "project_doc_max_bytes = 40000"}).findings("truncated-instructions") == []


def test_a_file_that_just_fits_is_not_cut(repo):
    assert repo.write({"AGENTS.md": lines(512)}).findings("truncated-instructions") == []


@pytest.mark.parametrize(
    ("path", "size", "severity"), [("CLAUDE.md", 4 * 2**20 + 1, "error"), (".windsurf/rules/a.md", 12_001, "warning")]
)
def test_a_file_over_its_agents_limit(repo, path, size, severity):
    (finding,) = repo.write({path: "x" * size}).findings("truncated-instructions")
    assert (finding["path"], finding["severity"]) == (path, severity)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (RULE, "globs: src/**, *.{a,b}", 'paths:\n  - "src/**"\n  - "*.{a,b}"\nglobs: src/**, *.{a,b}'),
        (RULE, 'a: b\napplyTo: "./src/**"', 'a: b\npaths:\n  - "src/**"\napplyTo: "./src/**"'),
        (RULE, "globs:\n  - **/*.ts", 'paths:\n  - "**/*.ts"\nglobs:\n  - "**/*.ts"'),
        (RULE, "paths:\n  - **/*.ts\n  - src/**", 'paths:\n  - "**/*.ts"\n  - src/**'),
        (RULE, 'paths: "a/", "b/"', 'paths: ["a/", "b/"]'),
        (".github/instructions/a.instructions.md", "globs: [a/**, b/]", 'applyTo: "a/**,b/"\nglobs: [a/**, b/]'),
        (".clinerules/a.md", "paths: **/*.ts", 'paths: "**/*.ts"'),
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
        ({".cursor/rules/a.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\nx"}, "overrides globs"),
        ({".kiro/steering/a.md": "---\nfileMatchPattern: src/**\n---\nx"}, "inclusion: fileMatch"),
    ],
)
def test_other_ways_to_lose_a_scope(repo, files, cause):
    (finding,) = repo.write(files).findings("unscoped-rule")
    assert cause in finding["message"]


@pytest.mark.parametrize("header", ["a: b", 'globs: "**/*"', 'paths: "**"', "globs: a/**\nalwaysApply: true", "globs:"])
def test_a_rule_meant_for_every_request_passes(repo, header):
    assert repo.write({RULE: f"---\n{header}\n---\nx"}).findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@notes/x.md\n", "@../notes/x.md\n"),
        ("See `@notes/x.md` or @notes/x.md.", "See `@notes/x.md` or @../notes/x.md."),
        ("@../Notes/X.md#top\n", "@../notes/x.md#top\n"),
        ("@notes/x.md or @notes/x.md\n@notes/x.md", "@../notes/x.md or @../notes/x.md\n@../notes/x.md"),
        ("@my notes.md\n", "@my\\ notes.md\n"),
    ],
)
def test_fix_corrects_an_import(repo, before, after):
    repo.write({"notes/x.md": prose(500), ".claude/my notes.md": prose(500), ".claude/CLAUDE.md": before})
    assert repo.context("claude")["total_tokens"] < 200
    assert_fixed(repo, "broken-import", ".claude/CLAUDE.md", before, after)
    assert repo.context("claude")["total_tokens"] > 500


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<memory>\n@a.md\n</memory>", "inside an HTML block"),
        ("See (@a.md) first.", "( stands right before"),
        ("See @package.json, then go.", ", is read as part of the path"),
        ("@b.mdx", "imports no .mdx files"),
        ("@docs/", "it is a folder"),
        ("Read @gone.md first.", "there is no gone.md"),
        ("@1.md", "imports stop after 4 hops"),
    ],
)
def test_a_broken_import_names_its_cause(repo, text, cause):
    repo.write(dict.fromkeys(["a.md", "b.mdx", "package.json", "docs/a", "5.md"], "x") | {"CLAUDE.md": text})
    (finding,) = repo.write({f"{n}.md": f"@{n + 1}.md" for n in range(1, 5)}).findings("broken-import")
    assert cause in finding["message"]


def test_mentions_are_not_broken_imports(repo):
    text = (
        "Ask @org/team or @alice about @types/node, mail a@b.md, or write @path/to/file.md.\n"
        "\n```\n@tool(a)\n@x.md\n```\n"
        "\n- @app/web\n- @license\n\nImport from @/lib/a.ts here. (@a.md) is below.\n\n@a.md\n@~/.claude/me.md\n"
        "@mine.md\n@CLAUDE.local.md\n"
    )
    repo.write(dict.fromkeys(["a.md", "LICENSE", "lib/a.ts", "app/web/a"], "x") | {".gitignore": "mine.md\n"})
    assert repo.write({"CLAUDE.md": text}).findings() == []


def test_imports_that_other_agents_mangle_or_ignore(repo):
    repo.write({"GEMINI.md": "Ask @alice\nabout @types/node", "AGENTS.md": "x\n@a.md\n@a.md\n", "a.md": "x"})
    found = {(f["path"], f["line"], *f["contexts"]) for f in repo.findings("broken-import")}
    assert found == {("GEMINI.md", 1, "gemini"), ("AGENTS.md", 2, "codex")}


def test_an_import_above_the_start_folder_is_reported(repo):
    (finding,) = repo.write({"CLAUDE.md": "@a.md", "a.md": "x", "pkg/a": ""}).findings("broken-import", cwd="pkg")
    assert "outside pkg/" in finding["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Keys are in @.env here."},
        {"CLAUDE.md": "@~/.ssh/id_rsa"},
        {"GEMINI.md": "@config/server.pem"},
        {".github/copilot-instructions.md": "See @../.env.local."},
        {"opencode.json": '{"instructions": ["secrets.yaml"]}'},
    ],
)
def test_a_secret_import_is_an_error_without_the_file(repo, files):
    assert [(f["rule"], f["severity"]) for f in repo.write(files).findings()] == [("secret-import", "error")]


def test_no_report_quotes_a_secret(repo):
    secret = "# HUNTER one\nA=b @HUNTER.md @~/HUNTER.md\n" + prose(2000)
    repo.write({"CLAUDE.md": "@.env", "GEMINI.md": "@.env", ".env": secret})
    for command in ("check", "show"):
        for form in ("text", "json", "markdown", "sarif", "html"):
            shown = repo.run(command, "--format", form).stdout
            assert ".env" in shown or command == "show"
            assert "HUNTER" not in shown
    assert "HUNTER" in repo.run("show", "--agent", "claude", "--text").stdout


def test_imports_that_send_no_secret_pass(repo):
    repo.write({"CLAUDE.md": "@.env.example `@.env` @docs/secrets.md @a/.env", "docs/secrets.md": "x"})
    assert repo.write({".claude/settings.json": '{"permissions": {"deny": ["Read(a/**)"]}}'}).findings() == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (CLAUDE_SKILL, 'description: "Go" now', r'description: "\"Go\" now"'),
        (CLAUDE_SKILL, "description: 'it's é'", 'description: "it\'s é"'),
        (CLAUDE_SKILL, "description: Use when: a\n  or b", "description: >-\n  Use when: a\n  or b"),
        (CLAUDE_SKILL, "description: Fix bug #12 now", 'description: "Fix bug #12 now"'),
        (CLAUDE_SKILL, "description: [draft]", 'description: "[draft]"'),
        (COPILOT_SKILL, "description: Use when: a", 'description: "Use when: a"'),
        (COPILOT_SKILL, "description: a\nargument-hint: [x]", 'description: a\nargument-hint: "[x]"'),
    ],
)
def test_fix_quotes_a_value(repo, path, before, after):
    assert_fixed(repo, "skill-not-loaded", path, skill(before), skill(after))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {".claude/skills/web/a/SKILL.md": skill(), ".claude/skills/web/b/SKILL.md": skill()},
            "2 skills (web/a, web/b)",
        ),
        ({".claude/skills/a/skill.md": skill()}, "must be named SKILL.md"),
        ({".claude/skills/a.md": skill()}, "needs a folder of its own"),
        ({CLAUDE_SKILL: "\n" + skill()}, "not at the very start"),
        ({CLAUDE_SKILL: f"```skill\n{skill()}```"}, "not at the very start"),
        ({CLAUDE_SKILL: skill("description: a --- b")}, "ends early"),
        ({CLAUDE_SKILL: skill() + "x" * 1_000_000}, "over 1,000,000 bytes"),
        ({CODEX_SKILL: "\ufeff" + skill()}, "byte order mark"),
        ({CODEX_SKILL: skill("a: b")}, "has no description"),
        ({CODEX_SKILL: "Steps."}, "has no frontmatter"),
        ({CODEX_SKILL: "---\nname: a\n"}, "never closed"),
        ({COPILOT_SKILL: skill("description: " + "x" * 1025)}, "the limit is 1,024"),
    ],
)
def test_a_dropped_skill_names_its_cause(repo, files, cause):
    (finding,) = repo.write(files).findings("skill-not-loaded")
    assert (cause in finding["message"], finding["severity"]) == (True, "error")


def test_a_skill_is_judged_by_its_own_agent_only(repo):
    repo.write({CLAUDE_SKILL: skill("description: Use when: a"), ".github/copilot-instructions.md": "x"})
    repo.write({".claude/skills/README.md": "x", ".claude/skills/_old/b/SKILL.md": skill()})
    repo.write({CODEX_SKILL: skill(), ".agents/skills/a/assets/SKILL.md": "A template."})
    assert repo.findings() == []


def test_a_dropped_subagent_is_a_warning(repo):
    repo.write({".claude/agents/a.md": skill("description: Use it.\n<example>\nuser: a\n</example>")})
    assert [(f["rule"], f["severity"]) for f in repo.findings()] == [("skill-not-loaded", "warning")]


def test_the_listing_levels_off_at_its_budget_and_names_the_losers(repo):
    def write(numbers):
        for n in numbers:
            repo.write({f".claude/skills/s{n:03}/SKILL.md": f"---\ndescription: {'word ' * 59}words\n---\n"})
        return repo.context("claude")["total_tokens"]

    half = write(range(100))
    assert write(range(100, 200)) < half * 1.1
    (finding,) = repo.findings("skill-listing-overflow")
    assert "127 skills: s073, s074" in finding["message"]
    (finding,) = repo.findings("skill-listing-overflow", "--model", "claude-sonnet-4-6")
    assert "8,000 characters" in finding["message"]


@pytest.mark.parametrize(
    ("link", "target", "severity"),
    [
        ("CLAUDE.md", "gone.md", "error"),
        ("AGENTS.md", "AGENTS.md", "error"),
        (".claude", "gone", "error"),
        (".claude/skills/a", "../gone", "error"),
        (".claude/skills/a/SKILL.md", "gone.md", "error"),
        (RULE, "../../../outside.md", "warning"),
    ],
)
def test_a_link_that_cannot_be_followed(repo, link, target, severity):
    (repo.path.parent / "outside.md").write_text(prose(500))
    (finding,) = repo.link(link, target).findings()
    assert (finding["rule"], finding["path"], finding["severity"]) == ("broken-symlink", link, severity)
    assert repo.report()["contexts"][0]["total_tokens"] == 0


def test_links_checked_out_as_plain_files_are_one_finding(repo):
    repo.write(
        {"AGENTS.md": "x", CODEX_SKILL: skill(), "CLAUDE.md": "AGENTS.md", ".claude/skills": "../.agents/skills"}
    )
    (finding,) = repo.findings()
    assert (finding["rule"], finding["path"]) == ("broken-symlink", "CLAUDE.md")
    assert ".claude/skills" in finding["message"]


@pytest.mark.parametrize(
    ("path", "content", "line"),
    [
        (".claude/settings.json", '{\n// why\n"a": 1}', 2),
        (".claude/settings.json", json.dumps({"a": 1, "model": 3}, indent=1), 3),
        (".claude/settings.json", "[" * 100_000, 1),
        (".codex/config.toml", "a = 1\nb =\n", 2),
        (".gemini/settings.json", "// fine\n{a: 1}", 2),
        (".gemini/settings.json", '{"contextFileName": "AGENTS.md"}', 1),
        (".gemini/settings.json", "\ufeff{}", 1),
        (".gemini/settings.json", '{"a": 1,}', 1),
        (".codex/config.toml", 'a = 1\nproject_doc_max_bytes = "9"', 2),
        (".claude/settings.json", '{"skillOverrides":\n{"a": "no"}}', 2),
        ("opencode.json", "[]", 1),
    ],
    ids=range(11),
)
def test_settings_that_the_agent_cannot_use(repo, path, content, line):
    found = [(f["rule"], f["path"], f["line"]) for f in repo.write({path: content}).findings()]
    assert found == [("invalid-settings", path, line)]


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({"CLAUDE.md": "@docs/*.md\n", "docs/a.md": "A"}, "broken-import", "no wildcards"),
        ({"AGENTS.override.md": "\n", "AGENTS.md": "Use tabs."}, "truncated-instructions", "in place of AGENTS.md"),
        ({".claude/agents/a.md": "---\ndescription: Reviews.\n---\n"}, "skill-not-loaded", "it has no name"),
        ({".kiro/steering/a.md": "\n---\ninclusion: manual\n---\nA"}, "unscoped-rule", "not at the very start"),
        ({"CLAUDE.md": "Always read a.md before you start.", "a.md": prose(2000)}, "forced-read", "read a.md"),
    ],
)
def test_a_quiet_loss_or_cost_is_a_warning(repo, files, rule, words):
    (found,) = repo.write(files).findings()
    assert (found["rule"], found["severity"]) == (rule, "warning")
    assert words in found["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Use @aws-sdk/credentials and @import.meta.env and never @process.env here."},
        {"CLAUDE.md": "Ask @docs about @import rules.", "docs.md": "A"},
        {"CLAUDE.md": "Always read a.md before you start a release.", "a.md": prose(2000)},
        {".cursor/skills/a/SKILL.md": skill("description: Use when: asked.")},
        {"CLAUDE.md": 'Start each page with:\n\n@import "base.css";\n', "base.css": "a {}"},
        {".claude/agents/README.md": "# Our subagents\n"},
    ],
)
def test_healthy_files_that_resemble_traps_pass(repo, files):
    assert repo.write(files).findings() == []


def test_a_secret_named_by_a_word_is_reported_where_it_exists(repo):
    assert len(repo.write({"CLAUDE.md": "@credentials", "credentials": "key"}).findings("secret-import")) == 1


def test_a_skill_directly_in_the_skills_folder_hides_the_others_from_copilot_alone(repo):
    for home in (".github/skills", ".kiro/skills"):
        repo.write({f"{home}/SKILL.md": "---\nname: top\ndescription: Top.\n---\n", f"{home}/a/SKILL.md": skill()})
    (found,) = repo.findings("skill-not-loaded")
    assert (found["path"], found["contexts"]) == (COPILOT_SKILL, ["copilot"])
    assert "- a: Does it." in repo.run("show", "--agent", "kiro", "--text").stdout
