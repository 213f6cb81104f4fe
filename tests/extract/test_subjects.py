"""What belongs together moves together, under a name and an occasion that say what it is."""

import re

import pytest

from extracting import BODY, extract, instructions, totals
from helpers import prose

CODE = {f"{folder}/part{number}.py": "" for folder in ("fares", "mail", "jobs", "admin") for number in range(4)}
STAYS = f"## Conventions\n\nThese apply to all code.\n\n{prose(5000, 99)}"


@pytest.fixture(autouse=True)
def sure_advice(score_all):
    score_all(0.95)


def sections(*names, level="###", words=700):
    return "".join(f"{level} {name}\n\n{prose(words, seed)}" for seed, name in enumerate(names, 1))


def run(repo, text, files=CODE):
    printed = extract(repo.write(files | {"CLAUDE.md": f"# Ferry Desk\n\nRun `make test`.\n\n{text}{STAYS}"}))
    return " ".join(printed.split())


def listed(repo, folder=".claude/skills"):
    return sorted(path.name for path in (repo.path / folder).iterdir())


def test_the_parts_of_one_subject_move_as_one_and_take_the_small_ones_along(repo):
    run(repo, f"## Booking model\n\n{sections('Voyage', 'Cabin', 'Ticket')}### Seat\n\nA seat has a number.\n\n")
    assert listed(repo) == ["booking-model"]
    assert "A seat has a number." in repo.read(".claude/skills/booking-model/SKILL.md")
    assert "###" not in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    "part",
    [
        "### Never sell a seat twice\n\nLock it first.\n\n",
        f"<!-- promptlint: ignore[oversized-section] -->\n### Seat\n\n{prose(500, 7)}",
        f"### Privacy rules\n\n{prose(500, 7)}",
    ],
    ids=["a ban", "silenced", "in doubt"],
)
def test_a_part_that_must_stay_keeps_its_subject_from_moving_whole(repo, part):
    run(repo, f"## Booking model\n\n{sections('Voyage', 'Cabin', 'Ticket')}{part}")
    assert listed(repo) == ["booking-model"]
    assert part in repo.read("CLAUDE.md")


def test_large_parts_of_a_list_of_subjects_get_a_skill_each(repo):
    run(repo, f"## Harbour services\n\n{sections('Crane scheduler', 'Tide cache', 'Pilot queue')}")
    assert listed(repo) == ["crane-scheduler", "pilot-queue", "tide-cache"]


def test_a_chapter_of_anything_lends_its_parts_no_name(repo):
    run(repo, f"## Ops and conventions\n\n{sections('Crane scheduler', 'Tides', 'Pilot queue', words=1500)}")
    assert "tides-reference" in listed(repo)
    assert "Ops" not in repo.read(".claude/skills/crane-scheduler/SKILL.md")


def test_sections_for_the_same_task_share_a_skill(repo):
    tree = "".join(f"- `fares/part{number}.py`\n" for number in range(2))
    run(repo, f"## Repository map\n\n`mail/`\n\n{BODY}## Folder layout\n\n{tree}\n{prose(700, 1)}", {})
    assert listed(repo) == ["project-structure"]


def test_neighbours_with_the_same_paths_share_a_rule(repo):
    run(repo, sections("Rounding in `fares/`", "Discounts in `fares/`", level="##"))
    assert listed(repo, ".claude/rules") == ["fares.md"]


def test_text_that_can_be_no_rule_is_grouped_as_skills_are(repo):
    parts = sections("Voyage (`fares/`)", "Cabin (`mail/`)", "Ticket (`jobs/`)")
    repo.commit({".gitignore": ".claude/\n"})
    run(repo, f"## Booking model\n\n{parts}")
    assert listed(repo, ".agents/skills") == ["booking-model"]


def test_a_note_on_many_moves_is_printed_once(repo):
    repo.commit({".gitignore": ".claude/\n"})
    printed = run(repo, sections("Crane scheduler", "Tide cache", "Pilot queue", level="##"))
    assert (printed.count("git ignores its link"), printed.count("SKILL.md [1]")) == (1, 3)


def test_a_rule_is_scoped_in_place_and_a_twin_without_scopes_points_to_it(repo):
    rule = f"# Fares\n\nRead this before editing `fares/`.\n\nNEVER drop a table.\n\n{BODY}"
    before = totals(repo.write(CODE | {".claude/rules/fares.md": rule, ".clinerules/fares.md": rule}))
    extract(repo)
    assert listed(repo, ".claude/rules") == ["fares.md"]
    assert repo.read(".claude/rules/fares.md").endswith(f'"fares/**"\n---\n\n{rule}')
    assert re.fullmatch(
        r"# Fares\n\n.*`.claude/rules/fares.md`.\n\nNEVER drop a table.\n\s*", repo.read(".clinerules/fares.md")
    )
    assert all(total < before[agent] for agent, total in totals(repo).items())


