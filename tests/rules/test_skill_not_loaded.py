import pytest

from rule_helpers import CLAUDE_SKILL, CODEX_SKILL, COPILOT_SKILL, assert_fixed, skill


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


def test_a_skill_directly_in_the_skills_folder_hides_the_others_from_copilot_alone(repo):
    for home in (".github/skills", ".kiro/skills"):
        repo.write({f"{home}/SKILL.md": "---\nname: top\ndescription: Top.\n---\n", f"{home}/a/SKILL.md": skill()})
    (found,) = repo.findings("skill-not-loaded")
    assert (found["path"], found["contexts"]) == (COPILOT_SKILL, ["copilot"])
    assert "- a: Does it." in repo.run("show", "--agent", "kiro", "--text").stdout


def subagent(header):
    return f"---\nname: a\ndescription: Reviews.\n{header}\n---\nReview.\n"


@pytest.mark.parametrize(
    ("agent", "path", "wrong", "right"),
    [
        ("claude", ".claude/agents/a.md", "hooks: []", "hooks: {}"),
        ("claude", ".claude/agents/a.md", "hooks: {PreToolUse: [{command: a}]}", "hooks: {Stop: [{command: a}]}"),
        ("copilot", ".github/agents/a.md", "skills: a, b", "skills: [a, b]"),
        ("copilot", ".claude/agents/a.md", "model:", "model: inherit"),
        ("gemini", ".gemini/agents/a.md", "color: red", "max_turns: 3"),
        ("gemini", ".gemini/agents/a.md", "tools: [Read]", "tools: [read_file, mcp_shop_find]"),
        ("opencode", ".opencode/agents/a.md", "color: #22AA55", 'color: "#22AA55"'),
        ("opencode", ".opencode/agents/a.md", "temperature: '0.5'", "temperature: .5"),
        ("opencode", ".opencode/agents/a.md", "tools: Read, Grep", "tools: {write: false}"),
        ("opencode", ".opencode/agents/a.md", "permission: {bash: true}", "permission: {bash: {'*': ask}}"),
    ],
)
def test_a_subagent_that_its_agent_rejects_is_reported_and_not_listed(repo, agent, path, wrong, right):
    (found,) = repo.write({path: subagent(wrong)}).findings(None, "--agent", agent)
    assert (found["path"], found["line"]) == (path, 4)
    assert found["severity"] == ("error" if agent == "opencode" else "warning")
    assert repo.context(agent, "--agent", agent)["pieces"] == []
    assert repo.write({path: subagent(right)}).findings(None, "--agent", agent) == []
    assert repo.context(agent, "--agent", agent)["pieces"]


def test_an_agent_in_the_config_can_stop_opencode_too(repo):
    config = '{"agent": {\n"a": {"mode": "{env:MODE}", "color": "info"},\n"b": {\n"color": "green"}}}'
    (found,) = repo.write({"opencode.json": config}).findings()
    assert (found["line"], "refuses to start" in found["message"]) == (4, True)


def test_a_codex_role_needs_its_keys_unless_the_config_declares_it(repo):
    (found,) = repo.write({".codex/agents/a.toml": 'developer_instructions = "Review."'}).findings()
    assert "it has no name" in found["message"]
    config = '[agents.a]\ndescription = "Reviews."\nconfig_file = "agents/a.toml"'
    assert repo.write({".codex/config.toml": config}).findings() == []


def test_what_an_agent_in_use_drops_from_anothers_folder_is_one_warning_with_a_fix(repo):
    text = "---\ndescription: Finds it.\nargument-hint: [number]\n---\nSteps.\n"
    assert repo.write({f".claude/skills/{name}/SKILL.md": text for name in "abcd"}).findings() == []
    (found,) = repo.write({".github/skills/c/SKILL.md": "---\ndescription: Its own.\n---\n"}).findings()
    assert (found["severity"], found["contexts"]) == ("warning", ["copilot"])
    assert found["message"].startswith("Copilot CLI reads this folder too")
    assert found["message"].endswith("likewise b, d")
    repo.run("check", "--fix")
    assert repo.findings() == []


