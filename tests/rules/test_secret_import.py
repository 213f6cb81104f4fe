import pytest

from helpers import prose


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Keys are in @.env here."},
        {"CLAUDE.md": "@~/.ssh/id_rsa"},
        {"GEMINI.md": "@config/server.pem"},
        {".github/copilot-instructions.md": "See @../.env.local."},
        {"opencode.json": '{"instructions": ["secrets.yaml"]}'},
    ],
)
def test_a_secret_import_is_an_error_without_the_file(repo, files):
    assert [(f["rule"], f["severity"]) for f in repo.write(files).findings()] == [("secret-import", "error")]


def test_no_report_quotes_a_secret(repo):
    secret = "# HUNTER one\nA=b @HUNTER.md @~/HUNTER.md\n" + prose(2000)
    repo.write({"CLAUDE.md": "@.env", "GEMINI.md": "@.env", ".env": secret})
    for command in ("check", "show"):
        for form in ("text", "json", "markdown", "sarif", "html"):
            shown = repo.run(command, "--format", form).stdout
            assert ".env" in shown or command == "show"
            assert "HUNTER" not in shown
    assert "HUNTER" in repo.run("show", "--agent", "claude", "--text").stdout


def test_imports_that_send_no_secret_pass(repo):
    repo.write({"CLAUDE.md": "@.env.example `@.env` @docs/secrets.md @a/.env", "docs/secrets.md": "x"})
    assert repo.write({".claude/settings.json": '{"permissions": {"deny": ["Read(a/**)"]}}'}).findings() == []


def test_a_secret_named_by_a_word_is_reported_where_it_exists(repo):
    assert len(repo.write({"CLAUDE.md": "@credentials", "credentials": "key"}).findings("secret-import")) == 1
