"""Globs are checked against the code that uses the names in a text."""

import pytest

from extracting import extract, instructions
from helpers import prose

NAMES = "`PageCursor`, `encode_cursor` and `next_page`"
USES = "PageCursor(encode_cursor(next_page))\n"
OTHERS = {f"{folder}/part{number}.py": "pass\n" for folder in ("mail", "jobs", "admin", "auth") for number in range(10)}
PAGING = {"paging/cursor.py": USES, "paging/sizes.py": "pass\n"}
DESCRIPTION = f"`paging/cursor.py` and `paging/sizes.py` define {NAMES}.\n\n{prose(900)}"
ORDERS = DESCRIPTION + "A list must be paged, and it must have a limit. It should have an order.\n\n" * 4


def loads_with(repo, path):
    return "PageCursor" in repo.run("show", "--agent", "claude", "--text", "--touch", path).stdout


def with_users(*folders):
    return OTHERS | PAGING | {f"{folder}/list{number}.py": USES for folder in folders for number in range(2)}


@pytest.fixture(autouse=True)
def sure_advice(score_all):
    score_all(0.95)


def test_orders_load_with_the_code_that_uses_their_names(repo):
    repo.write(with_users("orders", "users") | {"CLAUDE.md": instructions(ORDERS, "Paging")})
    extract(repo)
    assert loads_with(repo, "paging/cursor.py")
    assert loads_with(repo, "orders/list0.py")
    assert not loads_with(repo, "mail/part0.py")


def test_a_description_keeps_its_own_folder_and_a_pointer(repo):
    repo.write(with_users("orders", "users") | {"CLAUDE.md": instructions(DESCRIPTION, "Paging")})
    extract(repo)
    assert loads_with(repo, "paging/cursor.py")
    assert not loads_with(repo, "orders/list0.py")
    assert "`.claude/rules/paging.md`" in repo.read("CLAUDE.md")


def test_orders_about_names_that_are_used_all_over_stay(repo):
    repo.write(with_users("mail", "jobs", "admin", "auth") | {"CLAUDE.md": instructions(ORDERS, "Paging")})
    assert "files that most changes touch" in extract(repo)
    assert loads_with(repo, "mail/part0.py")


def test_a_rule_chosen_by_hand_is_checked_too(repo):
    repo.write(with_users("orders", "users") | {"CLAUDE.md": instructions(ORDERS, "Paging")})
    extract(repo, "--section", "CLAUDE.md#Paging", "--to", "rule")
    assert loads_with(repo, "orders/list0.py")


def test_a_rule_for_a_language_is_not_scoped_to_its_examples(repo):
    scripts = {f"web/page{number}.ts": "" for number in range(60)}
    repo.write(with_users() | scripts | {".claude/rules/mypy-guidelines.md": f"# Types\n\n{DESCRIPTION}"})
    extract(repo)
    assert loads_with(repo, "mail/part0.py")
    assert not loads_with(repo, "web/page0.ts")


def test_conventions_of_the_main_language_stay(repo):
    text = instructions(DESCRIPTION, "Python style (PEP 8)")
    repo.write(with_users() | {"CLAUDE.md": text})
    extract(repo)
    assert repo.read("CLAUDE.md") == text


@pytest.mark.parametrize(("order", "moves"), [("Every list must call `encode_cursor`.", False), ("", True)])
def test_an_order_about_a_name_that_many_files_use_holds_its_section_back(repo, order, moves):
    users = {f"orders/list{number}.py": USES for number in range(12)}
    repo.write(OTHERS | users | {"CLAUDE.md": instructions(f"{order}\n\n{prose(900)}", "Keyset walking")})
    assert ("a rule about encode_cursor" not in extract(repo)) == moves
    assert (prose(900) not in repo.read("CLAUDE.md")) == moves


def test_a_rule_is_not_scoped_in_place_to_the_files_of_its_examples(repo):
    text = f"# Editor tools\n\nTry it on `mail/part0.py` and `mail/part1.py`.\n\n{prose(900)}"
    repo.write(OTHERS | {".claude/rules/editor.md": text})
    extract(repo)
    assert "paths:" not in repo.read(".claude/rules/editor.md")


def test_a_description_that_only_mentions_files_is_not_spread_over_their_users(repo, score_all):
    score_all(0.95, "files")
    repo.write(with_users("orders", "users") | {"CLAUDE.md": instructions(DESCRIPTION, "Result windows")})
    assert ".claude/skills/result-windows/SKILL.md" in extract(repo)
