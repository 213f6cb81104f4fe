"""Seeded properties of sections and totals, on generated Markdown."""

import random
from itertools import pairwise

import pytest

from helpers import prose

BLOCKS = (
    "{hashes} Heading {n} é\n\n",
    "Setext {n}\n---\n\n",
    "```sh\n# no heading\n```\n\n",
    "<!-- comment\n{n} -->\n\n",
    "- item\n  # in a list\n\n",
    "> # quoted\n\n",
    "日本語の文 {n}\n\n",
    "<rules>\n{hashes} Inside {n}\n\ntext\n</rules>\n\n",
    "\n\n",
    "{text}",
)


def markdown(seed):
    chance = random.Random(seed)
    blocks = [
        block.format(hashes="#" * chance.randint(1, 4), n=n, text=prose(chance.randint(1, 400), seed + n))
        for n, block in enumerate(chance.choices(BLOCKS, k=chance.randint(1, 30)))
    ]
    return "---\ntitle: x\n---\n" * chance.randint(0, 1) + "".join(blocks) + "End.\n"


def places(repo, agent):
    (piece,) = repo.context(agent, "--agent", agent)["pieces"]
    return [(section["heading"], section["level"], section["line"]) for section in piece["sections"]]


@pytest.mark.parametrize("seed", range(25))
def test_parts_sum_to_totals_and_sections_tile_their_file(repo, seed):
    names = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/rules/a.md", "system_prompt.md")
    repo.commit({name: markdown(seed * 10 + n) for n, name in enumerate(names)})
    tokenizer = ("estimate", "chars4")[seed % 2]
    report = repo.report("--tokenizer", tokenizer)
    assert report == repo.report("--tokenizer", tokenizer) == repo.report("--tokenizer", tokenizer, "--no-cache")
    for context in report["contexts"]:
        assert len(context["components"]) == 9
        assert context["total_tokens"] == sum(part["tokens"] for part in context["components"])
        assert context["total_tokens"] == sum(p["tokens"] for p in context["pieces"] if p["load"] == "always")
        for piece in context["pieces"]:
            sections, lines = piece["sections"], repo.read(piece["path"]).split("\n")
            tops = [section for section in sections if section["parent"] is None]
            assert sum(section["tokens"] for section in tops) + piece["wrapper_tokens"] == piece["tokens"]
            assert all(first["end_line"] + 1 == second["line"] for first, second in pairwise(tops))
            assert tops[-1]["end_line"] == piece["end_line"]
            for index, section in enumerate(sections):
                assert section["heading"] in lines[section["line"] - 1]
                assert sum(child["tokens"] for child in sections if child["parent"] == index) <= section["tokens"]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("agent", "name"), [("claude", "CLAUDE.md"), ("codex", "AGENTS.md")])
def test_a_bom_and_crlf_give_the_same_sections(repo, seed, agent, name):
    text = markdown(seed)
    clean = places(repo.write({name: text}), agent)
    assert places(repo.write({name: "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")}), agent) == clean


def test_only_real_headings_start_sections(repo):
    repo.write({"AGENTS.md": "---\na: b\n---\n# `A` *b*\n```\n# no\n```\n> # no\n\nC\n-\n    # no\n#no\n"})
    assert places(repo, "codex") == [("", 0, 1), ("A b", 1, 4), ("C", 2, 10)]
