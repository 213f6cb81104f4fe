import pytest

from helpers import prose
from rule_helpers import assert_fixed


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


def test_a_missing_file_is_matched_with_its_nearest_namesake(repo):
    repo.write({"web/CLAUDE.md": "@old/api.md\n", "a/api.md": "A", "web/b/c/d/api.md": "B", "web/e/api.md": "C"})
    (found,) = repo.findings("broken-import")
    assert found["help"] == "did you mean @e/api.md?"


def test_an_import_that_climbs_past_the_file_that_it_means_is_reported(repo):
    assert repo.write({"CLAUDE.md": "@../AGENTS.md\n"}).findings() == []
    (found,) = repo.write({"AGENTS.md": "Use tabs."}).findings()
    assert (found["rule"], found["help"]) == ("broken-import", "write @AGENTS.md")


def test_opencodes_instructions_must_name_files(repo):
    config = '{"instructions": [\n"docs/a.md", "docs/*.txt", "NOTES.local.md",\n"docs/gone.md"]}'
    (found,) = repo.write({"opencode.json": config, "docs/a.md": "Use tabs."}).findings()
    assert (found["rule"], found["line"]) == ("broken-import", 3)


def test_many_broken_imports_in_one_file_are_one_finding(repo):
    files = {f"notes/{name}.md": prose(50) for name in "abc"}
    (found,) = repo.write(files | {".claude/CLAUDE.md": "".join(f"@{path}\n" for path in files)}).findings()
    assert len(found["parts"]) == 3
    repo.run("check", "--fix")
    assert repo.findings("broken-import") == []


def test_an_example_of_an_import_passes(repo):
    assert repo.write({"CLAUDE.md": "Load a reference (e.g., @rules/general.md) when you need it."}).findings() == []


def test_a_namesake_far_away_is_not_offered(repo):
    (found,) = repo.write({"CLAUDE.md": "@DESIGN.md\n", "packages/net/DESIGN.md": "A"}).findings("broken-import")
    assert found["help"] == "correct the path or remove it"


def test_opencodes_missing_instructions_are_one_finding(repo):
    (found,) = repo.write({"opencode.json": '{"instructions": ["gone/a.md", "gone/b.md"]}'}).findings("broken-import")
    assert "likewise gone/b.md" in found["message"]


def test_a_scoped_rule_that_says_to_read_the_file_has_a_working_pointer(repo):
    rule = "---\npaths: src/**\n---\n{} @docs/a.md\n"
    repo.write({"src/a.py": "", "docs/a.md": "A", ".claude/rules/a.md": rule.format("Style:")})
    assert len(repo.findings("broken-import")) == 1
    assert repo.write({".claude/rules/a.md": rule.format("Read")}).findings("broken-import") == []


def test_a_bundlers_alias_in_a_code_span_is_no_import(repo):
    text = "- Styles load as `global.css → @ui/styles.css → parts.css`.\n"
    assert repo.write({".claude/rules/css.md": text, "ui/styles.css": "a {}\n"}).findings() == []


@pytest.mark.parametrize(("folder", "count"), [("web", 1), ("backup", 0)])
def test_imports_in_a_backup_are_not_checked(repo, folder, count):
    repo.write({"CLAUDE.md": "Hi.\n", f"{folder}/CLAUDE.md": "@docs/plan.md\n", "docs/plan.md": "The plan.\n"})
    assert len(repo.findings("broken-import")) == count
