"""`max-growth` in packages, scoped files and plugins."""

import pytest

from helpers import prose

BASE = ("--base", "HEAD")
SCOPE = "---\npaths: ['web/**']\n---\n"
ROOT, WEB, NEW = prose(900, 1), prose(120, 2), prose(300, 3)


@pytest.fixture
def monorepo(repo):
    files = {f"{folder}/CLAUDE.md": f"About {folder}.\n" for folder in ("api", "web/admin", "web/shop")}
    repo.commit(files | {"CLAUDE.md": ROOT, "web/CLAUDE.md": WEB, "promptlint.toml": "max-growth = 100"})
    return repo


def growth(repo):
    return [(found["path"], found["contexts"]) for found in repo.findings("always-loaded-growth", *BASE)]


def test_a_package_fails_once_although_others_lie_within_it(monorepo):
    monorepo.write({"web/CLAUDE.md": WEB + NEW})
    assert growth(monorepo) == [("web/CLAUDE.md", ["claude in web"])]
    assert monorepo.run("check", *BASE).exit_code == 1


@pytest.mark.parametrize("limit", ["100", '"5%"'])
def test_a_shared_file_is_reported_once(monorepo, limit):
    monorepo.commit({"promptlint.toml": f"max-growth = {limit}"})
    monorepo.write({"CLAUDE.md": ROOT + NEW, "api/CLAUDE.md": "About api, and more.\n"})
    assert growth(monorepo) == [("CLAUDE.md", ["claude"])]
    report = monorepo.report(*BASE)
    assert [change["name"] for change in report["comparison"]["packages"]] == ["claude in api"]
    assert all(package["total_tokens"] - package["base_tokens"] > 300 for package in report["packages"])


def test_two_growths_within_the_limit_add_up(monorepo):
    monorepo.write({"CLAUDE.md": ROOT + prose(60, 4), "api/CLAUDE.md": "About api.\n" + prose(60, 5)})
    assert growth(monorepo) == [("api/CLAUDE.md", ["claude in api"])]


def test_a_new_package_starts_from_what_an_agent_there_loaded_before(monorepo):
    assert growth(monorepo.write({"cli/CLAUDE.md": "Use click.\n"})) == []
    assert growth(monorepo.write({"cli/CLAUDE.md": NEW})) == [("cli/CLAUDE.md", ["claude in cli"])]


def test_a_deleted_package_saves_only_its_own_text(monorepo):
    monorepo.git("rm", "-rq", "api")
    (change,) = monorepo.report(*BASE)["comparison"]["packages"]
    assert -60 < change["change"] < 0


def test_a_renamed_package_has_not_grown(monorepo):
    monorepo.git("mv", "web", "site")
    assert growth(monorepo) == []
    renamed = {change["name"]: change["old_name"] for change in monorepo.report(*BASE)["comparison"]["packages"]}
    assert renamed["claude in site"] == "claude in web"


def test_a_scoped_file_counts_with_what_it_imports(monorepo):
    monorepo.write({".claude/rules/web.md": SCOPE + NEW})
    assert growth(monorepo) == [(".claude/rules/web.md", ["claude"])]
    monorepo.commit({"docs/api.md": NEW})
    assert growth(monorepo.write({"api/CLAUDE.md": "@../docs/api.md\n"})) == [("docs/api.md", ["claude"])]


@pytest.mark.parametrize(("path", "header"), [(".claude/rules/web.md", SCOPE), ("cli/CLAUDE.md", "")])
@pytest.mark.parametrize("source", ["CLAUDE.md", "docs/part.md"])
def test_text_that_only_moved_out_of_every_request_is_no_growth(monorepo, path, header, source):
    monorepo.commit({"CLAUDE.md": "@docs/part.md\n"} | {source: ROOT + NEW})
    monorepo.write({source: ROOT, path: header + NEW})
    assert growth(monorepo) == []
    assert [found for found, _ in growth(monorepo.write({path: header + NEW + prose(300, 6)}))] == [path]


def test_taking_up_another_agent_is_no_growth_of_each_package(repo):
    files = {f"p{n}/AGENTS.md": prose(300, n) for n in range(5)}
    repo.commit(files | {"AGENTS.md": "Root\n", "promptlint.toml": "max-growth = 100"})
    assert growth(repo.write({"opencode.json": "{}"})) == []
    assert growth(repo.write({"p0/GEMINI.md": NEW})) == [("p0/GEMINI.md", ["gemini in p0"])]


def test_an_agents_first_file_adds_only_what_it_did_not_load_before(repo):
    repo.commit({"AGENTS.md": ROOT, "promptlint.toml": "max-growth = 100"})
    repo.write({".claude/skills/ship/SKILL.md": "---\ndescription: Ship it.\n---\n"})
    claude, _ = repo.report(*BASE)["comparison"]["contexts"]
    assert (claude["before"] > 900, 0 < claude["change"] < 20, growth(repo)) == (True, True, [])


def test_a_copy_is_growth(monorepo):
    assert len(growth(monorepo.write({".claude/rules/web.md": SCOPE + ROOT}))) == 1


def test_a_skill_may_grow(monorepo):
    header = "---\nname: ship\ndescription: Ship it.\n---\n"
    monorepo.commit({".claude/skills/ship/SKILL.md": header})
    assert growth(monorepo.write({".claude/skills/ship/SKILL.md": header + NEW})) == []


def test_a_plugin_fails_when_its_listing_grows_but_not_when_it_is_renamed(repo):
    agent = "---\ndescription: {}\n---\nBody.\n".format
    repo.commit({".claude-plugin/plugin.json": '{"name": "kit"}', "promptlint.toml": "max-growth = 100"})
    assert growth(repo.write({"agents/a.md": agent("word " * 300)})) == [("agents/a.md", ["plugin kit"])]
    repo.commit()
    assert growth(repo.write({".claude-plugin/plugin.json": '{"name": "box"}'})) == []


def test_raising_or_dropping_the_budget_of_a_package_is_named(monorepo):
    monorepo.commit({"promptlint.toml": 'budgets = { "claude in api" = 2000, "claude in web" = 2000 }'})
    monorepo.write({"promptlint.toml": 'budgets = { "claude in api" = 3000 }'})
    assert monorepo.report(*BASE)["comparison"]["loosened"] == [
        "raises the budget of claude in api from 2,000 to 3,000",
        "removes the budget of claude in web, which was 2,000",
    ]
