"""Descriptions and pointers name the occasion for a text, in the language of its file."""

import random
import re

import pytest

from extracting import BODY, extract
from promptlint.advice.pointer import opens_with_pointer
from promptlint.extract.wording.label import MAX_DESCRIPTION, label_sections, overruled
from promptlint.extract.wording.languages import load_languages
from promptlint.extract.wording.naming import check_name, names
from promptlint.extract.wording.passage import Passage

SKILL = "skills/a/SKILL.md"


def label(heading, body, above=""):
    return label_sections([Passage(heading, above, body)], f"# Shop\n\nUse tabs.\n\n## {heading}\n\n{body}")


@pytest.mark.parametrize(
    ("trigger", "occasion"),
    [
        ("Read this before creating, renaming or removing a flag.", "before creating, renaming or removing a flag"),
        ("> **Use this guide when** a ferry is late. It is long.", "when a ferry is late"),
        ("These rules apply only to `ferry/routes.py`.", "when working on `ferry/routes.py`"),
        ("Skip this unless you change a [fare](docs/fares.md).", "when you change a fare"),
        ("Follow these steps to add a port.", "when you need to add a port"),
        ("Read this before editing @ferry/flags.md.", "before editing ferry/flags.md"),
    ],
)
def test_the_authors_trigger_is_kept(trigger, occasion):
    found = label("Ferry Rules", f"{trigger}\n")
    assert found.description.startswith(f"Use {occasion.replace('`', '')}.")
    assert found.pointer(SKILL) == f"{occasion[0].upper()}{occasion[1:]}, read and follow `{SKILL}`."


@pytest.mark.parametrize(
    ("heading", "body", "description"),
    [
        ("🚀 3. Adding a Port (the easy way)", "", "Use when adding a port."),
        ("Adding a New Tool", "", "Use when adding a new tool."),
        ("Debugging and Stack Traces", "", "Use before work that involves debugging and stack traces."),
        ("Available to Spend", "", "Use before work that involves available to spend."),
        ("Testing with Ferries", "", "Use when testing with ferries."),
        ("How to add a port", "", "Use when adding a port."),
        ("Release Process", "", "Use when preparing or publishing a release."),
        ("Sandbox Setup", "", "Use when setting up sandbox."),
        ("Common Tasks", "### Add a port\n\nA.\n\n### Renaming a ship\n", "Use when adding a port or renaming a ship."),
        ("Flag Rules", "All flags are typed.", "Use before work that involves flags."),
        (
            "Fare Engine",
            "See `x/fares/a.py`, `x/fares/b.py`.",
            "Use when writing or changing code that involves the fare engine or x/fares/.",
        ),
        (
            "Fares",
            "### Day Pass\n### Overview\n### VAT\n",
            "Use before work that involves fares. Covers day pass, VAT.",
        ),
        ("Docks", "```sh\npnpm add a\npnpm add b\n```", "Use before work that involves docks."),
        ("Docks", "```ts\n<DemoPage />\n<DemoBar />\n```", "Use when writing or changing code that involves docks."),
        ("Docks", "### Correct Approach\n### Conclusion\n### Cranes\n", "Use before work that involves docks."),
        ("Ferry Safety Rules", "", "Use before work that involves ferry safety."),
        ("Testing & Quality", "", "Use when writing, running or fixing tests."),
        (
            "Instructions for Accessibility",
            "",
            "Use when writing or changing UI markup, forms or interactive elements.",
        ),
        ("Performance", "Keep the context window small.", "Use before work that involves performance."),
        (
            "Working with the Codebase",
            "### Adding a Port\n### Creating a Ship\n",
            "Use when adding a port or creating a ship.",
        ),
        (
            "Docks",
            "`lockDock`, `freeDock`, `config/prod/.env`. " * 2,
            "Use before work that involves docks. Covers lockDock, freeDock.",
        ),
        ("Stripe Webhooks", "They come from Stripe.", "Use when adding, changing or debugging Stripe webhooks."),
        ("Docks", "When moving docks (east, west), ask.", "Use when moving docks."),
        ("Contributing", "When adding a port, ask.", "Use when preparing a contribution."),
        ("Ports", "When adding a port, ask.", "Use when adding a port."),
    ],
)
def test_a_description_names_occasions_files_and_terms(heading, body, description):
    assert label(heading, body).description == description


