"""What agents load, beyond the recorded cases: totals, lines, limits, MCP servers and detection."""

import json
import random

import pytest

from helpers import prose

TOOLS = [
    {"name": "find.order", "description": "Looks up an ORDER.", "inputSchema": {"type": "object"}},
    {"name": "refund", "description": "Pays BACK.", "inputSchema": {"type": "object"}},
]
SNAPSHOT = {
    "promptlint.toml": 'snapshots = { shop = "shop.json" }\n',
    "shop.json": json.dumps({"server": {"name": "shop", "version": "1"}, "instructions": "BE KIND", "tools": TOOLS}),
}
SERVERS = {
    "claude": {".mcp.json": '{"mcpServers": {"shop": {"command": "x"}}}'},
    "codex": {".codex/config.toml": '[mcp_servers.shop]\ncommand = "x"\n'},
    "gemini": {".gemini/settings.json": '{"mcpServers": {"shop": {"command": "x"}}}'},
    "copilot": {".github/mcp.json": '{"mcpServers": {"shop": {"command": "x"}}}'},
    "opencode": {"opencode.jsonc": '{"mcp": {"shop": {"type": "local"},}} // a "comment'},
    "cursor": {".cursor/mcp.json": '{"mcpServers": {"shop": {"command": "x"}}}'},
}


