"""Plain extract leaves text that would be missed and says why, and the plan still offers it."""

import pytest

from extracting import BODY, extract, instructions, snapshot
from helpers import prose
from promptlint.advice import classify
from promptlint.advice.scoring import Score

SECTION = "CLAUDE.md#Release process"


def assert_left_for_a_person(repo, why, address):
    before = snapshot(repo)
    assert why in " ".join(extract(repo).split())
    assert snapshot(repo) == before
    extract(repo, "--plan", "plan.toml")
    assert address in repo.read("plan.toml")
    extract(repo, "--section", address)
    assert snapshot(repo).keys() - before.keys() - {"plan.toml"}


@pytest.mark.parametrize(
    "line",
    [
        "All commits must follow the house format.",
        "Each feature PR adds a note.",
        "**STRICT: never import the till from a view.**",
        "Do not leave a change unsigned before pushing.",
        "`routes.gen.ts` is generated; never edit it by hand.",
        "Never put an API key in a notebook.",
        "- After writing or modifying code",
        "Keep the mirror in sync when changing a fare.",
        "Update the tariff sheet in the same PR.",
        "After merging any new fares, always tag a release.",
        "Все коммиты должны быть подписаны.",
    ],
)
def test_a_standing_duty_stays_behind_while_its_section_moves(repo, line):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}{line}\n\n")}))
    assert line in repo.read("CLAUDE.md")
    assert BODY not in repo.read("CLAUDE.md")


def test_a_standing_duty_that_cannot_stay_behind_holds_its_section_back(repo):
    repo.write({"CLAUDE.md": instructions(f"{BODY}```\n1. Each feature PR adds a note.\n2. Tag it.\n```\n\n")})
    assert_left_for_a_person(repo, "what every commit or pull request needs", SECTION)


def test_a_numbered_step_of_a_workflow_does_not_move_alone(repo):
    steps = f"### 1. Branch\n\nAlways work on a branch of your own.\n\n### 2. Publishing\n\n{BODY}"
    extract(repo.write({"CLAUDE.md": instructions(steps, "Mandatory workflow")}))
    assert BODY in repo.read("CLAUDE.md")


@pytest.mark.parametrize(("heading", "moves"), [("Agent priorities", False), ("Fare zones", True)])
def test_the_agents_way_of_working_needs_more_certainty(repo, score_all, heading, moves):
    score_all(0.87)
    extract(repo.write({"CLAUDE.md": instructions(heading=heading)}))
    assert (BODY not in repo.read("CLAUDE.md")) == moves


def test_a_subsection_of_standing_rules_stays_while_the_rest_moves(repo):
    rules = "### Conventions\n\n- Always rebase at the start of every session.\n- Do not squash.\n- Never amend.\n"
    extract(repo.write({"CLAUDE.md": instructions(f"### Publishing a release\n\n{BODY}{rules}\n")}))
    assert rules in repo.read("CLAUDE.md")
    assert BODY not in repo.read("CLAUDE.md")


def test_a_duty_of_the_task_itself_moves(repo):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}Every release must have a note.\n\n")}))
    assert "must have a note" not in repo.read("CLAUDE.md")


@pytest.mark.parametrize("path", ["ARCHITECTURE.md", "docs/handbook.md"])
def test_a_document_for_people_stops_being_imported_if_most_of_it_could_move(repo, path):
    document = instructions().replace("Use tabs.", prose(300, 2))
    extract(repo.write({"CLAUDE.md": f"# Shop\n\n{prose(1500, 1)}@{path}\n", path: document}))
    assert repo.read(path) == document
    assert f"`{path}`" in repo.read("CLAUDE.md")
    assert f"@{path}" not in repo.read("CLAUDE.md")


def test_a_document_for_people_stays_whole_if_most_of_it_is_needed(repo):
    document = instructions().replace("## Style\n\nUse tabs.", f"## Mandatory rules\n\n{prose(1500, 2)}")
    repo.write({"CLAUDE.md": "# Shop\n\n@ARCHITECTURE.md\n", "ARCHITECTURE.md": document})
    assert_left_for_a_person(repo, "people read ARCHITECTURE.md too", "ARCHITECTURE.md#Release process")