@pytest.mark.parametrize(
    ("heading", "above", "occasion"),
    [
        ("Models", "Backend (Ruby)", "when adding, changing or debugging backend models"),
        ("Format", "changelog", "when adding a changelog entry"),
        ("Do", "Testing", "when writing, running or fixing tests"),
        ("Mocking", "Testing", "when writing or running tests that involve mocking"),
        ("Quick Start", "Fare Engine", "when setting up the fare engine"),
        ("Adding a Rate", "Fare Engine", "when adding a rate in the fare engine"),
    ],
)
def test_a_heading_that_says_little_takes_the_one_above(heading, above, occasion):
    assert label(heading, "", above).occasion == occasion


@pytest.mark.parametrize(("heading", "is_specific"), [("Other Notes", False), ("Do Not Guess", False), ("Fares", True)])
def test_a_label_knows_when_it_says_nothing(heading, is_specific):
    assert label(heading, "Text.").is_specific == is_specific


def test_a_dated_log_is_history_whatever_its_heading():
    passages = [Passage(f"2026-03-{day}: Rounding", "Notes", "A.") for day in (10, 11)]
    assert label_sections(passages, "").occasion == "when you need to know what was changed earlier, and why"


def test_sections_with_no_subject_in_common_keep_their_own_occasions():
    found = label_sections([Passage("Releases", "", "A."), Passage("Fares", "", "B.")], "")
    assert found.occasion == "when preparing or publishing a release, or before work that involves fares"


def test_a_heading_that_is_a_sentence_becomes_a_topic():
    found = label("Never Round Twice", "", above="Fares")
    assert found.description == "Use before work that involves fares. Covers never round twice."


def test_an_aside_stays_if_it_tells_two_headings_apart():
    document = "## Builds (iOS)\n\nA.\n\n## Builds (web)\n\nB.\n"
    assert (
        label_sections([Passage("Builds (iOS)", "", "A.")], document).occasion
        == "before work that involves builds (iOS)"
    )


def test_an_order_to_read_before_any_coding_is_no_trigger():
    assert label("Fares", "Read this before generating or editing application code.").occasion.endswith(
        "involves fares"
    )


def test_sections_that_move_together_are_all_named():
    passages = [Passage(heading, "Billing", "Text.\n") for heading in ("Refunds", "Invoices")]
    assert (
        label_sections(passages, "").description == "Use before work that involves billing. Covers refunds, invoices."
    )


@pytest.mark.parametrize(
    ("stated", "description"),
    [
        ("Use when a ferry is late.", "Use when a ferry is late."),
        ("How delays are paid", "How delays are paid. Use before work that involves delays."),
    ],
)
def test_the_description_of_a_whole_rule_is_kept(stated, description):
    text = f"---\ndescription: {stated}\n---\n# Delays\n\nText.\n"
    assert label_sections([Passage("Delays", "delays", text)], text).description == description


def test_sections_under_a_vague_heading_are_named_themselves():
    passages = [Passage(heading, "Architecture", "Use when paying.\n") for heading in ("Refunds", "Invoices")]
    found = label_sections(passages, "")
    assert (next(names(found)), found.description) == (
        "refunds-invoices",
        "Use before work that involves refunds or invoices.",
    )


@pytest.mark.parametrize(("path", "occasion"), [("a/b/NOTES.md", "fares or `a/b/`"), ("docs/a/b.md", "fares")])
def test_a_document_among_the_code_is_about_its_folder(path, occasion):
    assert (
        label_sections([Passage("Fares", "", "Text.", path)], "Text.").occasion
        == f"before work that involves {occasion}"
    )


def test_a_pointer_names_the_topics_where_no_description_does():
    found = label("Fares", "### Children\n\nA.\n\n### VAT\n")
    assert found.pointer("docs/a.md") == "Before work that involves fares (children, VAT), read and follow `docs/a.md`."
    assert "VAT" not in found.pointer(SKILL)


def test_the_pointer_follows_the_users_description():
    found = overruled(label("Fares", ""), None, "Prices. Use before changing a fare. Long.")
    assert found.pointer(SKILL).startswith("Before changing a fare, read")


@pytest.mark.parametrize(
    ("heading", "body", "pointer"),
    [
        ("運賃の計算", "運賃はすべて円で計算する。", "「運賃の計算」に関わる作業のときに、`a` を読んで従うこと。"),
        ("運賃", "運賃を変更する前に読む。", "運賃を変更する前に、`a` を読んで従うこと。"),
        ("票价", "这个服务为每个订单计算票价。", "任务涉及「票价」时，请阅读并遵循 `a`。"),
        ("요금", "요금을 계산하는 규칙이다.", "요금 관련 작업을 할 때 `a` 문서를 읽고 따르세요."),
        ("Тарифы", "Прочитай это перед сменой тарифа. Цены и скидки.", "Перед сменой тарифа, прочитай и соблюдай `a`."),
        (
            "Tarifas",
            "El precio y los descuentos del viaje.",
            "Antes de un cambio relacionado con tarifas, lee y sigue `a`.",
        ),
        ("Testen", "Het is niet voor een dag.", "Bij het schrijven, draaien of repareren van tests: lees en volg `a`."),
        ("n8n Rules", "Het is niet voor een dag.", "Bij werk dat te maken heeft met n8n: lees en volg `a`."),
        ("Tarife", "Der Preis ist nicht fest.", "Wenn es um „Tarife“ geht: lies und befolge `a`."),
    ],
)
def test_a_pointer_is_in_the_language_of_its_file(heading, body, pointer):
    assert label(heading, body).pointer("a") == pointer