def skill(name, description="Does it.", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\nSteps.\n"


def total(repo, agent="claude", *options):
    return repo.context(agent, "--agent", agent, *options)["total_tokens"]


def text(repo, agent="claude", *options, cwd=""):
    result = repo.run("show", "--agent", agent, "--text", *options, cwd=cwd)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def pieces(repo, agent="claude"):
    return {(p["kind"], p["path"], p["load"]) for p in repo.context(agent, "--agent", agent)["pieces"]}


def test_moving_text_behind_an_import_or_into_unscoped_rules_saves_nothing(repo):
    parts = [f"## Release step {n}\n\n{prose(1200, n)}" for n in range(10)]
    whole = total(repo.write({"CLAUDE.md": "".join(parts)}))
    rules = sorted(finding["rule"] for finding in repo.findings())
    assert 0 < total(repo.write({"CLAUDE.md": "@docs/all.md\n", "docs/all.md": "".join(parts)})) - whole < 50
    assert sorted(finding["rule"] for finding in repo.findings()) == rules
    repo.write({"CLAUDE.md": "", **{f".claude/rules/{n}.md": part for n, part in enumerate(parts)}})
    assert whole <= total(repo) < whole * 1.03


def test_a_block_comment_is_free_only_for_claude_and_only_outside_a_fence(repo):
    comment = f"<!--\n{prose(2000)}-->\n"
    repo.write({"AGENTS.md": f"Be brief.\n\n{comment}"})
    assert total(repo) < 200 < 2000 < total(repo, "codex")
    assert total(repo.write({"AGENTS.md": f"Be brief.\n\n```\n{comment}```\n"})) > 2000


def test_hidden_skills_and_plugin_stock_cost_nothing(repo):
    for n in range(80):
        repo.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", more="disable-model-invocation: true\n")})
        repo.write({f"plugins/x/skills/p{n}/SKILL.md": skill(f"p{n}")})
    assert total(repo) == 0


@pytest.mark.parametrize("value", [">\n  ONE\n  TWO", "|\n  ONE\n  TWO", "ONE\n  TWO"])
def test_a_description_over_several_lines_counts_whole(repo, value):
    assert "- a: ONE TWO" in text(repo.write({".claude/skills/a/SKILL.md": skill("a", value)}))


def test_linked_files_and_skill_folders_load_once(repo):
    repo.write({"AGENTS.md": "RULES\n", ".agents/skills/a/SKILL.md": skill("a", "DESCRIBED")})
    repo.link("CLAUDE.md", "AGENTS.md").link(".claude/skills", "../.agents/skills")
    for agent in ("claude", "copilot", "opencode"):
        assert (text(repo, agent).count("RULES"), text(repo, agent).count("DESCRIBED")) == (1, 1)
        assert {path for _, path, _ in pieces(repo, agent)} == {"AGENTS.md", ".agents/skills/a/SKILL.md"}
    assert repo.findings() == []


def test_ignored_folders_fixtures_and_skills_hold_no_nested_instructions(repo):
    broken = f"@missing.md\n\n{prose(9000)}"
    folders = [".claude/worktrees/a", "node_modules/a", "tests/fixtures/a", "skills/a"]
    repo.write({f"{folder}/{name}": broken for folder in folders for name in ("CLAUDE.md", "AGENTS.md")})
    repo.commit({".gitignore": ".claude/worktrees/\nnode_modules/\n", "skills/a/SKILL.md": skill("a")})
    assert repo.findings() == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_sections_keep_their_lines_when_frontmatter_and_comments_go(repo, bom, newline):
    rng = random.Random(1)
    fillers = ["", "text", "<!-- a -->", "<!-- a\n# b\n-->", "<!-- a\n--> kept", "  <!-- a -->\n", "é <!-- a -->"]
    for _ in range(8):
        blocks = [f"{rng.choice(fillers)}\n\n{rng.choice(fillers)}\n\n# H{n}\n" for n in range(6)]
        content = "---\na: b\n---\n" + "".join(blocks)
        repo.write({"CLAUDE.md": bom + content.replace("\n", newline)})
        (piece,) = repo.context("claude")["pieces"]
        found = {section["heading"]: section["line"] for section in piece["sections"] if section["heading"]}
        assert found == {line[2:]: n for n, line in enumerate(content.split("\n"), 1) if line.startswith("# H")}


def test_text_that_is_not_utf8_counts_as_the_agent_reads_it(repo):
    assert "caf\ufffd" in text(repo.write({"CLAUDE.md": "café\n".encode("latin-1")}))
    assert "c\0a\0f\0" in text(repo.write({"CLAUDE.md": "café\n".encode("utf-16")}))


def test_imports_are_spliced_where_the_agent_puts_them(repo):
    repo.write({"GEMINI.md": "\ufeff\nA @a.md B @gone.md\n", "a.md": "C @b.md", "b.md": "D"})
    assert (
        "A <!-- Imported from: a.md -->\nC <!-- Imported from: b.md -->\nD\n<!-- End of import from: b.md -->\n"
        "<!-- End of import from: a.md --> B <!-- Import failed: gone.md - ENOENT"
    ) in text(repo, "gemini")


def test_what_does_not_always_load_is_a_piece_too(repo):
    files = ["CLAUDE.md", "pkg/CLAUDE.md", ".claude/commands/c.md"]
    repo.write(dict.fromkeys(files, "x") | {".claude/rules/r.md": "---\npaths: a/**\n---\nx"})
    repo.write({".claude/skills/s/SKILL.md": skill("s"), ".claude/agents/g.md": skill("g")})
    assert {piece for piece in pieces(repo) if piece[2] != "always"} == {
        ("instructions", "pkg/CLAUDE.md", "conditional"),
        ("rule", ".claude/rules/r.md", "conditional"),
        ("skill", ".claude/skills/s/SKILL.md", "on-demand"),
        ("command", ".claude/commands/c.md", "on-demand"),
        ("subagent", ".claude/agents/g.md", "on-demand"),
    }


@pytest.mark.parametrize(
    ("path", "agent"),
    [
        ("pkg/CLAUDE.md", "claude"),
        (".agents/skills/a/SKILL.md", "codex"),
        ("GEMINI.md", "gemini"),
        (".github/copilot-instructions.md", "copilot"),
        (".opencode/agents/a.md", "opencode"),
        (".cursorrules", "cursor"),
        (".windsurf/rules/a.md", "windsurf"),
        (".clinerules", "cline"),
        (".roo/rules/a.txt", "roo"),
        (".kiro/steering/a.md", "kiro"),
    ],
)
def test_an_agent_is_reported_for_its_own_files(repo, path, agent):
    repo.write({path: skill("a"), ".github/workflows/ci.yml": "on: push\n"})
    (context,) = repo.report()["contexts"]
    assert (context["name"], {piece["path"] for piece in context["pieces"]}) == (agent, {path})


@pytest.mark.parametrize("agent", SERVERS)
def test_a_server_without_a_snapshot_is_named_as_not_counted(repo, agent):
    assert "MCP server shop" in repo.write(SERVERS[agent]).run("show", "--agent", agent).stdout


@pytest.mark.parametrize(
    ("agent", "sent", "withheld"),
    [
        ("claude", ["mcp__shop__find_order", "BE KIND"], ["ORDER"]),
        ("codex", ["- mcp__shop: BE KIND"], ["refund"]),
        ("gemini", ["mcp_shop_find.order", "ORDER", "wait_for_previous", "BE KIND"], []),
        ("copilot", ["shop-find-order", "ORDER"], ["BE KIND"]),
        ("opencode", ["shop_find_order", "ORDER", "BE KIND"], []),
        ("cursor", ["ORDER"], []),
    ],
)
def test_a_snapshot_is_counted_inline_or_deferred(repo, agent, sent, withheld):
    shown = text(repo.write(SERVERS[agent] | SNAPSHOT), agent)
    assert [word for word in sent + withheld if word in shown] == sent


def test_claude_loads_or_drops_a_server_as_its_settings_say(repo):
    repo.write(SERVERS["claude"] | SNAPSHOT)
    assert "ORDER" in text(repo.write({".claude/settings.json": '{"env": {"ENABLE_TOOL_SEARCH": "false"}}'}))
    assert total(repo.write({".claude/settings.json": '{"disabledMcpjsonServers": ["shop"]}'})) == 0


@pytest.mark.parametrize("content", ["{", "[]", '{"tools": [3]}'])
def test_a_bad_snapshot_stops_the_run(repo, content):
    result = repo.write(SERVERS["claude"] | SNAPSHOT | {"shop.json": content}).run("check")
    assert result.exit_code == 2
    assert "shop.json, the snapshot of the MCP server shop" in result.stderr


def test_imports_that_multiply_stop_the_run(repo):
    repo.write({"GEMINI.md": "@a0.md " * 30, **{f"a{n}.md": f"@a{n + 1}.md " * 30 for n in range(5)}})
    result = repo.run("check")
    assert (result.exit_code, "GEMINI.md is too large to count" in result.stderr) == (2, True)


def test_a_file_too_large_to_count_never_counts_as_zero(repo):
    result = repo.write({"GEMINI.md": b"x" * (9 * 2**20)}).run("check")
    assert (result.exit_code, "GEMINI.md is too large to count" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "header",
    [
        "a:\n  " + "- " * 100_000,
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(100)),
    ],
    ids=["nesting", "aliases", "nested aliases"],
)
def test_yaml_past_the_limits_is_a_finding(repo, header):
    (finding,) = repo.write({".claude/skills/a/SKILL.md": skill("a", more=header + "\n")}).findings("skill-not-loaded")
    assert "limit" in finding["message"]