@pytest.mark.parametrize(("name", "count"), [("", 0), (" helper", 1)])
def test_a_subagent_that_nobody_has_filled_in_passes(repo, name, count):
    repo.write({".github/agents/a.agent.md": f"For later.\n---\nname:{name}\ndescription:\n---\n\n# My Agent\n"})
    assert len(repo.findings("skill-not-loaded")) == count


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({CLAUDE_SKILL: skill("description: Fix bug #12 now")}, "on for a comment"),
        ({CLAUDE_SKILL: skill("description: a --- b")}, "ends early"),
        ({".claude-plugin/plugin.json": '{"name": "p"}', "skills/a/SKILL.md": "Steps."}, "does not tell the model"),
    ],
)
def test_a_skill_that_still_works_is_a_warning(repo, files, cause):
    (found,) = repo.write(files).findings()
    assert (found["severity"], cause in found["message"]) == ("warning", True)


def test_skills_with_one_fault_are_one_error(repo):
    (found,) = repo.write({f".agents/skills/{name}/SKILL.md": "Steps." for name in "abc"}).findings()
    assert (found["severity"], found["message"].endswith("likewise b, c (codex)")) == ("error", True)


def test_a_skill_that_the_instructions_give_the_path_of_still_arrives(repo):
    path = ".claude/skills/graph/a/SKILL.md"
    assert len(repo.write({path: skill(), "CLAUDE.md": "Be brief."}).findings("skill-not-loaded")) == 1
    assert repo.write({"CLAUDE.md": f"To explore, read `{path}`."}).findings() == []


def test_a_loose_file_in_the_common_folder_may_be_for_another_agent(repo):
    (found,) = repo.write({".agents/skills/b.md": skill(), ".claude/skills/b.md": skill(), "AGENTS.md": "A"}).findings()
    assert found["help"] == "move it to .claude/skills/b/SKILL.md"


@pytest.mark.parametrize(("folder", "count"), [("backup", 1), ("backup/a", 0)])
def test_a_skill_in_a_backup_passes_but_not_one_about_backups(repo, folder, count):
    assert len(repo.write({f".agents/skills/{folder}/SKILL.md": "Steps."}).findings()) == count


def test_a_few_last_words_of_a_long_description_are_no_loss(repo):
    assert repo.write({CLAUDE_SKILL: skill(f"description: {'Ships a feature. ' * 20}See PR #12.")}).findings() == []


@pytest.mark.parametrize(
    ("text", "cause"), [("# A\n", "no frontmatter"), (f"Old.\n\n{skill()}", "not at the very start")]
)
def test_a_description_is_not_said_to_be_missing_from_frontmatter_that_is_not_read(repo, text, cause):
    (found,) = repo.write({".claude-plugin/plugin.json": '{"name": "p"}', "skills/a/SKILL.md": text}).findings()
    assert cause in found["message"]


def test_a_loose_file_that_a_ci_job_names_is_no_lost_skill(repo):
    assert len(repo.write({".claude/skills/triage.md": skill()}).findings()) == 1
    assert repo.write({".github/workflows/a.yml": "prompt: Follow .claude/skills/triage.md"}).findings() == []


def test_a_dropped_skill_passes_if_the_agent_loads_another_of_its_name(repo):
    assert repo.write({".codex/skills/a/SKILL.md": "Steps.\n"}).findings("skill-not-loaded")
    assert repo.write({".agents/skills/a/SKILL.md": skill()}).findings("skill-not-loaded") == []


def test_a_cut_description_passes_if_no_model_sees_it(repo):
    text = "---\ndescription: Fix bug #12 now\ndisable-model-invocation: true\n---\nSteps.\n"
    assert repo.write({CLAUDE_SKILL: text}).findings("skill-not-loaded") == []