def test_a_rule_with_a_part_for_everyday_work_does_not_move_whole(repo, score_all):
    score_all(0.95)
    naming = "## Naming conventions\n\nFiles are in lower case.\n"
    repo.write({".claude/rules/release.md": f"# Release process\n\n{BODY}{naming}"})
    assert "is for everyday work" in " ".join(extract(repo).split())
    assert naming in repo.read(".claude/rules/release.md")


@pytest.mark.parametrize(
    ("check", "line"),
    [
        ('assert "Tags are signed by" in open("CLAUDE.md").read()', "Tags are signed by the build."),
        ('assert_lists_all_tags(ROOT / "CLAUDE.md")', "`test_docs.py` compares the tags with this list."),
    ],
)
def test_a_section_that_a_test_reads_stays(repo, check, line):
    repo.write({"CLAUDE.md": instructions(f"{BODY}{line}\n\n"), "tests/test_docs.py": check})
    assert_left_for_a_person(repo, "tests/test_docs.py seems to check its text", SECTION)


def test_a_test_of_other_text_in_the_file_holds_nothing_back(repo):
    extract(repo.write({"CLAUDE.md": instructions(), "tests/test_docs.py": 'assert "## Style" in read("CLAUDE.md")'}))
    assert BODY not in repo.read("CLAUDE.md")


def test_a_template_that_is_linked_in_as_a_rule_is_not_cut(repo):
    repo.write({"cli/templates/guide.md": instructions(), "CLAUDE.md": "Hi.\n"})
    (repo.path / ".claude/rules").mkdir(parents=True)
    (repo.path / ".claude/rules/guide.md").symlink_to("../../cli/templates/guide.md")
    assert "the product may use its text" in " ".join(extract(repo).split())
    assert repo.read("cli/templates/guide.md") == instructions()
    assert repo.findings("oversized-section") == []


def test_text_in_an_unknown_language_moves_only_by_hand_and_gets_english_words(repo, score_all):
    score_all(0.99)
    text = "Når du lager et bygg, må du ikke slette det som ligger på serveren, og du må le av feil.\n" * 80
    repo.write({"CLAUDE.md": instructions(f"{text}\n")})
    assert_left_for_a_person(repo, "cannot tell standing rules from reference", SECTION)
    assert "first read `.claude/skills/" in repo.read("CLAUDE.md")


@pytest.mark.parametrize("above", ["Start-up (every session)", "Başlangıç (her konuşma başında)"])
def test_the_parts_of_what_every_session_does_stay(repo, score_all, above):
    score_all(0.99)
    extract(repo.write({"CLAUDE.md": instructions(f"### Fare zones\n\n{BODY}", above)}))
    assert BODY in repo.read("CLAUDE.md")


def test_a_file_that_is_said_to_load_stays(repo):
    main = "# Shop\n\nUse tabs. See `release.md` (auto-loaded).\n"
    repo.write({"CLAUDE.md": main, ".claude/rules/release.md": f"# Release process\n\n{BODY}"})
    assert_left_for_a_person(repo, "CLAUDE.md counts on it", ".claude/rules/release.md")


@pytest.mark.parametrize(("verb", "moves"), [("must be", False), ("is", True)])
def test_rules_need_more_certainty_than_a_description(repo, score_all, verb, moves):
    score_all(0.87)
    text = "".join(f"The fare of zone {n} {verb} rounded down once the discount has been taken.\n" for n in range(60))
    printed = extract(repo.write({"CLAUDE.md": instructions(f"{text}\n", "Fare rounding")}))
    assert (text not in repo.read("CLAUDE.md")) == moves
    assert ("it is full of rules" in printed) != moves


@pytest.mark.parametrize(("heading", "moves"), [("Key design decisions", False), ("Design of the fares", True)])
def test_firm_rules_move_only_under_a_heading_with_a_subject(repo, score_all, heading, moves):
    score_all(0.99)
    printed = extract(repo.write({"CLAUDE.md": instructions(f"{BODY}Each hook MUST depend on the shop.\n\n", heading)}))
    assert (BODY not in repo.read("CLAUDE.md")) == moves
    assert ("no subject of its own" in printed) != moves


