"""Descriptions and pointers name the occasion for a text, in the language of its file."""

import random
import re

import pytest

from extracting import BODY, extract
from promptlint.advice.globs.path_index import PathIndex
from promptlint.advice.pointer import opens_with_pointer
from promptlint.extract.wording import describe
from promptlint.extract.wording.label import MAX_DESCRIPTION, overruled
from promptlint.extract.wording.languages import load_languages
from promptlint.extract.wording.naming import check_name, names
from promptlint.extract.wording.passage import Passage

SKILL = "skills/a/SKILL.md"
FILES = ["x/fares/a.py", "x/fares/b.py", "x/dock_crane.py", "x/tide.py", *(f"x/other/{n}.py" for n in range(20))]


def label_sections(passages, document):
    return describe.label_sections(passages, document, PathIndex(FILES))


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
    assert found.description == f"Ferry Rules. Use {occasion.replace('`', '')}."
    verb = "first read" if occasion.startswith("when") else "read and follow"
    assert found.pointer(SKILL) == f"{occasion[0].upper()}{occasion[1:]}, {verb} `{SKILL}`."


@pytest.mark.parametrize(
    ("heading", "body", "occasion"),
    [
        ("🚀 3. Adding a Port (the easy way)", "", "when adding a port"),
        ("Checklist (before saving a timetable)", "", "before saving a timetable"),
        ("Piège #2: Adding a Port", "", "when adding a port"),
        ("Testing with Ferries", "", "when testing with ferries"),
        ("How to add a port", "", "when adding a port"),
        ("Release Process", "", "when preparing or publishing a release"),
        ("Testing & Quality", "", "when writing, running or fixing tests"),
        ("Common Tasks", "### Add a port\n\nA.\n\n### Renaming a ship\n", "when adding a port or renaming a ship"),
        ("Ports", "When adding a port, ask.", "when adding a port"),
        ("Order", "When naming ships, docks, and ports, follow this list.", "when naming ships, docks, and ports"),
        ("Contributing", "When adding a port, ask.", "when preparing a contribution"),
        ("Fare Engine Guide", "", "when working on the fare engine"),
        ("Stripe Webhooks", "", "when working on Stripe webhooks"),
        ("Sandbox Setup", "", "when doing or changing the sandbox setup"),
        ("GPS Troubleshooting Guide", "", "when debugging a problem with GPS"),
        ("3 · Network Security", "", "when a task involves network security"),
        ("Flag Rules", "All flags are typed.", "when a task involves flags"),
        ("Performance", "Keep the context window small.", "when a task involves performance"),
        # Such headings would not fit into a sentence.
        ("Platform-Specific Notes", "### macOS\n### Linux\n", "when a task involves macOS or Linux"),
        ("Issue Workflow", "### Triage\n### Labels\n", "when a task involves triage or labels"),
    ],
)
def test_the_occasion_is_a_task_where_that_is_sure(heading, body, occasion):
    assert label(heading, body).occasion == occasion


@pytest.mark.parametrize(
    ("body", "holds"),
    [
        (
            "Fares are set **per route** in `rates`, then rounded. Ask.",
            "Fares: Fares are set per route in rates, then rounded.",
        ),
        ("### Day Pass\n### Overview\n### VAT\n", "Fares: day pass, VAT."),
        ("- **Children**: half\n- **Dogs** - free\n- **Note**: ask\n", "Fares: children, dogs and more."),
        ("| Kind | Price |\n|--|--|\n| Bicycle | 1 |\n| Car | 2 |\n", "Fares: bicycle, car."),
        ("- `a_b`: 1\n- `c_d`: 2\n- `x/e.yml`: 3\n- `fee`: 4\n- `.env`: 5\n", "Fares: a_b, c_d, e.yml, fee."),
        ("```sh\nmake rates\npnpm add a\nmake audit\n```", "Fares: make rates, make audit."),
        ("- GET /api/a/1\n- PUT /api/a\n- GET /b\n- GET /c\n- GET /d\n", "Fares: /api/a, /b, /c, /d."),
        ("### Correct Approach\n### Conclusion\n### Cranes\n", "Fares: cranes and more."),
        ("### Cars\n### Vans\n### Bikes are free\n", "Fares: cars, vans and more."),
        ("The table below has the price of every kind of ticket.", ""),
        ("Each ticket that the harbour office sells consists of:\n\n- a\n", ""),
        ("Fares were last raised for all of the routes in 2026.", ""),
        ("Fares for all of the routes are listed in @docs/rates.", ""),
    ],
)
def test_a_description_says_what_the_text_holds(body, holds):
    assert label("Fares", body).description == f"{holds} Use when a task involves fares.".lstrip()