def test_a_text_of_many_agents_does_not_go_to_the_folder_of_one(repo):
    others = {"CLAUDE.md": "Be brief.\n", "GEMINI.md": "Be brief.\n", ".clinerules/a.md": "Be brief.\n"}
    extract(repo.write(others | {"AGENTS.md": instructions(), ".codex/config.toml": "", "opencode.json": "{}"}))
    assert BODY not in repo.read("AGENTS.md")
    assert not (repo.path / ".cline").exists()


@pytest.mark.parametrize(
    ("heading", "body", "name", "wording"),
    [
        ("Ferry Desk Quick Start", "", "quick-start", "Use when setting up or running the project locally"),
        ("App: Timetable editor", "", "timetable-editor", "Use when working on the timetable editor"),
        ("Map notes", "Tiles are in `mail/`.\n\n### Zoom\n\n### Icons", "map-notes", "involves zoom or icons"),
        ("Deploying", "", "deployment", "Use when deploying"),
        ("Acting on complaints", "", "acting-on-complaints", "Use when acting on complaints"),
        ("CLI reference", "", "cli-reference", "Use when a task involves the CLI"),
        ("Return trip", "A return trip has two legs, as all return trips do.", "return-trip", "involves return trips"),
        ("Form Component Rules", "Form components are plain.", "form-component-rules", "working on form components"),
        ("Cabin hold", "`holdCabin()` sets `held_until`.", "cabin-hold", "Cabin hold: holdCabin, held_until and more"),
        ("Tariffs", "These rules apply when importing a fare.", "tariffs-reference", "Use when importing a fare"),
    ],
)
def test_names_and_occasions(repo, heading, body, name, wording):
    run(repo, f"## {heading}\n\n{body}\n\n{BODY}", {})
    assert wording in repo.read(f".claude/skills/{name}/SKILL.md")


def test_the_pointer_to_a_rule_names_its_paths_for_an_agent_that_has_no_scopes(repo):
    text = instructions(f"See `fares/part0.py` and `fares/part1.py`.\n\n{BODY}", "Tariff engine")
    repo.write(CODE | {"AGENTS.md": text, "CLAUDE.md": "@AGENTS.md\n"})
    extract(repo, "--section", "AGENTS.md#Tariff engine", "--paths", "fares/**")
    assert "When working on the tariff engine, including `fares/`, first read" in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("Open faults (NOTES.md #4)", BODY),
        ("Stripe integration", BODY),
        (
            "Trying out fares",
            "```sh\n" + "python fares/part0.py --all && python fares/part1.py --quick\n" * 60 + "```\n\n",
        ),
    ],
    ids=["a cited document", "a folder of tests", "commands"],
)
def test_files_that_a_text_is_not_about_are_no_scope(repo, heading, body):
    tests = {f"tests/integration/test_{name}.py": "" for name in "abcd"}
    run(repo, f"## {heading}\n\n{body}", CODE | tests | {"NOTES.md": "Notes.\n"})
    assert not (repo.path / ".claude/rules").exists()
    assert listed(repo)


def test_a_file_that_is_named_after_the_subject_joins_its_folder(repo):
    files = {f"sms/part{number}.py": "" for number in range(3)} | {"jobs/sms_retry.py": ""}
    run(repo, f"## SMS\n\nSee `sms/part0.py` and `jobs/sms_retry.py`.\n\n{BODY}", CODE | files)
    assert BODY.strip() in repo.run("show", "--agent", "claude", "--text", "--touch", "jobs/sms_retry.py").stdout
    assert '"jobs/**"' not in repo.read(".claude/rules/sms.md")


def test_a_description_of_a_folder_does_not_load_with_its_neighbours(repo):
    run(repo, f"## Pricing (`fares/`)\n\nIt calls `mail/part0.py` and `mail/part1.py`.\n\n{BODY}")
    assert repo.read(".claude/rules/pricing.md").startswith('---\npaths:\n  - "fares/**"\n---')


def test_sections_on_tests_share_a_rule_of_that_name(repo, score_all):
    score_all(0.95, "files")
    run(repo, sections("Test naming", "Coverage of tests", level="##"), CODE | {"a.test.js": "", "tests/a.py": ""})
    assert listed(repo, ".claude/rules") == ["tests.md"]