def test_a_doubt_holds_back_only_the_part_that_it_is_about(repo, score_all):
    score_all(0.87)
    rules = "".join(f"The fare of zone {n} must be rounded down.\n" for n in range(40))
    extract(repo.write({"CLAUDE.md": instructions(f"### Rounding\n\n{rules}\n### Zone maps\n\n{BODY}", "Fares")}))
    assert rules in repo.read("CLAUDE.md")
    assert BODY not in repo.read("CLAUDE.md")


def test_a_move_that_leaves_most_of_the_text_warns(repo):
    repo.write({"CLAUDE.md": instructions("NEVER deploy at night.\n\n" * 20 + "Tag it.\n\n")})
    assert "of its text stays" in " ".join(extract(repo, "--section", SECTION).split())


@pytest.mark.parametrize(
    ("heading", "moves"),
    [
        ("Law 7: Round once", False),
        ("Never do these unasked", False),
        ("Before writing code: fares", False),
        ("Refund rounding", True),
    ],
)
def test_a_numbered_law_stays(repo, score_all, heading, moves):
    score_all(0.95)
    repo.write({"CLAUDE.md": instructions(heading=heading)})
    assert ("Nothing to move" not in extract(repo)) == moves


@pytest.mark.parametrize(
    ("ending", "stays"),
    [
        ("**Do not make one module import another.**", True),
        ("**Do not change this without a review.**", False),
        ("---\n\nLast updated: May 2026", True),
    ],
)
def test_a_line_that_closes_more_than_its_section_stays(repo, ending, stays):
    text = f"# Shop\n\n## Modules\n\n### Till\n\nIt is small.\n\n### Refunds\n\n{BODY}{ending}\n\n## Style\n\nTabs.\n"
    repo.write({"CLAUDE.md": text})
    extract(repo, "--section", "CLAUDE.md#Refunds")
    assert (ending in repo.read("CLAUDE.md")) == stays


def test_a_rule_on_one_subject_is_not_cut_to_pieces(repo, monkeypatch):
    def score_units(units, _):
        return {unit: Score(0.95 if "Fee" in unit.heading else 0.5, "task") for unit in units}

    monkeypatch.setattr(classify, "score_units", score_units)
    parts = "".join(f"## {heading}\n\n{prose(900)}" for heading in ("Purpose", "Fee schedule", "Fee waivers"))
    repo.write({".claude/rules/refunds.md": f"# Refunds\n\n{parts}"})
    extract(repo)
    (skill,) = repo.path.glob(".claude/skills/*/SKILL.md")
    assert "## Purpose" in skill.read_text()


@pytest.mark.parametrize(
    ("heading", "body", "why"),
    [
        ("Passenger privacy rules", BODY, "rules on security or privacy"),
        (
            "Ledger",
            "".join(f"- ALWAYS name column {name}\n" for name in "abcdef") + f"\n{prose(3000)}",
            "full of rules",
        ),
    ],
    ids=["privacy", "capitals"],
)
def test_rules_that_any_change_can_break_stay(repo, score_all, heading, body, why):
    score_all(0.95)
    repo.write({"CLAUDE.md": instructions(body, heading)})
    assert_left_for_a_person(repo, why, f"CLAUDE.md#{heading}")


def test_an_order_for_all_of_a_kind_stays_when_a_whole_rule_moves(repo):
    line = "All queries MUST go through `ledger.py`."
    extract(repo.write({".claude/rules/releases.md": f"# Release process\n\n{line}\n\n{BODY}"}))
    assert line in repo.read(".claude/rules/releases.md")
    assert BODY not in repo.read(".claude/rules/releases.md")


def test_a_duty_that_cannot_stay_alone_does_not_take_the_others_along(repo):
    duties = "Never push to main.\n\nNever commit a password like the one above.\n\n"
    extract(repo.write({"CLAUDE.md": instructions(BODY + duties)}))
    assert "Never push to main." in repo.read("CLAUDE.md")
    assert BODY not in repo.read("CLAUDE.md")


def test_the_parts_of_a_rule_on_privacy_stay_too(repo, score_all):
    score_all(0.95)
    rule = f"# Privacy rules\n\n## Rule 1: Hashing\n\n{BODY}## Rule 2: Masking\n\n{prose(900, 1)}"
    extract(repo.write({".claude/rules/privacy.md": rule}))
    assert repo.read(".claude/rules/privacy.md") == rule
