"""Which files a rule gets, and what becomes of the frontmatter that its author wrote."""

import pytest

from extracting import BODY, extract, instructions, snapshot
from helpers import prose
from promptlint.advice.globs.evidence import folders_named_by
from promptlint.advice.globs.path_index import PathIndex
from promptlint.advice.globs.scoped import work_out_scope
from promptlint.tree import WorkTree

SERVER = {f"server/{name}.py": "" for name in "abcdefgh"}
VIEWS = {f"web/{path}.tsx": "" for path in ("components/ui/button", "components/ui/dialog", "pages/cart", "pages/home")}
FILES = SERVER | VIEWS | {"web/package.json": "{}", "web/app.css": ""}
USAGE = """Read this before adding a dialog.

```tsx
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
```

"""
TRIGGER = "Use when a form or an API response is validated"


def loads_with(repo, path):
    return "import { Dialog }" in repo.run("show", "--agent", "claude", "--text", "--touch", path).stdout


def test_a_guide_to_components_loads_with_the_views_that_use_them(repo):
    repo.write(FILES | {"CLAUDE.md": instructions(USAGE + prose(900), "UI components")})
    extract(repo)
    assert loads_with(repo, "web/pages/cart.tsx")
    assert not loads_with(repo, "server/a.py")


def test_guidance_on_views_stays_where_most_commits_touch_them(repo):
    repo.commit(FILES | {"CLAUDE.md": instructions(heading="Adding a theme")})
    assert "**/*.tsx" in repo.run("extract", "--diff").stdout
    for number in range(25):
        repo.commit({"web/pages/cart.tsx": str(number)})
    assert "files that most changes touch" in extract(repo)
    assert BODY in repo.read("CLAUDE.md")


def test_rust_tests_in_a_module_are_in_scope_beside_those_in_a_folder(repo):
    tree = WorkTree(str(repo.write(SERVER | {"src/fare.rs": "", "tests/all.rs": ""}).path))
    assert "**/*.rs" in work_out_scope(["Testing"], "Put them in `#[cfg(test)]`.", tree).globs


def test_rules_for_css_also_load_with_components_that_hold_their_own(repo):
    tree = WorkTree(str(repo.write(SERVER | {"web/app.css": "", "web/Cart.vue": ""}).path))
    assert work_out_scope(["CSS conventions"], "Text.", tree).globs == ("**/*.css", "**/*.vue")


def test_a_sentence_that_mentions_a_language_is_no_scope(repo):
    tree = WorkTree(str(repo.write(FILES).path))
    assert work_out_scope(["Prefer the back end, and write plain HTML and CSS"], "Text.", tree).globs == ()


def test_the_views_of_a_native_app_are_its_source_files(repo):
    app = {f"lib/{name}.dart": "" for name in "abcdef"} | {"site/index.html": ""}
    tree = WorkTree(str(repo.write(SERVER | app).path))
    assert work_out_scope(["Localization"], "Translate each label.", tree).globs == ("**/*.dart",)


def test_a_rule_named_for_the_interface_loads_with_every_view(repo):
    tree = WorkTree(str(repo.write(FILES).path))
    assert "web/**/*.tsx" in work_out_scope(["UI規約"], "See `web/components/ui/button.tsx`.", tree).globs


def test_a_rule_with_globs_that_its_agent_ignores_is_scoped_whole(repo):
    repo.write(FILES | {".claude/rules/style.md": f'---\nglobs: "**/*.tsx"\n---\n{instructions()}'})
    extract(repo)
    assert repo.read(".claude/rules/style.md").endswith(f'paths:\n  - "**/*.tsx"\n---\n{instructions()}')


@pytest.mark.parametrize(("heading", "folders"), [("The plugin", ["plugin"]), ("From a shell (no plugin)", [])])
def test_a_heading_does_not_name_a_folder_that_it_rules_out(heading, folders):
    assert folders_named_by(heading, PathIndex([*FILES, "plugin/a.py", "plugin/b.py"])) == folders


def test_an_authors_description_stays(repo):
    rule = f"---\ndescription: {TRIGGER}\nalwaysApply: true\n---\n# Zod\n\n{prose(900)}"
    repo.write(FILES | {".cursor/rules/zod.mdc": rule})
    extract(repo)
    assert repo.read(".cursor/rules/zod.mdc") == rule.replace("alwaysApply: true", "alwaysApply: false")


