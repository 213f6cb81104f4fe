from helpers import prose


def test_a_nested_file_is_judged_with_its_imports(repo):
    repo.write({"api/CLAUDE.md": "@a.md @b.md\n", "api/a.md": prose(3000), "api/b.md": prose(3000, 1)})
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert "api/a.md" in finding["help"]


def test_copies_of_a_nested_file_are_one_finding(repo):
    repo.write({f"{folder}/CLAUDE.md": prose(6000) for folder in ("api", "templates/api")})
    (finding,) = repo.findings("oversized-scoped-file")
    assert finding["path"] == "api/CLAUDE.md"
    assert "templates/api/CLAUDE.md" in finding["message"]
