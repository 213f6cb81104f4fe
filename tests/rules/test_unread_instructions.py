import pytest

from helpers import prose

TEXT = "MARK " + prose(120)
COPILOT = {".github/copilot-instructions.md": "Be brief."}


def is_sent(repo, agent, *arguments, cwd=""):
    return "MARK" in repo.run("show", "--agent", agent, "--text", *arguments, cwd=cwd).stdout


@pytest.mark.parametrize(
    ("agent", "path", "others", "words"),
    [
        ("claude", "AGENTS.md", {"CLAUDE.local.md": prose(200, 1)}, "reads CLAUDE.local.md instead"),
        ("claude", "AGENTS.md", {"CLAUDE.md": "Be brief."}, "reads CLAUDE.md instead"),
        ("claude", ".claude/rules/a.mdc", {}, "end in .md"),
        ("claude", ".claude/CLAUDE.local.md", {}, "beside .claude"),
        ("claude", "claude.md", {".claude/settings.json": "{}"}, "letter case"),
        ("claude", "AGENTS.md", {"CLAUDE.local.md": "A", ".claude/commands/a.md": "Update AGENTS.md."}, "instead"),
        ("cline", ".clinerules/web/a.md", {}, "directly in the folder"),
        ("opencode", "CLAUDE.md", {"AGENTS.md": "Be brief.", "opencode.json": "{}"}, "reads AGENTS.md instead"),
        ("roo", ".roorules", {".roo/rules/a.md": "Be brief."}, "reads .roo/rules instead"),
        ("windsurf", ".windsurf/rules/a.md", {".devin/rules/b.md": "Be brief."}, "reads .devin/rules instead"),
        ("codex", "AGENTS.md", {"AGENTS.override.md": "Be brief."}, "reads AGENTS.override.md instead"),
        ("copilot", ".github/instructions/a.md", {}, "end in .instructions.md"),
        ("copilot", ".github/a.instructions.md", COPILOT, "only from .github/instructions"),
        ("cursor", ".cursor/rules/a.md", {}, "end in .mdc"),
        ("cursor", ".cursor/a.mdc", {}, "only from .cursor/rules"),
    ],
)
def test_a_file_that_never_loads_is_reported(repo, agent, path, others, words):
    (found,) = repo.write({path: TEXT, **others}).findings("unread-instructions")
    assert (found["path"], found["contexts"], found["severity"]) == (path, [agent], "warning")
    assert words in found["message"]
    assert not is_sent(repo, agent)


def test_nested_files_with_no_bridge_are_one_finding_and_a_link_mends_each(repo):
    repo.write({"AGENTS.md": "Be brief.", "a/AGENTS.md": TEXT, "b/AGENTS.md": prose(50), "a/x.py": ""})
    repo.write({"c/AGENTS.md": "Use tabs."})
    assert repo.write({".claude/settings.json": "{}"}).findings() == []
    (found,) = repo.link("CLAUDE.md", "AGENTS.md").findings()
    assert "3 files (a/AGENTS.md, b/AGENTS.md, c/AGENTS.md)" in found["message"]
    assert not is_sent(repo, "claude", "--touch", "a/x.py")
    (left,) = repo.link("a/CLAUDE.md", "AGENTS.md").findings()
    assert [found["path"] for found in left["parts"]] == ["b/AGENTS.md", "c/AGENTS.md"]
    assert is_sent(repo, "claude", "--touch", "a/x.py")


def test_a_claude_md_in_a_subfolder_hides_the_top_agents_md_there(repo):
    (found,) = repo.write({"AGENTS.md": TEXT, "web/CLAUDE.md": "Use tabs."}).findings()
    assert "when it starts in web/" in found["message"]
    assert not is_sent(repo, "claude", cwd="web")
    assert repo.link("CLAUDE.md", "AGENTS.md").findings() == []
    assert is_sent(repo, "claude", cwd="web")


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md"},
        {"AGENTS.md": TEXT, "CLAUDE.md": "See AGENTS.md."},
        {"AGENTS.md": TEXT, "CLAUDE.md": prose(100, 1)},
        {"AGENTS.md": TEXT, "CLAUDE.local.md": TEXT},
        {"AGENTS.md": "", "CLAUDE.local.md": "Be brief."},
        {"CLAUDE.md": "For the web app, read web/AGENTS.md.", "web/AGENTS.md": TEXT},
        {"CLAUDE.md": "Be brief.", "templates/app/AGENTS.md": TEXT},
        {".cursor/rules/README.md": TEXT, ".cursor/rules/archive/a.md": TEXT},
        {".cursor/rules/a.md": TEXT, ".cursor/rules/b.mdc": "---\nalwaysApply: true\n---\nRead a.md."},
        {".cursor/rules/a.md": TEXT, "promptlint.toml": 'exclude = ["a.md"]'},
        {".github/instructions/a.md": TEXT, ".github/copilot-instructions.md": "@instructions/a.md"},
    ],
)
def test_text_that_arrives_or_is_set_aside_passes(repo, files):
    assert repo.write(files).findings("unread-instructions") == []


@pytest.mark.parametrize("order", ["Read each package's AGENTS.md first.", "See `packages/*/AGENTS.md`."])
def test_nested_files_that_the_top_file_sends_the_agent_to_pass(repo, order):
    repo.write({"CLAUDE.md": "Be brief.\n", "packages/web/AGENTS.md": "Use the design tokens.\n"})
    assert len(repo.findings("unread-instructions")) == 1
    assert repo.write({"CLAUDE.md": order}).findings("unread-instructions") == []


@pytest.mark.parametrize("bridge", ["@AGENTS.md", "Follow AGENTS.md."])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Be brief.", 1),
        ("Conventions are in subdirectory `AGENTS.md` files.", 0),
        ("Each crate has its own AGENTS.md.", 0),
        ("See a/AGENTS.md, b/AGENTS.md and c/AGENTS.md.", 0),
        ("See a/AGENTS.md.", 1),
    ],
)
def test_the_top_file_may_send_the_model_to_those_in_subfolders(repo, bridge, text, count):
    repo.write({"CLAUDE.md": bridge, "AGENTS.md": text, "web/AGENTS.md": TEXT})
    assert len(repo.findings("unread-instructions")) == count


def test_a_large_set_of_rules_is_the_agents_own_version(repo):
    repo.write({"CLAUDE.md": "Be brief.", "AGENTS.md": TEXT, ".claude/rules/a.md": prose(100, 1)})
    assert len(repo.findings("unread-instructions")) == 1
    assert repo.write({".claude/rules/b.md": prose(300, 2)}).findings("unread-instructions") == []


def test_what_a_project_generator_wrote_is_no_sign_of_claude(repo):
    generated = "<!-- BEGIN:web-rules -->\nRead the framework's guide.\n<!-- END:web-rules -->\n"
    repo.write({"AGENTS.md": TEXT, "web/CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": generated})
    assert repo.findings("unread-instructions") == []
    assert len(repo.write({"web/AGENTS.md": f"{generated}\nUse tabs.\n"}).findings("unread-instructions")) == 1


@pytest.mark.parametrize(("scope", "count"), [("'__never__'", 0), ("src/**", 1)])
def test_a_misnamed_rule_passes_if_it_is_meant_never_to_load(repo, scope, count):
    rule = f"---\napplyTo: {scope}\n---\nNotes on the last task.\n"
    repo.write({".github/copilot-instructions.md": "Be brief.\n", ".github/instructions/notes.instruction.md": rule})
    assert len(repo.findings("unread-instructions")) == count