@pytest.mark.parametrize("language", load_languages().values(), ids=load_languages())
def test_a_pointer_is_recognised_in_each_language(language):
    assert opens_with_pointer(label("Fares", "")._replace(language=language).pointer("a.md", "b.md"))
    assert not opens_with_pointer("For more, see `a.md`.")


def test_a_moved_section_in_another_language_does_not_move_again(repo):
    repo.write({"CLAUDE.md": "# 店\n\n## リリース手順\n\n" + "結果は台帳に番号を添えて記録する。\n" * 80})
    extract(repo, "--section", "CLAUDE.md#リリース手順", "--to", "skill")
    assert repo.read("CLAUDE.md").rstrip().endswith("/release-process/SKILL.md` を読んで従うこと。")


@pytest.mark.parametrize(("body", "opening"), [("SELECT 1;\n\n" * 300, "Bij "), (BODY, "Before ")])
def test_a_rule_follows_the_projects_language_unless_it_is_clearly_in_another(repo, body, opening):
    repo.write({"CLAUDE.md": "Het is niet voor een dag.\n", ".claude/rules/a.md": f"# A\n\nA.\n\n## Fares\n\n{body}"})
    extract(repo, "--section", ".claude/rules/a.md#Fares")
    assert repo.read(".claude/rules/a.md").strip().splitlines()[-1].startswith(opening)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gets_a_valid_name_and_one_line_that_imports_nothing(seed):
    rng = random.Random(seed)
    words = [
        *[
            "#",
            "##",
            "@a.md",
            "`a/b/c.py`",
            "**",
            "---",
            "(",
            ")",
            ":",
            "—",
            "🚀",
            "设计",
            "é",
            "When",
            "Adding",
            "a",
            "rules",
            "<b>",
            "\\1",
            "{}",
            "1.",
        ],
        "\n",
        "\r\n",
    ]
    words += ["Read this before", "\n\n### ", "Overview", "how to", BODY[:40]]
    for _ in range(100):
        heading, above = (" ".join(" ".join(rng.choices(words, k=rng.randrange(4))).split()) for _ in range(2))
        found = label(heading, " ".join(rng.choices(words, k=rng.randrange(40))), above)
        check_name(next(names(found)))
        assert 0 < len(found.description) <= MAX_DESCRIPTION
        assert opens_with_pointer(found.pointer("a.md"))
        assert not re.search(r"[\r\n<]|(?<![\w`])@", found.pointer("a.md"))


@pytest.mark.parametrize(
    ("heading", "body", "occasion"),
    [
        ("Screenshots", "**When:** After changing a page. Not for typos.\n", "after changing a page"),
        ("Current build phase", "", "when you need to know what has shipped, what is under way or what is next"),
        ("Backlog", "", "when deferring work, or checking known gaps and parked items"),
        ("Roles RLS", "Only an admin.", "when changing roles, permissions or access policies"),
        ("Package boundaries", "", "when deciding where code belongs"),
        ("Run", "", "when starting or running the project"),
        ("Key paths", "See src/fares.", "when looking for where code lives or where a new file belongs"),
        ("Shop's Own Structure", "See src/fares.", "when looking for where code lives or where a new file belongs"),
    ],
)
def test_a_heading_that_is_no_thing_gets_a_task(heading, body, occasion):
    assert label(heading, body).occasion == occasion


def test_a_wish_for_detail_is_no_occasion():
    assert not label("When you need the full detail", "Ask.\n").is_specific
    assert not label("References", "Consult these when you need the full detail:\n").is_specific


def test_gotchas_are_needed_before_anything_fails():
    passages = [Passage(heading, "Known Gotchas", "Mind it.\n") for heading in ("Refunds", "Vouchers")]
    occasion = label_sections(passages, "# Shop\n").occasion
    assert all(word in occasion for word in ("refunds", "vouchers"))
    assert "debugging" not in occasion
