import json

from helpers import prose


def tool(name, description="Does it.", **schema):
    return {"name": name, "description": description, "input_schema": {"type": "object", **schema}}


def test_a_long_description_is_located(repo):
    repo.write({"tools.json": json.dumps([tool("find", f"Finds orders.\n\nQuery syntax:\n{prose(1500)}")])})
    (finding,) = repo.findings("oversized-tool")
    assert 'starting with "Query syntax"' in finding["help"]


def test_a_shared_definition_is_named(repo):
    fields = {f"field{number}": {"description": prose(30, number)} for number in range(60)}
    repo.write({"tools.json": json.dumps([tool("find", **{"$defs": {"Filter": {"properties": fields}}})])})
    (finding,) = repo.findings("oversized-tool")
    assert 'the nested schema of "Filter"' in finding["help"]


def test_tools_that_share_a_file_are_offered_as_a_set(repo):
    for name, count in (("mail", 40), ("notes", 20)):
        repo.write({f"tools/{name}.json": json.dumps([tool(f"{name}{number}") for number in range(count)])})
    repo.write({"promptlint.toml": '[[contexts]]\nname = "bot"\ntools = ["tools/*.json"]\n'})
    (finding,) = repo.findings("too-many-tools")
    assert "such as the 40 in tools/mail.json" in finding["help"]