def test_a_long_list_says_that_it_is_cut_short():
    description = label("Fares", "".join(f"### Route {a}{b}x\n" for a in "abcdef" for b in "abcdef")).description
    assert len(description) < 200
    assert " and more." in description


@pytest.mark.parametrize(
    ("heading", "body", "ending"),
    [
        ("Fare Engine", "See `x/fares/a.py`, `x/fares/b.py`.", "working on the fare engine, including x/fares/."),
        ("Docks", "See `x/dock_crane.py`, `x/tide.py`.", "a task involves docks, including dock_crane.py."),
        ("Docks", "See `x/dock_gone.py`.", "a task involves docks."),
    ],
)
def test_a_description_names_the_main_files_that_exist(heading, body, ending):
    assert label(heading, body).description.endswith(f"Use when {ending}")


@pytest.mark.parametrize(
    ("heading", "above", "title", "name"),
    [
        ("12. Push-to-Talk (NEW)", "Details", "Push-to-Talk", "push-to-talk"),
        ("🐛 Issues and Solutions", "", "Issues and Solutions", "issues-and-solutions"),
        ("Ticket Search (`Qdrant`)", "", "Ticket Search (Qdrant)", "ticket-search"),
        ("Format", "Tickets", "Tickets – Format", "tickets-reference"),
    ],
)
def test_the_title_and_the_name_keep_the_authors_words(heading, above, title, name):
    found = label(heading, "", above)
    assert (found.title, next(names(found))) == (title, name)


@pytest.mark.parametrize(
    ("heading", "above", "occasion"),
    [
        ("Models", "Backend (Ruby)", "when a task involves models"),
        ("Format", "changelog", "when making a change that users will notice, or editing the changelog"),
        ("Do", "Testing", "when writing, running or fixing tests"),
        ("Mocking", "Testing", "when writing or running tests that involve mocking"),
        ("Quick Start", "Fare Engine", "when setting up or starting to use the fare engine"),
        ("Adding a Rate", "Fare Engine", "when adding a rate"),
    ],
)
def test_a_heading_that_says_little_takes_the_one_above(heading, above, occasion):
    assert label(heading, "", above).occasion == occasion


@pytest.mark.parametrize(
    ("heading", "is_specific"),
    [("Other Notes", False), ("Do Not Guess", False), ("Agent Decision-Making", False), ("Fares", True)],
)
def test_a_label_knows_when_it_says_nothing(heading, is_specific):
    assert label(heading, "Text.").is_specific == is_specific


def test_a_dated_log_is_history_whatever_its_heading():
    passages = [Passage(f"2026-03-{day}: Rounding", "Notes", "A.") for day in (10, 11)]
    assert label_sections(passages, "").occasion == "when you need to know what was changed earlier, and why"


def test_sections_with_no_subject_in_common_keep_their_own_occasions():
    found = label_sections([Passage("Releases", "", "A."), Passage("Logging", "", "B.")], "")
    assert found.occasion == "when preparing or publishing a release, or when adding or changing logging"


def test_an_order_to_read_before_any_coding_is_no_trigger():
    assert label("Fares", "Read this before generating or editing application code.").occasion.endswith(
        "involves fares"
    )


