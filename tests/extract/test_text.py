"""What happens to the text that moves, and to the text around it."""

import posixpath
import random
import re
from collections import Counter
from urllib.parse import unquote

import pyromark
import pytest
import skills_ref

from extracting import BODY, SKILL, extract, instructions, snapshot
from helpers import prose
from promptlint.extract.moves import Move
from promptlint.extract.plan import plan_moves
from promptlint.options import Options
from promptlint.project import Project
from promptlint.text.address import places

MOVED = f".claude/{SKILL}"
REFERENCE = ".claude/skills/release-process/reference.md"


def left_behind(repo):
    return repo.read("CLAUDE.md").partition("SKILL.md`.\n")[2].partition("## Style")[0].strip()


@pytest.mark.parametrize(
    "rule",
    [
        "NEVER publish\non a Friday.",
        "- You MUST NOT skip the tag:\n  - not for hotfixes either",
        "**Do not** force-push.",
        "严禁在周五发布。",
        "НИКОГДА не публикуй в пятницу.",
    ],
)
def test_emphatic_prohibitions_stay_as_well(repo, rule):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}{rule}\n\n")}))
    assert left_behind(repo) == rule
    assert rule in repo.read(MOVED)


@pytest.mark.parametrize(
    "rule",
    [
        "NEVER push a tag.",
        "NEVER push a tag. Ask the bot instead.",
        "A tag can be forced. NEVER do that.",
        "NEVER run `git tag. Sh`, e.g. On a Friday.",
    ],
)
def test_of_a_long_paragraph_only_the_prohibition_stays(repo, rule):
    steps = "".join(f"Upload part {number} to the bucket.\n" for number in range(80))
    printed = extract(repo.write({"CLAUDE.md": instructions(f"{steps}{rule}\n{steps}Do not hurry.\n\n")}))
    assert left_behind(repo) == rule
    assert ": Do not hurry." in printed


def test_the_last_line_of_a_code_block_moves_with_it(repo):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}    <form>\n    <input>\n\n")}))
    assert left_behind(repo) == ""
    assert repo.read(MOVED).endswith("    <form>\n    <input>\n")


@pytest.mark.parametrize("header", ["", "Auto-generated from all feature plans.\n\n"])
def test_the_block_that_a_generator_keeps_for_people_can_move(repo, header):
    start, end = "<!-- MANUAL ADDITIONS START -->\n", "<!-- MANUAL ADDITIONS END -->\n"
    above = f"# Shop\n\n{header}## Style\n\nUse tabs.\n\n{start}## Release process\n\n"
    extract(repo.write({"CLAUDE.md": f"{above}{BODY}{end}"}))
    assert repo.read("CLAUDE.md").startswith(above + "When ")
    assert repo.read("CLAUDE.md").endswith(end)
    assert BODY.strip() in repo.read(MOVED)


def test_other_prohibitions_are_listed(repo):
    body = f"Tag it. Do not push twice.\n\nLevel `CRITICAL` pages us.\n\n```\n# NEVER\n```\n\n{BODY}"
    printed = extract(repo.write({"CLAUDE.md": instructions(body)}))
    line = repo.read(MOVED).split("\n").index("Tag it. Do not push twice.") + 1
    assert left_behind(repo) == ""
    assert re.findall(r"(?m)^  \S+:\d+: .*", printed) == [f"  {MOVED}:{line}: Do not push twice."]


@pytest.mark.parametrize(
    "between",
    ["---", '<a id="style"></a>', "<!-- prettier-ignore-start -->", "</guide>", "---\n\n**Reminders**: be brief."],
)
def test_what_only_trails_the_section_stays(repo, between):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}{between}\n\n")}))
    assert left_behind(repo) == between
    assert repo.read(MOVED).endswith(BODY.strip() + "\n")


@pytest.mark.parametrize(
    "text",
    [
        "Run !`make dist`.",
        "```!\nmake\n```",
        "Pass $ARGUMENTS.",
        "`awk '{print $1}'`",
        "Ask @ops.",
        "A <!-- b --> c.",
        prose(5000),
    ],
    ids=lambda text: text[:12],
)
def test_text_that_a_skill_would_change_goes_beside_it(repo, text):
    extract(repo.write({"CLAUDE.md": instructions(f"{text}\n\n{BODY}")}))
    assert text in repo.read(REFERENCE)
    assert repo.read(MOVED).endswith(
        "# Release process\n\nRead all of [reference.md](reference.md), in this skill's folder, before you start.\n"
    )
    assert repo.findings() == []


