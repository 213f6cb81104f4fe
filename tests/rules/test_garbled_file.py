import pytest


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("# A\n\ncafé\n".encode("latin-1"), 3, "Latin-1"),
        ("# A\n\ncafé\n".encode("utf-16"), 1, "UTF-16"),
        ("# A\n\ncafe\n".encode("utf-16-le"), 1, "UTF-16"),
        (b"text\n" * 99 + "more\r\n".encode("utf-16-le"), 100, "UTF-16"),
    ],
)
def test_a_file_in_another_encoding_is_counted_and_named(repo, content, line, cause):
    (finding,) = repo.write({"CLAUDE.md": content}).findings()
    assert (finding["rule"], finding["line"]) == ("garbled-file", line)
    assert cause in finding["message"]
    assert repo.context("claude")["pieces"][0]["sections"][0]["tokens"] > 0


def test_a_replacement_character_in_valid_utf8_is_fine(repo):
    assert repo.write({"CLAUDE.md": "Bad bytes show as \ufffd.\n"}).findings() == []
