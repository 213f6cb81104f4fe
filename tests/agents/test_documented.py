"""The agents that follow their vendors' documentation."""

import re

import pytest


def rule(header, marker):
    return f"---\n{header}\n---\n{marker}\n"


def skill(name, marker, more=""):
    return rule(f"name: {name}\ndescription: {marker}{more}", "NEVER_BODY")


# A marker says when it is sent: from the start, after src/a.ts is read, or not even then.
REPOSITORIES = {
    "cursor": {
        "AGENTS.md": "START_AGENTS",
        "CLAUDE.md": "START_CLAUDE",
        ".cursorrules": "START_LEGACY",
        "src/AGENTS.md": "READ_NESTED",
        ".cursor/rules/a.mdc": rule("alwaysApply: true", "START_ALWAYS @docs/a.md"),
        "docs/a.md": "START_INCLUDED",
        ".cursor/rules/x/b.mdc": rule("globs: **/*.py, **/*.ts\nalwaysApply: false", "READ_GLOBS"),
        ".cursor/rules/c.mdc": rule('globs: ["lib/**", "src/*.{ts,js}"]', "READ_LIST"),
        ".cursor/rules/d.mdc": rule("description: START_CHOICE\nglobs:", "NEVER_CHOSEN"),
        ".cursor/rules/e.mdc": "NEVER_MANUAL",
        ".cursor/rules/f.md": rule("alwaysApply: true", "NEVER_PLAIN"),
        ".codex/skills/x/a/SKILL.md": skill("a", "START_SKILL"),
        ".cursor/skills/b/SKILL.md": skill("b", "READ_SCOPED", "\npaths: src/**"),
        ".cursor/skills/c/SKILL.md": skill("c", "NEVER_HIDDEN", "\ndisable-model-invocation: true"),
        "src/.cursor/skills/d/SKILL.md": skill("d", "READ_SUBPROJECT"),
        ".claude/agents/g.md": skill("g", "START_SUBAGENT"),
    },
    "windsurf": {
        "agents.md": "START_AGENTS",
        "src/AGENTS.md": "READ_NESTED",
        ".windsurfrules": "START_LEGACY",
        ".devin/rules/a.md": rule("trigger: always_on", "START_ALWAYS"),
        ".devin/rules/b.md": rule("trigger: glob\nglobs: *.ts", "READ_GLOB"),
        ".devin/rules/c.md": rule("trigger: model_decision\ndescription: START_CHOICE", "NEVER_CHOSEN"),
        ".devin/rules/d.md": rule("trigger: manual  # on request", "NEVER_MANUAL"),
        "src/.windsurf/rules/e.md": rule("trigger: always_on", "READ_SUBFOLDER"),
        "lib/.windsurf/rules/f.md": rule("trigger: model_decision\ndescription: NEVER_ELSEWHERE", "NEVER_THERE"),
        ".windsurf/rules/a.md": rule("trigger: always_on", "NEVER_FALLBACK"),
        ".agents/skills/a/SKILL.md": skill("a", "START_SKILL"),
    },
    "roo": {
        "AGENTS.md": "START_AGENTS",
        "AGENT.md": "NEVER_SINGULAR",
        ".roorules": "NEVER_FALLBACK",
        ".roo/rules/x/a.txt": "START_RULE",
        ".roo/rules-debug/a.md": "NEVER_MODE",
        "AGENTS.local.md": "START_LOCAL",
        ".roo/rules/a.old": "NEVER_OLD",
        ".roo/rules/yarn.lock": "NEVER_LOCK",
        ".roorules-ask": "NEVER_ASK",
        ".roomodes": "customModes:\n- {slug: a, name: A, roleDefinition: NEVER_ROLE, whenToUse: START_WHEN}\n"
        "- {slug: b, name: B, roleDefinition: START_SENTENCE. NEVER_REST}\n",
        ".roo/skills/x/c/SKILL.md": skill("c", "NEVER_DEEP"),
        ".roo/skills/d/SKILL.md": skill("d", "NEVER_SLUGS", "\nmodeSlugs: [debug]"),
        ".roo/skills/e/SKILL.md": skill("e", "NEVER_COLON: in it"),
        ".roo/skills/f/SKILL.md": skill("f", "NEVER_LONG " + "x" * 1024),
        ".roo/skills/g_h/SKILL.md": skill("g_h", "NEVER_INVALID"),
        ".roo/skills-debug/i/SKILL.md": skill("i", "NEVER_DEBUG"),
        ".roo/skills/a/SKILL.md": skill("a", "START_SKILL"),
        ".roo/skills/b/SKILL.md": skill("other", "NEVER_MISNAMED"),
    },
    "kiro": {
        "AGENTS.md": "START_AGENTS",
        ".kiro/steering/a.md": "START_DEFAULT #[[file:api/spec.yaml]]",
        "api/spec.yaml": "START_INCLUDED",
        ".kiro/steering/b.md": rule('inclusion: fileMatch\nfileMatchPattern: ["**/*.ts"]', "READ_MATCH"),
        ".kiro/steering/f.md": rule('inclusion: fileMatch\nfileMatchPattern: "**/*.ts,**/*.js"', "NEVER_COMMAS"),
        ".kiro/steering/c.md": rule("inclusion: manual", "NEVER_MANUAL"),
        ".kiro/steering/d.md": rule("inclusion: auto\nname: d\ndescription: START_CHOICE", "NEVER_CHOSEN"),
        ".kiro/steering/e.md": "\n" + rule("inclusion: manual", "START_LATE"),
        ".kiro/skills/a/SKILL.md": skill("a", "START_SKILL"),
    },
}


def markers(text, *kinds):
    return sorted(re.findall(rf"(?:{'|'.join(kinds)})_[A-Z]+", text))


@pytest.mark.parametrize("agent", REPOSITORIES)
def test_each_file_loads_when_the_documentation_says(repo, agent):
    written = " ".join(REPOSITORIES[agent].values())
    repo.write(REPOSITORIES[agent] | {"src/a.ts": ""})
    for options, kinds in [((), ["START"]), (("--touch", "src/a.ts"), ["START", "READ"])]:
        shown = repo.run("show", "--agent", agent, "--text", *options).stdout
        assert markers(shown, "START", "READ", "NEVER") == markers(written, *kinds)
    assert "documentation" in repo.context(agent)["basis"]


@pytest.mark.parametrize("agent", ["cursor", "windsurf"])
def test_a_file_that_is_reached_twice_counts_once(repo, agent):
    repo.write({"AGENTS.md": "START_ONCE"}).link("CLAUDE.md", "AGENTS.md")
    assert repo.run("show", "--agent", agent, "--text").stdout.count("START_ONCE") == 1


def test_roo_reads_nothing_from_parent_folders(repo):
    repo.write({"AGENTS.md": "NEVER_ROOT", ".roo/rules/a.md": "NEVER_RULE", "web/.roorules": "START_OWN"})
    shown = repo.run("show", "web", "--agent", "roo", "--text").stdout
    assert markers(shown, "START", "NEVER") == ["START_OWN"]


def test_roo_explains_skills_once_there_is_one(repo):
    repo.write({f".roo/skills/{name}/SKILL.md": skill(name, "Short.") for name in "ab"})
    assert 500 < repo.context("roo")["total_tokens"] < 650