def test_an_import_in_a_section_still_loads(repo):
    extract(repo.write({"CLAUDE.md": instructions(f"{BODY}Obey @docs/law.md.\n\n"), "docs/law.md": "MARKER\n"}))
    assert "MARKER" in repo.run("show", "--agent", "claude", "--text").stdout
    assert "Obey @docs/law.md." in repo.read(REFERENCE)


@pytest.mark.parametrize(
    ("importer", "expected"),
    [
        (
            "Be brief.\n\n@docs/arch.md\n",
            "Be brief.\n\n{pointer}\n\n- Architecture: NEVER delete [it](docs/a.png).\n",
        ),
        (
            "See @docs/arch.md.\nOk.\n\nEnd",
            "See `docs/arch.md`.\nOk.\n\n{pointer}\n\n- Architecture: NEVER delete [it](docs/a.png).\n\nEnd",
        ),
    ],
)
def test_a_whole_import_becomes_a_pointer(repo, importer, expected):
    document = f"# Architecture\n\nNEVER delete [it](a.png).\n\n{BODY}"
    extract(repo.write({"CLAUDE.md": importer, "docs/arch.md": document}), "--section", "docs/arch.md")
    pointer = "When a change spans components or you need to know how they fit together, first read `docs/arch.md`."
    assert repo.read("CLAUDE.md") == expected.format(pointer=pointer)
    assert repo.read("docs/arch.md") == document
    assert sorted(snapshot(repo)) == ["CLAUDE.md", "docs", "docs/arch.md"]


def test_an_import_that_imports_rules_moves_only_when_named(repo):
    repo.write({"CLAUDE.md": "@arch.md\n", "arch.md": f"# Deploying\n\n@style.md\n\n{BODY}", "style.md": "Use tabs.\n"})
    assert "it imports style.md" in extract(repo)
    extract(repo, "--section", "arch.md")
    assert "first read `arch.md` and `style.md`." in repo.read("CLAUDE.md")


@pytest.mark.parametrize("file", ["README.md", "tool.py"])
def test_documents_for_people_and_source_code_are_not_edited(repo, file):
    repo.write({"CLAUDE.md": f"@{file}\n", file: instructions()})
    assert repo.run("extract", "--section", f"{file}#Release process").exit_code == 2
    extract(repo, "--section", file)
    assert (repo.read(file), "@" in repo.read("CLAUDE.md")) == (instructions(), False)


def test_links_are_adjusted_and_nothing_else(repo):
    old = (
        '[a](docs/a.md "t") [![b](<my b.png>)](./docs/) <img src="docs/c.png"> [d][out] [e](#style) [f](#tags)\n'
        "[g](https://x.test/g) [h](/docs/a.md) `[i](docs/a.md)` [j](docs/a_(1).md#x)\n\n### Tags\n\n[in]: docs/a.md\n\n"
    )
    new = (
        '[a](../../../docs/a.md "t") [![b](<../../../my b.png>)](../../../docs/) <img src="../../../docs/c.png">'
        " [d][out] [e](../../../CLAUDE.md#style) [f](#tags)\n"
        "[g](https://x.test/g) [h](/docs/a.md) `[i](docs/a.md)` [j](../../../docs/a_(1).md#x)\n\n## Tags\n\n"
        "[in]: ../../../docs/a.md\n\n"
    )
    rest = "\n[k][in] [l](#tags) [m](#release-process) [n](#tags-1)\n\n### Tags\n\n[out]: docs/a.md\n"
    extract(repo.write({"CLAUDE.md": instructions(old + BODY) + rest, "docs/a.md": "[o](../CLAUDE.md#tags)\n"}))
    assert repo.read(MOVED).endswith(f"{new}{BODY}[out]: ../../../docs/a.md\n")
    assert left_behind(repo) == "[in]: docs/a.md"
    assert f"[k][in] [l]({MOVED}#tags) [m](#release-process) [n](#tags)\n" in repo.read("CLAUDE.md")
    assert repo.read("docs/a.md") == f"[o](../{MOVED}#tags)\n"


