import pytest

from helpers import prose

TREE = "```\nshop/\n├── api/\n│   ├── orders.py\n│   └── users.py\n├── web/\n└── jobs/\n```\n"
RULES = "- Use tabs.\n- Never commit secrets.\n- You must keep functions short.\n- Always add a test.\n"


def advice(repo, text, file="CLAUDE.md"):
    files = {"CLAUDE.md": f"@{file}\n", file: text}
    pieces = repo.write(files).context("claude")["pieces"]
    return {part["heading"]: part["advice"] for piece in pieces if piece["path"] == file for part in piece["sections"]}


def under_a_title(sections):
    return "# Shop\n\n" + "".join(f"## {heading}\n\n{body}\n" for heading, body in sections.items())


@pytest.mark.parametrize(
    ("expected", "headings"),
    [
        ("move", ["Release process", "Adding a new command", "Code Review Rules", "Troubleshooting", "API reference"]),
        ("move", ["📂 Project Structure", "Examples", "Writing migrations", "Fixed: slow start (2026-03-01)"]),
        ("move", ["发布流程", "目錄結構", "リリース手順", "아키텍처", "Архитектура", "Despliegue", "Déploiement"]),
        ("move", ["Fehlerbehebung", "Estrutura do projeto", "Kiến trúc", "Sorun giderme", "API参考"]),
        ("keep", ["Code style", "Build and test", "Commands", "Boundaries", "Conventions", "CRITICAL: read this"]),
        ("keep", ["Mandatory release rules", "Architecture principles", "Never do this in a review", "Role"]),
        ("keep", ["编码规范", "禁止事項", "코딩 컨벤션", "Правила", "Règles", "Befehle", "Working for every user"]),
        ("review", ["Billing", "Build and release", "Architecture conventions", "Working with the user", "Πληρωμές"]),
    ],
)
def test_the_heading_decides_in_many_languages(repo, expected, headings):
    found = advice(repo, under_a_title(dict.fromkeys(headings, prose(60))))
    assert {heading: found[heading] for heading in headings} == dict.fromkeys(headings, expected)


def test_the_text_decides_where_the_heading_does_not(repo):
    sections = {
        "Where things are": TREE,
        "Billing": f"When adding a payment provider, do this.\n\n{prose(60)}",
        "Shipping": f"Do this at the start of every session.\n\n{prose(60)}",
        "Orders": RULES,
        "More": "- Payments: `docs/payments.md`\n- Search: `docs/search.md`\n",
    }
    found = advice(repo, under_a_title(sections))
    assert [found[heading] for heading in sections] == ["move", "move", "keep", "review", "keep"]


def test_rules_and_commands_under_a_reference_heading_do_not_move(repo):
    sections = {"Architecture": RULES, "Setup": "```sh\nnpm test\nnpm run lint\n```\n", "Important files": RULES}
    found = advice(repo, under_a_title(sections))
    assert [found[heading] for heading in sections] == ["review", "review", "keep"]


def test_a_section_that_says_when_to_use_it_moves_unless_it_binds(repo):
    body = f"Use this when the tests need the shared database.\n\n{prose(60)}"
    sections = {"Fixture tests": body, "Mandatory checks": body, "Git": "Use this when you start any task.\n"}
    found = advice(repo, under_a_title(sections))
    assert [found[heading] for heading in sections] == ["move", "keep", "keep"]


def test_a_tree_that_is_prescribed_does_not_move(repo):
    sections = {"Project structure": f"Each app should look like this:\n\n{TREE * 5}", "Layout": TREE * 5}
    found = advice(repo, under_a_title(sections))
    assert [found[heading] for heading in sections] == ["review", "move"]


def test_a_table_of_skills_stays_under_any_heading(repo):
    rows = "".join(f"| `/{name}` | Looks the plan over before the work starts |\n" for name in ("plan", "plan-design"))
    table = f"| name | use |\n|---|---|\n{rows}"
    assert advice(repo, under_a_title({"Reviews": table, "Style": RULES}))["Reviews"] == "keep"


def test_the_word_never_does_not_hold_a_procedure_back(repo):
    assert advice(repo, under_a_title({"Release": RULES, "Style": RULES}))["Release"] == "move"


def test_a_mixed_section_is_judged_by_its_subsections(repo):
    parts = f"### Modules\n\n{prose(200)}### Invariants\n\n{prose(100)}"
    found = advice(repo, under_a_title({"Architecture": parts, "Style": RULES}))
    assert [found[heading] for heading in ("Architecture", "Modules", "Invariants")] == ["review", "move", "keep"]


def test_below_a_binding_heading_only_examples_move(repo):
    parts = "".join(f"### {heading}\n\n{prose(60)}" for heading in ("Release", "Payments", "Examples"))
    found = advice(repo, under_a_title({"Mandatory checks": parts}))
    assert [found[heading] for heading in ("Release", "Payments", "Examples")] == ["review", "keep", "move"]


def test_a_projects_name_is_not_a_topic(repo):
    found = advice(repo, f"# Deploy Bot\n\n## Payments\n\n{prose(60)}## Orders\n\n{prose(60)}")
    assert set(found.values()) == {"review"}


def test_numbered_chapters_move_but_numbered_steps_do_not(repo):
    chapters = {"1. Style": RULES, "2. Release process": prose(60)}
    steps = {"Step 1: Style": RULES, "Step 2: Deploy": prose(60)}
    assert advice(repo, under_a_title(chapters))["2. Release process"] == "move"
    assert advice(repo, under_a_title(steps))["Step 2: Deploy"] == "review"


@pytest.mark.parametrize(("file", "expected"), [("release.md", "move"), ("style.md", "keep"), ("misc.md", "review")])
def test_a_file_without_headings_goes_by_its_name(repo, file, expected):
    assert advice(repo, prose(100), f"docs/{file}") == {"": expected}
