"""Larger files are parsed ahead, in a thread. That changes no result."""

import threading

import pytest

import promptlint
from promptlint.apps.languages import parsing
from promptlint.apps.limits import MAX_SOURCE_BYTES
from screening import find_apps

PADDING = "# " + "x" * parsing.MIN_BYTES_AHEAD + "\n"


def app(number):
    """Each imports from the next, so files are needed in another order than the thread takes them."""
    return (
        f"from app{(number + 1) % 9} import SYSTEM_PROMPT as NEXT\n"
        f"SYSTEM_PROMPT = 'You are support agent {number}.'\n{PADDING}"
        "client.messages.create(model='claude-sonnet-4-5', system=NEXT)\n"
    )


@pytest.fixture
def parsed_ahead(monkeypatch):
    """The files that were asked for by a thread other than the main one."""
    asked, parse = [], parsing.Syntax.parse

    def watched(syntax):
        if threading.current_thread() is not threading.main_thread():
            asked.append(syntax)
        return parse(syntax)

    monkeypatch.setattr(parsing.Syntax, "parse", watched)
    return asked


def test_the_thread_changes_no_result(folder, parsed_ahead, monkeypatch):
    folder.write({f"app{number}.py": app(number) for number in range(9)})
    with_thread = find_apps(folder.path)
    assert parsed_ahead
    assert len(with_thread) == 9
    monkeypatch.setattr(parsing, "MIN_BYTES_AHEAD", MAX_SOURCE_BYTES)
    assert find_apps(folder.path) == with_thread


def test_a_file_that_cannot_be_parsed_is_named_and_never_handed_over(folder, parsed_ahead):
    folder.write({"wide.py": app(0).encode("utf-16"), "large.py": app(1) + "#" * MAX_SOURCE_BYTES})
    assert [file.path for file in promptlint.check(folder.path).skipped] == ["large.py", "wide.py"]
    assert not parsed_ahead