def test_scrambled_files_never_crash_an_agent(repo):
    rng = random.Random(2)
    words = ["---", "\n", "\n", "\r\n", "name: ", "description: ", "paths:", "globs: ", "applyTo: ", "  - ", "**/*.{a,"]
    words += [
        "@",
        "@../",
        "a.md ",
        "<!--",
        "-->",
        "`",
        "```",
        '"',
        "[",
        "]",
        "*",
        "é",
        " ",
        "\\",
        "\0",
        "\ufeff",
        "<b>",
    ]
    names = [
        "CLAUDE.md",
        "AGENTS.md",
        "GEMINI.md",
        "a.md",
        ".github/instructions/a.instructions.md",
        ".clinerules/a.md",
    ]
    names += [".claude/rules/a.md", ".claude/agents/a.md", ".claude/commands/a.md", ".agents/skills/a/SKILL.md"]
    names += [".cursor/rules/a.mdc", ".kiro/steering/a.md", ".windsurf/rules/a.md", ".roo/skills/a/SKILL.md"]
    names += [".claude/skills/a/SKILL.md", ".opencode/agents/a.md", ".claude/workflows/a.js"]
    for _ in range(15):
        for name in names:
            header, body = ("".join(rng.choices(words, k=rng.randrange(20))) for _ in range(2))
            repo.write({name: f"---\n{header}\n---\n{body}"})
        assert len(repo.report("--fix")["contexts"]) == 10
