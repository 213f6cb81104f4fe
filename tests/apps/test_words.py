"""Exceptions match whole words, and what only looks like a prompt or a tool is left out."""

import json

import pytest

TEXT = "Read the question, look up the facts that bear on it, and answer it in plain words. " * 3


def pieces(repo, files):
    contexts = repo.write(files).report(command="show")["contexts"]
    return [piece["name"] for context in contexts for piece in context["pieces"]]


@pytest.mark.parametrize("word", ["triage", "doctor", "profile", "multiple", "help", "errorless"])
def test_a_key_that_names_a_system_prompt_is_found(repo, word):
    assert pieces(repo, {"bot.yaml": f"{word}_system_prompt: {TEXT}\n"}) == [f"{word}_system_prompt"]


@pytest.mark.parametrize("word", ["help", "doc", "file", "tooltip", "description"])
def test_a_key_that_is_about_a_system_prompt_is_not(repo, word):
    assert not pieces(repo, {"bot.yaml": f"system_prompt_{word}: {TEXT}\n"})


@pytest.mark.parametrize(
    ("word", "is_found"), [("WRITER", True), ("AUTHOR", True), ("HELPDESK", True), ("AUTH", False), ("HELP", False)]
)
def test_instructions_are_a_prompt_unless_they_are_for_people(repo, word, is_found):
    assert bool(pieces(repo, {"app.py": f"import openai\n{word}_INSTRUCTIONS = '{TEXT}'\n"})) == is_found


def test_a_catalogue_of_functions_is_no_list_of_tools(repo):
    row = {"type": "function", "name": "sales", "description": "Sums the sales of a region."}
    catalogue = [row | {"id": "stdlib.sales", "category": "sales", "params": [{"name": "since"}]}]
    assert not pieces(repo, {"index.json": json.dumps({"templates": catalogue})})
    assert pieces(repo, {"index.json": json.dumps([row])}) == ["sales"]


@pytest.mark.parametrize(("path", "is_found"), [("src/tools/test-plans.ts", True), ("src/test-plans.ts", False)])
def test_a_tool_that_is_about_tests_is_no_test(repo, path, is_found):
    code = 'server.tool("list_plans", "List the test plans", {project: z.string()}, run);\n'
    assert bool(pieces(repo, {path: code})) == is_found