def random_document(rng):
    """Sections with numbered lines, and links to files and to each other's subsections."""
    number = iter(range(10**6))
    subheadings = [f"Part {letter}" for letter in "abcdef"]

    def block():
        mark, part = f"m{next(number)}", rng.choice(subheadings).lower().replace(" ", "-")
        return rng.choice(
            [
                f"{mark} é 漢字 [file](docs/a%20b.md) and [part](#{part})\nand ![image](docs/a.png) [named][shared]",
                f"```sh\n# {mark}\n## Release\n[no link](nowhere.md)\n```",
                f"- {mark}\n  - NEVER {mark} [part](#{part})\n\n  more {mark}",
                f"> {mark} quoted\n> ## Examples",
                f"| a | b |\n|---|---|\n| {mark} | MUST NOT |",
                f"    {mark} indented\tcode",
                f"<!-- {mark}\n## hidden -->",
                f"<div>\n{mark}\n</div>",
                f"{mark} $1",
                "***",
                prose(250, next(number)).strip(),
            ]
        )

    parts = ["# Shop"]
    for subheading in subheadings:
        heading = rng.choice(["Release", "Troubleshooting", "Adding a shop", "Style", "Billing", "发布流程"])
        parts += [
            rng.choice([f"## {heading}", f"## {heading} ##", f"{heading}\n---"]),
            prose(200, next(number)).strip(),
        ]
        parts += [*(block() for _ in range(rng.randrange(4))), f"### {subheading}", *(block() for _ in range(3))]
    parts.insert(rng.randrange(1, len(parts)), "[shared]: docs/a.png")
    text = rng.choice(["", "\ufeff"]) + "\n\n".join(parts) + rng.choice(["", "\n"])
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def lines(text):
    return Counter(filter(str.strip, re.sub(r"(?<=\]\()[^)]*|(?<=\]: )\S+|(?m:^#+ )", "", text).splitlines()))


def broken_links(files):
    pages = {path: pyromark.html(text.decode("utf-8-sig")) for path, text in files.items() if path.endswith(".md")}
    for path, page in pages.items():
        yield from [path] * ("[named][shared]" in page)
        for link in re.findall(r'(?:href|src)="([^"]*)"', page):
            file, _, anchor = unquote(link).partition("#")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), file)) if file else path
            if target not in files or (anchor and f">{anchor.capitalize().replace('-', ' ')}</h" not in pages[target]):
                yield f"{path}: {link}"


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_from_generated_markdown(folder, seed):
    text = random_document(random.Random(seed))
    folder.write({"CLAUDE.md": text, "docs/a b.md": "A\n", "docs/a.png": "B"})
    assert "Moved" in extract(folder, "--min-tokens", "200", "--agent", "claude")
    files = {path: content for path, content in snapshot(folder).items() if content}

    assert not lines(text) - lines("\n".join(content.decode() for content in files.values()))
    assert list(broken_links(files)) == []
    source = folder.read("CLAUDE.md")
    assert source.startswith(text[:8])
    assert source.count("\r\n") == source.count("\n") * ("\r" in text)
    for skill in (folder.path / ".claude/skills").iterdir():
        assert skills_ref.validate(skill) == []


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_when_subsections_share_rules_and_skills(folder, seed):
    rng = random.Random(seed)
    text = re.sub(r"(\r?\n)### Part", r"\1### Intro\1\1Some words.\1\1### Part", random_document(rng))
    folder.write({"CLAUDE.md": text, "docs/a b.md": "A\n", "docs/a.png": "B"})
    addresses = [f"Part {letter}" for letter in rng.sample("abcdef", 4)] + [
        f"Intro#{n}" for n in rng.sample("123456", 3)
    ]
    with Project.open(Options(paths=[str(folder.path)])) as project:
        known = {place.address for place in places(text)}
        ways = [("rule", "docs", "", ("docs/**",)), ("skill", "one-skill"), ("skill",)]
        moves = [Move(f"CLAUDE.md#{address}", *rng.choice(ways)) for address in addresses if address in known]
        plan = plan_moves(project, moves, strict=False)
    assert plan.moves
    folder.write({edit.path: edit.new for edit in plan.edits})
    files = {path: content for path, content in snapshot(folder).items() if content}
    assert not lines(text) - lines("\n".join(content.decode() for content in files.values()))
    assert list(broken_links(files)) == []
    source = folder.read("CLAUDE.md")
    assert source.count("\r\n") == source.count("\n") * ("\r" in text)
    assert not re.search(r"(\r?\n){3}", source)


def test_what_only_describes_is_not_listed_as_an_order(repo):
    body = (
        f"The till adds and never rounds.\n\nUse it for sums that must be equal.\n\nRound once; never twice.\n\n{BODY}"
    )
    printed = extract(repo.write({"CLAUDE.md": instructions(body)}))
    assert re.findall(r"(?m)^  \S+:\d+: (.*)", printed) == ["Round once; never twice."]


def test_every_emphatic_order_is_listed_and_the_others_are_counted(repo):
    orders = "".join(f"**Never** round fare {number}.\n\nDo not round tax {number}.\n\n" for number in range(25))
    printed = extract(repo.write({"CLAUDE.md": instructions(orders + BODY)}), "--section", "CLAUDE.md#Release process")
    assert printed.count("**Never** round") == 25
    assert f"{MOVED}: 25 more, without emphasis" in printed