def test_an_authors_globs_are_not_deleted_when_they_match_nothing(repo):
    rule = f"---\ndescription: {TRIGGER}\nglobs: forms/**\nalwaysApply: true\n---\n# Zod\n\n{prose(900)}"
    before = snapshot(repo.write(FILES | {".cursor/rules/zod.mdc": rule}))
    assert "its own globs fit no file here" in extract(repo)
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("habits", "moves"), [("", True), ("Use plan mode first, and `/compact` after it.\n\n", False)]
)
def test_the_agents_own_habits_stay(repo, habits, moves):
    repo.write({"CLAUDE.md": instructions(habits + prose(900))})
    assert ("Nothing to move" not in extract(repo)) == moves


def globs_of(repo, heading, text, files):
    repo.write(FILES | dict.fromkeys(files, ""))
    return work_out_scope([heading], text, WorkTree(str(repo.path.resolve()))).globs


def test_tests_outside_a_test_folder_are_in_scope(repo):
    assert "**/tests.*" in globs_of(repo, "Testing", "Mock the clock.", ["shop/tests.py", "web/tests/cart.ts"])
    assert "**/*.rs" in globs_of(repo, "Testing", "Use `#[cfg(test)]`.", ["cli/main.rs"])


def test_rules_for_a_template_load_with_its_generator(repo):
    files = ["cli/template/domain/model.rs", "cli/generators/domain.rs"]
    assert "cli/generators/**" in globs_of(repo, "Domain layer", "See `cli/template/domain/model.rs`.", files)


def test_a_feature_in_a_crowded_folder_gets_a_pattern_for_its_files(repo):
    helpers = {f"helpers/other{number}.js": "" for number in range(40)}
    own = {"helpers/meetingEngine.js": "", "helpers/meetingNotes.js": "", "web/MeetingCard.tsx": ""}
    text = f"`helpers/meetingEngine.js` polls, and `helpers/meetingNotes.js` stores.\n\n{prose(900)}"
    repo.write(FILES | helpers | own | {"CLAUDE.md": instructions(text, "Meeting detection")})
    extract(repo, "--section", "CLAUDE.md#Meeting detection", "--to", "rule")
    shown = {path: repo.run("show", "--agent", "claude", "--text", "--touch", path).stdout for path in own}
    assert all("polls, and" in text for text in shown.values())
    assert "polls, and" not in repo.run("show", "--agent", "claude", "--text", "--touch", "helpers/other1.js").stdout


def test_a_subsection_that_names_no_files_takes_those_of_its_section(repo):
    parts = f"It is in `till/open.go` and `till/close.go`.\n\n### Rounding\n\n{prose(900)}"
    repo.write(FILES | {"till/open.go": "", "till/close.go": "", "CLAUDE.md": instructions(parts, "Cash handling")})
    extract(repo, "--section", "CLAUDE.md#Rounding", "--to", "rule")
    (rule,) = repo.path.glob(".claude/rules/*.md")
    assert '"till/**"' in rule.read_text()


def test_test_data_can_be_a_scope(repo):
    files = ["testdata/diff/a/old.sql", "diff/diff_test.go"]
    assert globs_of(repo, "Diff tests (testdata/diff/)", "One folder a case.", files) == ("testdata/diff/**",)
    assert "testdata/diff/**" in globs_of(repo, "Testing", "Cases are in `testdata/diff/`.", files)


def test_source_in_the_root_is_evidence_but_its_settings_are_not(repo):
    files = ["loop.sh", "breaker.sh", "vite.config.ts", "setup.py"]
    assert globs_of(repo, "Exits", "See `loop.sh` and `breaker.sh`.", files) == ("breaker.sh", "loop.sh")
    assert globs_of(repo, "Exits", "See `vite.config.ts` and `setup.py`.", files) == ()


def test_a_word_of_a_heading_can_be_a_folders_name_by_chance(repo):
    files = ["contracts/default.ccl", *(f".github/workflows/{name}.yml" for name in "abcde")]
    assert globs_of(repo, "API contracts", "Keep each endpoint stable.", files) == ()
    assert globs_of(repo, "GitHub issues", "Open one for each branch.", files) == ()
    assert globs_of(repo, "Contracts", "See `contracts/default.ccl`.", files) == ("contracts/**",)


def test_an_imported_rule_is_scoped_by_its_authors_globs(repo):
    rule = f'---\nglobs: "**/*.tsx"\n---\n# Dialogs\n\n{USAGE}{prose(900)}'
    repo.write(FILES | {"CLAUDE.md": "# Shop\n\n- @.claude/rules/style.md\n", ".claude/rules/style.md": rule})
    extract(repo)
    assert 'paths:\n  - "**/*.tsx"' in repo.read(".claude/rules/style.md")
    assert "@" not in repo.read("CLAUDE.md")


def test_a_text_about_files_that_are_elsewhere_gets_no_scope_by_chance(repo):
    here = "Compare `till/open.go` and `till/close.go`."
    files = ["till/open.go", "till/close.go"]
    assert globs_of(repo, "The proxy", here, files) == ("till/**",)
    assert globs_of(repo, "The proxy", f"`proxy/` has `proxy/main.py` and `proxy/log.py`. {here}", files) == ()