def test_sections_that_move_together_are_all_named():
    passages = [Passage(heading, "Billing", "Text.\n") for heading in ("Refunds", "Invoices")]
    assert label_sections(passages, "").description == "Billing: refunds, invoices. Use when a task involves billing."


@pytest.mark.parametrize(
    ("stated", "description"),
    [
        ("Use when a ferry is late.", "Use when a ferry is late."),
        ("How delays are paid", "How delays are paid. Use when a task involves delays."),
    ],
)
def test_the_description_of_a_whole_rule_is_kept(stated, description):
    text = f"---\ndescription: {stated}\n---\n# Delays\n\nText.\n"
    assert label_sections([Passage("Delays", "delays", text)], text).description == description


def test_sections_under_a_vague_heading_are_named_themselves():
    passages = [Passage(heading, "Architecture", "Use when paying.\n") for heading in ("Refunds", "Invoices")]
    found = label_sections(passages, "")
    assert (next(names(found)), found.description) == (
        "refunds-and-invoices",
        "Refunds, Invoices. Use when a task involves refunds or invoices.",
    )


@pytest.mark.parametrize(
    ("path", "occasion"),
    [("a/b/NOTES.md", "a task involves fares, including `a/b/`"), ("docs/a/b.md", "a task involves fares")],
)
def test_a_document_among_the_code_is_about_its_folder(path, occasion):
    assert label_sections([Passage("Fares", "", "Text.", path)], "Text.").occasion == f"when {occasion}"


def test_a_pointer_names_the_topics_where_no_description_does():
    found = label("Fares", "### Children\n\nA.\n\n### VAT\n")
    assert found.pointer("a.md") == "When a task involves fares (children, VAT), first read `a.md`."
    named = label("Fare Engine", "### Children\n### VAT\n")
    assert named.pointer(SKILL, is_under_heading=True) == f"When working on the fare engine, first read `{SKILL}`."


def test_a_pointer_is_told_from_an_order_for_every_task():
    assert opens_with_pointer("When a task involves fares, read and follow `a.md`.")
    assert not opens_with_pointer("In every session, first read `a.md`.")


def test_the_pointer_follows_the_users_description():
    found = overruled(label("Fares", ""), None, "Prices: Rounded when paid. Use before changing a fare. Long.")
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
            "Antes de un cambio relacionado con Tarifas, lee y sigue `a`.",
        ),
        ("Testen", "Het is niet voor een dag.", "Bij het schrijven, draaien of repareren van tests: lees en volg `a`."),
        ("n8n Rules", "Het is niet voor een dag.", "Bij werk dat te maken heeft met n8n: lees en volg `a`."),
        ("Tarife", "Der Preis ist nicht fest.", "Wenn es um „Tarife“ geht: lies und befolge `a`."),
    ],
)
def test_a_pointer_is_in_the_language_of_its_file(heading, body, pointer):
    assert label(heading, body).pointer("a", is_under_heading=True) == pointer


@pytest.mark.parametrize("language", load_languages().values(), ids=load_languages())
def test_a_pointer_is_recognised_in_each_language(language):
    assert opens_with_pointer(label("Fares", "")._replace(language=language).pointer("a.md", "b.md"))
    assert not opens_with_pointer("For more, see `a.md`.")


def test_a_moved_section_in_another_language_does_not_move_again(repo):
    repo.write({"CLAUDE.md": "# 店\n\n## リリース手順\n\n" + "結果は台帳に番号を添えて記録する。\n" * 80})
    extract(repo, "--section", "CLAUDE.md#リリース手順", "--to", "skill")
    assert repo.read("CLAUDE.md").rstrip().endswith("/release-process/SKILL.md` を読んで従うこと。")


@pytest.mark.parametrize(("body", "opening"), [("SELECT 1;\n\n" * 300, "Bij "), (BODY, "When ")])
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
        ("Current build phase", "", "when choosing what to implement, or checking what is done and what is missing"),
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
    pointer = label_sections(passages, "# Shop\n").pointer(SKILL)
    assert pointer.startswith("When a task involves refunds or vouchers,")


