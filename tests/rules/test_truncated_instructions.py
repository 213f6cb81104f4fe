import json
import re

import pytest

from rule_helpers import lines


def test_codex_cut_is_found_from_a_folder_below(repo):
    nested = f"# Build\n{lines(40)}# Deploy\n## Staging\n{lines(40)}"
    repo.write({"AGENTS.md": lines(480), "pkg/AGENTS.md": nested, "pkg/a/AGENTS.md": "x\n", "ok/AGENTS.md": "x\n"})
    (finding,) = repo.findings("truncated-instructions")
    assert (finding["path"], finding["line"], finding["severity"]) == ("pkg/AGENTS.md", 33, "error")
    assert 'the end of "Build", "Deploy";' in finding["message"]
    assert "never reads pkg/a/AGENTS.md" in finding["message"]
    limit = re.search(r"to (\d+) or more", finding["help"])[1]
    assert (
        repo.write({".codex/config.toml": f"project_doc_max_bytes = {limit}"}).findings("truncated-instructions") == []
    )


def test_one_large_root_file_is_one_finding(repo):
    repo.write({"AGENTS.md": lines(513), **{f"p{n}/AGENTS.md": "x\n" for n in range(200)}})
    assert [(f["path"], f["line"]) for f in repo.findings("truncated-instructions")] == [("AGENTS.md", 513)]
    assert repo.write({".codex/config.toml": "project_doc_max_bytes = 40000"}).findings("truncated-instructions") == []


def test_a_file_that_just_fits_is_not_cut(repo):
    assert repo.write({"AGENTS.md": lines(512)}).findings("truncated-instructions") == []


@pytest.mark.parametrize(
    ("path", "size", "severity"), [("CLAUDE.md", 4 * 2**20 + 1, "error"), (".windsurf/rules/a.md", 12_001, "warning")]
)
def test_a_file_over_its_agents_limit(repo, path, size, severity):
    (finding,) = repo.write({path: "x" * size}).findings("truncated-instructions")
    assert (finding["path"], finding["severity"]) == (path, severity)


def test_mcp_text_that_claude_code_cuts_is_reported_and_not_counted(repo):
    def write_snapshot(instructions, description):
        snapshot = {"instructions": instructions, "tools": [{"name": "find", "description": description}]}
        return repo.write({"shop.json": json.dumps(snapshot, indent=1)})

    servers = {"mcpServers": {"shop": {"command": "shop", "alwaysLoad": True}}}
    repo.write({".mcp.json": json.dumps(servers), "promptlint.toml": 'snapshots = { shop = "shop.json" }'})
    assert write_snapshot("é " * 2048, "b " * 2048).findings("truncated-instructions") == []
    total = write_snapshot("é " * 3000, "b " * 2500).context("claude")["total_tokens"]
    found = {found["line"]: found["message"] for found in repo.findings("truncated-instructions")}
    assert "the instructions of shop from 6,000 characters to 4,096" in found[2]
    assert "the description of find from 5,000 characters to 4,096" in found[6]
    assert write_snapshot("é " * 9000, "b " * 9000).context("claude")["total_tokens"] == total


def test_files_that_a_large_root_file_cuts_are_one_finding_on_it(repo):
    repo.write({"AGENTS.md": lines(500), "api/AGENTS.md": lines(20), "web/AGENTS.md": lines(30)})
    (finding,) = repo.findings("truncated-instructions")
    assert (finding["path"], len(finding["parts"])) == ("AGENTS.md", 2)
    assert f"to {32768 + 1152} or more" in finding["help"]
    repo.write({".codex/config.toml": f"project_doc_max_bytes = {32768 + 1152}"})
    assert repo.findings("truncated-instructions") == []


def test_a_root_file_that_an_override_hides_is_not_blamed(repo):
    repo.write({"api/AGENTS.md": lines(300), "web/AGENTS.md": lines(300), "AGENTS.md": lines(400)})
    (finding,) = repo.write({"AGENTS.override.md": lines(250)}).findings("truncated-instructions")
    assert finding["path"] == "AGENTS.override.md"


def test_a_root_file_that_is_too_small_to_make_room_is_not_blamed(repo):
    repo.write({"AGENTS.md": lines(10), "api/AGENTS.md": lines(600), "web/AGENTS.md": lines(600)})
    (finding,) = repo.findings("truncated-instructions")
    assert finding["path"] == "api/AGENTS.md"


@pytest.mark.parametrize(("size", "severities"), [(515, []), (900, ["warning"])])
def test_a_cut_matters_less_where_nothing_shows_that_codex_is_used(repo, size, severities):
    repo.write({"AGENTS.md": lines(size), "CLAUDE.md": "@AGENTS.md\n"})
    assert [finding["severity"] for finding in repo.findings("truncated-instructions")] == severities
    (finding,) = repo.write({".codex/config.toml": ""}).findings("truncated-instructions")
    assert finding["severity"] == "error"


def test_rules_over_windsurfs_limit_are_one_finding(repo):
    (finding,) = repo.write({f".windsurf/rules/{name}.md": lines(400) for name in "ab"}).findings(
        "truncated-instructions"
    )
    assert (len(finding["parts"]), "into 3 rules" in finding["help"]) == (2, True)


@pytest.mark.parametrize(("size", "count"), [(600, 0), (1500, 1)])
def test_a_small_cut_in_a_subfolder_passes_where_nothing_shows_that_codex_is_used(repo, size, count):
    repo.write({"AGENTS.md": lines(2), "CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": lines(size)})
    assert len(repo.findings("truncated-instructions")) == count
