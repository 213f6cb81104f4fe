"""Plain extract leaves text that would be missed and says why, and the plan still offers it."""

import pytest

from extracting import BODY, extract, instructions, snapshot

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
    ("line", "why"),
    [
        ("All commits must follow the house format.", "a duty for every commit or change"),
        ("A second look is mandatory by default.", "a duty for every commit or change"),
        ("Use subagents instead of doing it yourself.", "when to delegate"),
    ],
)
def test_a_standing_duty_is_not_hidden_behind_a_task(repo, line, why):
    repo.write({"CLAUDE.md": instructions(f"{BODY}{line}\n\n")})
    assert_left_for_a_person(repo, why, SECTION)


def test_a_duty_of_the_task_itself_moves(repo):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}Every release must have a note.\n\n")}))
    assert "must have a note" not in repo.read("CLAUDE.md")


def test_a_document_for_people_stays_whole(repo):
    repo.write({"CLAUDE.md": "# Shop\n\n@ARCHITECTURE.md\n", "ARCHITECTURE.md": instructions()})
    extract(repo)
    assert repo.read("ARCHITECTURE.md") == instructions()


def test_a_file_that_is_said_to_load_stays(repo):
    main = "# Shop\n\nUse tabs. See `release.md` (auto-loaded).\n"
    repo.write({"CLAUDE.md": main, ".claude/rules/release.md": f"# Release process\n\n{BODY}"})
    assert_left_for_a_person(repo, "CLAUDE.md counts on it", ".claude/rules/release.md")


def test_design_decisions_with_firm_rules_stay(repo):
    text = f"Read on.\n\n{BODY}Each hook MUST depend on the shop.\n\n"
    extract(repo.write({"CLAUDE.md": instructions(text, "Design decisions for a release")}), "--min-tokens", "100")
    assert BODY in repo.read("CLAUDE.md")


def test_a_move_that_leaves_most_of_the_text_warns(repo):
    repo.write({"CLAUDE.md": instructions("NEVER deploy at night.\n\n" * 20 + "Tag it.\n\n")})
    assert "of its text stays" in " ".join(extract(repo, "--section", SECTION).split())