def test_fix_keeps_a_list_of_tools_a_list(repo):
    path = ".github/agents/a.agent.md"
    repo.write({path: skill("description: a\ntools: [#fetch, 'edit']")}).run("check", "--fix")
    assert repo.read(path) == skill('description: a\ntools: ["#fetch", "edit"]')


def test_a_key_with_a_capital_is_named(repo):
    (found,) = repo.write({".github/agents/a.agent.md": skill("Description: a")}).findings("skill-not-loaded")
    assert "it has no description, only Description" in found["message"]
    assert (found["line"], found["help"]) == (3, "write description: in lower case")


def test_claudes_subagents_are_judged_for_copilot_only_where_it_has_subagents_or_is_named(repo):
    subagent = "---\nname: qa\ndescription: Use it so: say \"test\" or 'check'.\n---\nTest it.\n"
    repo.write({".claude/agents/qa.md": subagent, ".github/copilot-instructions.md": "Be brief.\n"})
    assert repo.findings() == []
    assert "qa.md" in repo.run("check", "--agent", "copilot").output
    (found,) = repo.write({".github/agents/docs.agent.md": "---\ndescription: Writes docs.\n---\n"}).findings()
    assert found["help"] == "put the value in quotes, with a \\ before each quote in it"


def test_frontmatter_that_runs_on_to_a_rule_in_the_text_is_to_be_closed(repo):
    header = "---\ndescription: Plans.\nmode: subagent\ntools:\n  read: true\n"
    body = "You plan the work.\n\nSteps: these\n- Read it: all\n\n---\n\nThe end.\n"
    (found,) = repo.write({".opencode/agent/plan.md": header + body}).findings("skill-not-loaded")
    assert (found["line"], found["help"]) == (6, "end the frontmatter with a line of --- above this one")
    assert repo.write({".opencode/agent/plan.md": f"{header}---\n{body}"}).findings() == []


def test_examples_that_run_on_from_a_description_are_to_be_indented(repo):
    text = "---\nname: qa\ndescription: Tests.\n\n<example>\nuser: Test it\nSo it does\n</example>\n---\nTest.\n"
    (found,) = repo.write({".claude/agents/qa.md": text}).findings("skill-not-loaded")
    assert "description: |" in found["help"]


def test_a_plugins_skill_with_no_frontmatter_passes_if_another_plugin_has_it(repo):
    manifests = {f"{name}/.claude-plugin/plugin.json": f'{{"name": "{name}"}}' for name in ("kit", "tools")}
    assert len(repo.write(manifests | {"kit/skills/a/SKILL.md": "Steps.\n"}).findings("skill-not-loaded")) == 1
    assert repo.write({"tools/skills/a/SKILL.md": skill()}).findings("skill-not-loaded") == []


@pytest.mark.parametrize(("name", "count"), [("SKILL_FORMAT_TEMPLATE", 0), ("mail-template", 1)])
def test_a_template_for_new_skills_is_no_lost_skill(repo, name, count):
    assert len(repo.write({f".claude/skills/{name}.md": skill()}).findings()) == count


def test_a_plugins_skill_needs_no_description_if_another_reads_it_by_path(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "p"}', "skills/scan/SKILL.md": "---\nname: scan\n---\nScan.\n"})
    assert len(repo.findings("skill-not-loaded")) == 1
    assert repo.write({"skills/a/SKILL.md": f"{skill()}Then follow `../scan/SKILL.md`.\n"}).findings() == []


@pytest.mark.parametrize(("body", "count"), [("Find it.", 1), ("Call mcp__plugin_shop_find.", 0)])
def test_a_skill_that_only_claude_can_run_may_be_dropped_by_others(repo, body, count):
    text = f"---\ndescription: Finds it.\nargument-hint: [number]\n---\n{body}\n"
    assert len(repo.write({CLAUDE_SKILL: text, ".github/copilot-instructions.md": "Hi.\n"}).findings()) == count