def test_a_star_stands_for_a_folder_that_globs_cannot_name(repo):
    files = [f"app/(shop)/{name}/page.ts" for name in ("cart", "help", "home", "news", "team", "terms")]
    text = "See `app/(shop)/cart/page.ts` and `app/(shop)/cart/`."
    assert globs_of(repo, "Basket totals", text, files) == ("app/*/cart/**",)


def test_a_name_that_fits_several_products_means_the_one_in_the_heading(repo):
    files = [f"{product}/api/{name}.cs" for product in ("Depot", "Ledger") for name in ("Program", "Startup")]
    assert globs_of(repo, "Depot notes", "See `api/Program.cs` and `api/Startup.cs`.", files) == ("Depot/**",)


def test_a_folder_of_placeholders_is_no_scope(repo):
    files = ["uploads/codes/.gitkeep", "uploads/photos/.gitkeep"]
    assert globs_of(repo, "Labels", "They go to `uploads/codes/` and `uploads/photos/`.", files) == ()


def test_a_rule_that_two_agents_link_to_is_scoped_in_place_for_both(repo):
    rule = f"---\nalwaysApply: true\n---\n# Server\n\n{prose(900)}"
    repo.write(FILES | {"rules/server.md": rule})
    for link in (".claude/rules/server.md", ".cursor/rules/server.mdc"):
        (repo.path / link).parent.mkdir(parents=True)
        (repo.path / link).symlink_to("../../rules/server.md")
    before = snapshot(repo)
    extract(repo, "--section", "rules/server.md", "--to", "rule")
    assert [path for path, content in snapshot(repo).items() if content != before.get(path)] == ["rules/server.md"]
    for agent in ("claude", "cursor"):
        assert BODY[:200] not in repo.run("show", "--agent", agent, "--text").stdout
        assert BODY[:200] in repo.run("show", "--agent", agent, "--text", "--touch", "server/a.py").stdout


def test_a_rule_whose_footer_says_that_it_is_generated_is_left_alone(repo):
    rule = f"# Server\n\n{prose(900)}<!-- AUTO-GENERATED by rulegen, do not edit -->\n"
    before = snapshot(repo.write(FILES | {".claude/rules/server.md": rule}))
    extract(repo)
    assert "rulegen" in repo.run("extract", "--section", ".claude/rules/server.md", "--to", "rule").stderr
    assert snapshot(repo) == before


def test_text_about_ci_loads_with_the_jobs_and_not_with_the_code_that_they_build(repo):
    text = f"## CI/CD\n\nThe jobs build `server/a.py` and `server/b.py`.\n\n{prose(900)}"
    repo.write(FILES | {"CLAUDE.md": f"# Shop\n\nBe brief.\n\n{text}", ".github/workflows/test.yml": ""})
    printed = repo.run("extract", "--section", "CLAUDE.md#CI/CD", "--to", "rule").stdout
    assert "loads with .github/workflows/**:" in printed


def test_text_about_end_to_end_tests_does_not_load_with_the_unit_tests(repo):
    tests = dict.fromkeys(["e2e/cart.spec.ts", "web/__tests__/cart.ts"], "")
    repo.write(FILES | tests | {"CLAUDE.md": f"# Shop\n\nBe brief.\n\n## E2E tests\n\n{prose(900)}"})
    assert "loads with e2e/**:" in repo.run("extract", "--section", "CLAUDE.md#E2E tests", "--to", "rule").stdout


def test_a_whole_rule_that_is_given_its_own_name_is_scoped_in_place(repo):
    repo.write(FILES | {".claude/rules/server.md": f"# Server\n\n{prose(900)}"})
    repo.run("extract", "--section", ".claude/rules/server.md", "--paths", "server/**", "--name", "server")
    assert repo.read(".claude/rules/server.md").startswith('---\npaths:\n  - "server/**"\n---')


def test_what_was_kept_behind_a_rules_pointer_is_not_moved_again(repo):
    part = f"## Troubleshooting\n\n{prose(1200)}"
    pointer = "When testing the server, first read `.claude/docs/server.md`.\n\n"
    files = {".claude/rules/server.md": f"# Server\n\n{pointer}## Style\n\n{prose(1500, 1)}{part}"}
    assert (
        "#Troubleshooting ->" in repo.write(files | {".claude/docs/server.md": "A.\n"}).run("extract", "--diff").stdout
    )
    assert "#Troubleshooting ->" not in repo.write({".claude/docs/server.md": part}).run("extract", "--diff").stdout