@pytest.mark.parametrize(("line", "has_note"), [("Round it (see Style above).", True), ("Stay above 3 knots.", False)])
def test_a_text_that_refers_to_its_neighbours_says_where_it_came_from(repo, line, has_note):
    repo.write({"CLAUDE.md": f"# Shop\n\n## Style\n\nTabs.\n\n## Fares\n\n{line}\n\n{BODY}"})
    extract(repo, "--section", "CLAUDE.md#Fares", "--name", "fares")
    assert ("This was part of `CLAUDE.md`." in repo.read(".claude/skills/fares/SKILL.md")) == has_note


@pytest.mark.parametrize(
    ("glob", "occasion"), [("x/**/*.py", "creating or editing `x/**/*.py`"), ("y/**", "a task involves fares")]
)
def test_the_authors_globs_say_when_a_rule_is_needed(glob, occasion):
    text = f"---\nglobs: {glob}\n---\n# Fares\n\nText.\n"
    assert label_sections([Passage("Fares", "fares", text, "fares.md")], text).occasion == f"when {occasion}"


@pytest.mark.parametrize(
    ("heading", "body", "occasion"),
    [
        (
            "Scars",
            "Open this file before:\n- Adding a retry\n- Writing a query\n",
            "before adding a retry or writing a query",
        ),
        ("Fares / day passes / tips", "Text.", "when working on fares / day passes"),
        ("Fares / tickets / debugging", "Text.", "when debugging a problem with fares / tickets"),
        ("Guards", "When a push is rejected, open this file first.", "when a push is rejected"),
        ("Proof", "This applies only to bugs from before the branch.", "when working on bugs from before the branch"),
        ("Icons are symbols, not <img>", "Text.", 'when a task involves "Icons are symbols, not img"'),
        ("from: in a trigger is a selector", "Text.", 'when a task involves "from: in a trigger is a selector"'),
    ],
)
def test_an_occasion_is_never_a_torn_phrase(heading, body, occasion):
    assert label_sections([Passage(heading, "", body)], f"# Shop\n\n## {heading}\n\n{body}").occasion == occasion


@pytest.mark.parametrize(
    ("body", "topics"),
    [
        ("### A01:2021 - Injection\n\nText.\n\n### A02:2021 - Forgery\n\nText.\n", ("injection", "forgery")),
        ("".join(f"- `{key}` - a key\n" for key in "fglx"), ()),
    ],
)
def test_codes_and_keys_are_no_topics(body, topics):
    assert label_sections([Passage("Fare engine", "", body)], f"# Shop\n\n## Fare engine\n\n{body}").topics == topics


def test_a_pointer_names_a_moved_heading_that_another_file_cites(repo):
    text = f"# Shop\n\nTabs.\n\n## Releases\n\n### Failed uploads\n\n{BODY}\n### Signing keys\n\nAsk.\n"
    repo.write({"CLAUDE.md": text, "ci.sh": "echo \"See 'Failed uploads' in CLAUDE.md\"\n"})
    extract(repo, "--section", "CLAUDE.md#Releases")
    assert 'a release ("Failed uploads" and more), first read' in repo.read("CLAUDE.md")


def test_a_pointer_names_a_moved_heading_that_its_own_file_cites(repo):
    text = f'# Shop\n\nSee "Failed uploads" below.\n\n## Releases\n\n### Failed uploads\n\n{BODY}\n### Keys\n\nAsk.\n'
    extract(repo.write({"CLAUDE.md": text}), "--section", "CLAUDE.md#Releases")
    assert 'a release ("Failed uploads" and more), first read' in repo.read("CLAUDE.md")


def test_near_copies_for_two_agents_get_one_name(repo):
    files = {
        name: f"# Shop\n\nTabs.\n\n## Release process\n\n```\n{name}\n```\n\n{BODY}"
        for name in ("CLAUDE.md", "AGENTS.md")
    }
    extract(repo.write(files))
    assert all("/release-process/SKILL.md`" in repo.read(name) for name in files)
