import pytest

from rule_helpers import lines


def test_codex_cut_is_found_from_a_folder_below(repo):
    nested = f"# Build\n{lines(40)}# Deploy\n## Staging\n{lines(40)}"
    repo.write({"AGENTS.md": lines(480), "pkg/AGENTS.md": nested, "pkg/a/AGENTS.md": "x\n", "ok/AGENTS.md": "x\n"})
    (finding,) = repo.findings("truncated-instructions")
    assert (finding["path"], finding["line"], finding["severity"]) == ("pkg/AGENTS.md", 33, "error")
    assert 'the end of "Build", "Deploy"; it never reads pkg/a/AGENTS.md' in finding["message"]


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
