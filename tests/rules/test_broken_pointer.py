import pytest

from helpers import prose
from rule_helpers import CLAUDE_SKILL, skill

FILES = {"docs/testing.md": "Use pytest.", "web/docs/style.md": "Use tabs.", ".gitignore": "docs/api/\n"}


@pytest.mark.parametrize(
    "text",
    [
        "When you change the format, read `docs/wire.md`.",
        "See [the format](docs/wire.md#header) for details.",
        "[Das Format](docs/wire.md)",
        "修改格式时，请阅读并遵循 `docs/wire.md`。",
        "The format is documented in\ndocs/wire.md.",
        "Before a change, read:\n\n- `docs/testing.md`\n- **docs/wire.md**: the format",
        "When you create a message that does not exist yet, read and follow `docs/wire.md`.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_order_to_read_a_missing_file_is_reported_at_its_line(repo, text, line_end):
    text = f"\ufeff# Guide\n\n<!-- a\nnote -->\n\n{text}\n"
    (found,) = repo.write(FILES | {"CLAUDE.md": text.replace("\n", line_end)}).findings()
    assert (found["rule"], found["line"]) == ("broken-pointer", text[: text.index("wire.md")].count("\n") + 1)
    assert repo.write({"docs/wire.md": "A"}).findings() == []


@pytest.mark.parametrize(
    "text",
    [
        "Read `docs/testing.md`, `docs/style.md`, `style.md` and `docs/Testing.md`.",
        "Read `docs/wire.md` if it exists.",
        "Read the page of the module, e.g. `docs/wire.md`.",
        "Read `docs/<module>.md`, `docs/*.md`, `docs/{a}/b.md`, `$HOME/a.md` and `path/to/a.md`.",
        "Read `docs/api/index.md`.",
        "1. Read `docs/wire.md`.\n2. If that does not exist yet, create it.",
        "Before you edit package P, read `docs/P/wire.md`.",
        "Read `docs/style.md` / `docs/wire.md` for the conventions.",
        "Read `docs/wire.md` or `docs/style.md`.",
        "Read `../other/docs/wire.md`, `~/wire.md` and https://example.com/docs/wire.md.",
        "Read `other-service/docs/wire.md`.",
        "```\nRead docs/wire.md.\n```",
        'Write links so: "See [the format](wire.md)".',
        "Keep notes: append them to `docs/notes.md`.\n\nRead `docs/notes.md` first.",
        "`docs/wire.md` was our first page.",
        "See [docs/wire.md](https://example.com/wire).",
        "Write `[the format](wire.md)`.",
        "When someone types `/command`, read `docs/command.md`.",
        "Good pattern:\n\n- The details live in `docs/wire.md`",
        "Then tell the user:\n\n> Reports saved:\n> - [Wire](wire.md)",
        "If it exists, read and follow `docs/wire.md`.",
        "Handlers are in `web/handlers.py`.",
        "Read all .md files.",
        "The plans are in `../hub/docs/`:\n\n- Read `docs/wire.md` first.",
        "The sibling hub repository has the plans.\n\n- Read `docs/wire.md` first.",
        "Call it so: `/review docs/wire.md`.",
        "Are there rules for the format? (check `docs/wire.md`)",
    ],
)
def test_examples_placeholders_and_files_from_elsewhere_pass(repo, text):
    assert repo.write(FILES | {"CLAUDE.md": text}).findings() == []


def test_a_skill_is_held_to_its_own_files_only(repo):
    body = "See `references/api.md`. Read `tasks/current.md` and `PLAN.md`.\n"
    (found,) = repo.write({CLAUDE_SKILL: skill() + body}).findings()
    assert "references/api.md" in found["message"]


def test_files_that_this_clone_lacks_pass(repo):
    modules = '[submodule "e"]\n\tpath = docs/engine\n'
    repo.commit(FILES | {"CLAUDE.md": "Read docs/testing.md and docs/engine/a.md.", ".gitmodules": modules})
    repo.git("sparse-checkout", "set", "web")
    assert repo.findings() == []


def test_a_rule_may_name_a_neighbouring_repository(repo):
    assert repo.write({".claude/rules/a.md": "Read `../handbook/rules/git.md`."}).findings() == []


def test_a_moved_file_is_named(repo):
    (found,) = repo.write(FILES | {"CLAUDE.md": "Read docs/old/testing.md."}).findings()
    assert "docs/testing.md" in found["help"]


def test_another_folders_readme_is_not_offered_as_the_moved_file(repo):
    (found,) = repo.write(FILES | {"CLAUDE.md": "Read docs/plans/README.md.", "web/README.md": "A"}).findings()
    assert "web/README.md" not in found["help"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_sample_of_markdown_may_hold_code_blocks(repo, line_end):
    sample = "```markdown\n# Title\n\n```sh\nmake\n```\n\n- [Related](docs/related.md)\n```\n"
    text = f"Write pages so:\n\n{sample}\nRead `docs/wire.md`.\n"
    (found,) = repo.write(FILES | {"CLAUDE.md": text.replace("\n", line_end)}).findings()
    assert "docs/wire.md" in found["message"]
    assert found["line"] == text.count("\n")


@pytest.mark.parametrize(
    ("folder", "count"), [("templates/api", 0), ("src/Shop.Template/api", 0), ("research/tool", 0), ("src/api", 1)]
)
def test_a_template_may_name_files_of_the_project_that_is_made_from_it(repo, folder, count):
    repo.write(FILES | {"CLAUDE.md": "Be brief.", f"{folder}/CLAUDE.md": "Read `docs/wire.md`."})
    assert len(repo.findings("broken-pointer")) == count


def test_the_pointer_of_an_extracted_section_breaks_with_its_file(repo):
    repo.commit({"AGENTS.md": f"# Shop\n\nBe brief.\n\n## Release process\n\n{prose(1200)}"})
    assert repo.run("extract").exit_code == 0
    assert repo.findings("broken-pointer") == []
    repo.git("clean", "-fdq")
    assert [found["path"] for found in repo.findings("broken-pointer")] == ["AGENTS.md"]


def test_a_plain_order_to_read_a_source_file_counts(repo):
    (found,) = repo.write(FILES | {"CLAUDE.md": "See `web/client.ts` for the pattern."}).findings()
    assert "web/client.ts" in found["message"]


def test_a_file_full_of_broken_pointers_is_one_finding(repo):
    (found,) = repo.write({"CLAUDE.md": "".join(f"- [Page](docs/{n}.md)\n" for n in range(9))}).findings()
    assert "9 files" in found["message"]


def test_a_file_with_nearly_that_name_is_offered(repo):
    (found,) = repo.write({"CLAUDE.md": "Read `docs/login-flow.md`.\n", "docs/login-flow-2.md": ""}).findings()
    assert found["help"].startswith("if it is now docs/login-flow-2.md")


def test_a_file_to_check_for_may_be_absent(repo):
    assert repo.write({"CLAUDE.md": "Check for a template (`docs/pr.md`).\n", "docs/a.md": ""}).findings() == []


def test_a_block_that_a_tool_adds_speaks_of_its_own_documents(repo):
    text = "Be brief.\n\n<!-- BEGIN TRACKER INTEGRATION -->\nSee docs/start.md.\n<!-- END TRACKER INTEGRATION -->\n"
    assert repo.write({"CLAUDE.md": text}).findings() == []


def test_the_new_place_of_a_relative_link_is_relative_too(repo):
    (found,) = repo.write({".claude/rules/a.md": "See [this](../../old/api.md).\n", "docs/api.md": ""}).findings()
    assert found["help"].startswith("if it is now ../../docs/api.md,")


def test_a_quotation_of_several_sentences_is_no_pointer(repo):
    text = 'Answer with "A label is needed. See docs/labels.md."\n\nSay "done". See docs/steps.md.\n'
    (found,) = repo.write({"CLAUDE.md": text}).findings("broken-pointer")
    assert "docs/steps.md" in found["message"]


def test_many_files_that_miss_the_same_file_are_one_finding(repo):
    files = {"CLAUDE.md": "Read docs/wire.md.", "AGENTS.md": "Read docs/wire.md. See docs/old.md."}
    repo.write(FILES | files | {"web/CLAUDE.md": "See [it](../docs/wire.md).", "db/CLAUDE.md": "Read db/tables.md."})
    findings = {found["path"]: found for found in repo.findings("broken-pointer")}
    assert findings.keys() == {"AGENTS.md", "db/CLAUDE.md"}
    assert "docs/wire.md (from AGENTS.md:1, CLAUDE.md:1, web/CLAUDE.md:1)" in findings["AGENTS.md"]["message"]


@pytest.mark.parametrize(
    ("missing", "other", "is_offered"),
    [
        ("web/config/types.ts", "web/checks/types.ts", False),
        ("web/config/types.ts", "web/config/inner/types.ts", True),
        ("web/old/routes.ts", "web/new/routes.ts", True),
        ("web/config/DevicePicker.tsx", "app/parts/DevicePicker.tsx", True),
        ("web/process-video.ts", "web/probe-video.ts", False),
        ("web/api_client.js", "web/ApiClient.ts", True),
        ("docs/design.md", "packages/net/design.md", False),
        (".claude/skills/css/code-style.md", ".claude/skills/k8s/code-style.md", False),
        (".claude/commands/explorer.md", ".claude/notes/explorer.md", False),
        ("docs/phase-1.md", "docs/phase-2.md", False),
    ],
)
def test_only_a_likely_successor_is_offered(repo, missing, other, is_offered):
    (found,) = repo.write({"CLAUDE.md": f"See `{missing}`.", "web/config/main.ts": "", other: ""}).findings()
    assert (other in found["help"]) == is_offered


def test_an_archive_is_not_kept_up_to_date(repo):
    text = "---\nname: a\ndescription: A.\n---\nRead docs/wire.md."
    repo.write(FILES | {".claude/agents/archive/a.md": text})
    assert repo.findings() == []
    assert len(repo.write({".claude/agents/b.md": text.replace("name: a", "name: b")}).findings()) == 1


def test_a_comment_in_a_code_block_does_not_end_it(repo):
    text = "# A\n\n```sh\n# Then\nsee docs/log.md\n```\n\n## B\n\nRead docs/wire.md.\n"
    (found,) = repo.write(FILES | {"CLAUDE.md": text}).findings()
    assert (found["line"], "docs/wire.md" in found["message"]) == (10, True)


def test_pointers_into_one_missing_folder_are_one_finding(repo):
    repo.write(FILES | {f".claude/rules/{name}.md": f"See docs/commands/{name}.md." for name in "abc"})
    assert len(repo.findings("broken-pointer")) == 1


def test_each_skill_has_its_own_references(repo):
    repo.write({f".claude/skills/{name}/SKILL.md": skill() + f"See references/{name}.md." for name in "abc"})
    assert len(repo.findings("broken-pointer")) == 3
    assert len(repo.write({"CLAUDE.md": "See references/a.md."}).findings("broken-pointer")) == 3  # a copy


def test_another_repository_excuses_only_its_own_section(repo):
    text = "# A\n\nThe plans are in `../hub/docs/`.\n\n# B\n\nRead `docs/wire.md`, then read `docs/keys.md`.\n"
    (found,) = repo.write({"CLAUDE.md": text}).findings()
    assert len(found["parts"]) == 2


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Read `docs/wire.md`.", 0),
        ("Read `.claude/rules/style.md`.", 0),
        ("Read `.claude/skills/b/SKILL.md`.", 1),
        ("Read `references/wire.md`.", 1),
        ("See [the format](docs/wire.md).", 1),
    ],
)
def test_a_plugin_may_speak_of_its_users_files(repo, text, count):
    repo.write(FILES | {".claude-plugin/plugin.json": '{"name": "p"}', "skills/b/SKILL.md": skill()})
    assert len(repo.write({"skills/a/SKILL.md": skill() + text}).findings("broken-pointer")) == count


def test_an_installed_skill_answers_only_for_its_own_parts(repo):
    repo.write(
        FILES
        | {CLAUDE_SKILL: skill() + "Read docs/wire.md.\n\nSee references/api.md.", "skills-lock.json": '{"a": {}}'}
    )
    (found,) = repo.findings()
    assert (found["parts"], "the skill has no references/" in found["help"]) == ([], True)


def test_a_command_that_an_installer_keeps_a_hash_of_is_not_the_repositorys_own(repo):
    assert repo.write(FILES | {".claude/commands/go.md": "Read docs/wire.md.\n"}).findings("broken-pointer")
    repo.write({".kit/file-hashes.json": f'{{".claude/commands/go.md": "{"0f" * 32}"}}'})
    assert repo.findings("broken-pointer") == []


def test_the_pointers_of_many_skills_are_one_finding(repo):
    repo.write({f".claude/skills/{name}/SKILL.md": skill() + f"See references/{name}.md." for name in "abcd"})
    assert len(repo.findings("broken-pointer")) == 1


@pytest.mark.parametrize(
    ("missing", "there", "offered"),
    [
        (".opencode/agent/lead.md", ".claude/agents/lead.md", ".claude/agents/lead.md"),
        ("web/CLAUDE.md", "web/AGENTS.md", "web/AGENTS.md"),
        ("reference/dark-mode.md", ".claude/skills/a/references/dark-mode.md", "references/dark-mode.md"),
    ],
)
def test_a_successor_under_another_agents_name_or_within_the_skill(repo, missing, there, offered):
    (found,) = repo.write({CLAUDE_SKILL: skill() + f"See `{missing}`.", there: "Text."}).findings("broken-pointer")
    assert f"it is now {offered}," in found["help"]


@pytest.mark.parametrize(
    ("namespace", "home", "count"), [("Kit", ".kit-core", 0), ("kit", "_kit", 0), ("github", ".github", 1)]
)
def test_a_frameworks_command_is_not_the_repositorys_own(repo, namespace, home, count):
    assert repo.write(FILES | {f".claude/commands/{namespace}/go.md": "Read docs/wire.md.\n"}).findings(
        "broken-pointer"
    )
    assert len(repo.write({f"{home}/config.yaml": "a: 1\n"}).findings("broken-pointer")) == count


@pytest.mark.parametrize(("others", "count"), [(10, 1), (60, 0)])
def test_a_skill_of_a_copied_collection_may_lack_its_references(repo, others, count):
    repo.write({f".claude/skills/s{n}/SKILL.md": "---\ndescription: Small.\n---\nDo it.\n" for n in range(others)})
    repo.write({CLAUDE_SKILL: f"{skill()}Read `references/tracing.md`.\n"})
    assert len(repo.findings("broken-pointer")) == count
