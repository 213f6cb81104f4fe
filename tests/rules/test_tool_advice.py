import json

import pytest

from helpers import prose

PARAMETERS = {f"field{number}": {"description": prose(30, number)} for number in range(40)}
LISTED = "\n".join(f"- {name}: {schema['description']}" for name, schema in PARAMETERS.items())
TABLE = "".join(f"| zone {number} | {prose(6, number).strip()} |\n" for number in range(60))
SERVER = "const server = new McpServer({ name: 'shop' });\n"


def tool(name, description="Does it.", **schema):
    return {"name": name, "description": description, "input_schema": {"type": "object", **schema}}


def register(subjects=("order", "invoice", "user"), each=20):
    names = [f"get_{subject}_{number}" for subject in subjects for number in range(each)]
    return "".join(f"server.registerTool('{name}', {{ description: 'Does its job.' }}, run);\n" for name in names)


@pytest.mark.parametrize(
    ("big", "advice"),
    [
        (tool("big", f"Finds orders.\n\nQuery syntax:\n{prose(1500)}"), '"Query syntax" takes'),
        (tool("big", f"{prose(900)}\n\n## Example 1\n{prose(200)}\n## Example 2\n{prose(200)}"), "2 examples or"),
        (tool("big", f"{prose(900)}\n\n## Zone reference\n{TABLE}"), '"Zone reference"'),
        (tool("big", f"{prose(900)}\n\nReturns:\n  {prose(400)}"), '"Returns" takes'),
        (tool("big", f"Finds orders.\n{LISTED}", properties=PARAMETERS), "lists 40 parameters"),
        (tool("big", properties={name: {"properties": PARAMETERS} for name in "ab"}), "repeats descriptions"),
        (tool("big", properties={"zone": {"enum": [f"zone {n}" for n in range(500)]}}), '"zone" (500 values)'),
        (tool("big", prose(6000)), "the description is"),
    ],
)
def test_the_part_that_can_go_is_named(repo, big, advice):
    lines = ",\n".join(map(json.dumps, [tool("small"), big, big | {"name": "later", "defer_loading": True}]))
    (finding,) = repo.write({"tools.json": f"[{lines}]"}).findings("oversized-tool")
    assert (finding["line"], finding["severity"]) == (2, "warning")
    assert advice in finding["help"]


@pytest.mark.parametrize(
    ("big", "largest"),
    [
        (tool("big", f"Finds orders.\n\nImportant constraints:\n{prose(1500)}"), "the description is"),
        (tool("big", f"Finds orders.\n\n## Examples of when to use it\n{prose(1500)}"), "the description is"),
        (tool("big", f"{prose(3500)}\n\nReturns:\n  {prose(400)}"), "the description is"),
        (tool("big", LISTED, properties={name: {} for name in PARAMETERS}), "the description is"),
        (tool("big", **{"$defs": {"Filter": {"properties": PARAMETERS}}}), "largest: Filter"),
    ],
)
def test_a_tool_with_nothing_to_spare_is_reported_only_when_the_rule_is_configured(repo, big, largest):
    assert not repo.write({"tools.json": json.dumps([big])}).findings("oversized-tool")
    (finding,) = repo.write({"promptlint.toml": "rules.oversized-tool.max-tokens = 1000"}).findings("oversized-tool")
    assert largest in finding["help"]


def test_a_tool_that_nothing_sends_is_reported_only_when_the_rule_is_configured(repo):
    big = {"name": "big", "description": f"Finds.\n\nQuery syntax:\n{prose(1500)}", "inputSchema": {"type": "object"}}
    repo.write({f"tools/{name}.ts": f"export const tool = {json.dumps(big | {'name': name})};\n" for name in "ab"})
    assert not repo.findings("oversized-tool")
    assert repo.write({"promptlint.toml": "rules.oversized-tool.max-tokens = 1000"}).findings("oversized-tool")


def test_tools_that_share_a_file_are_offered_as_a_set(repo):
    for name, count in (("mail", 40), ("notes", 20)):
        repo.write({f"tools/{name}.json": json.dumps([tool(f"{name}{number}") for number in range(count)])})
    repo.write({"promptlint.toml": '[[contexts]]\nname = "bot"\ntools = ["tools/*.json"]\n'})
    (finding,) = repo.findings("too-many-tools")
    assert "such as the 40 in tools/mail.json" in finding["help"]


def test_a_server_is_told_its_sets_and_never_to_defer(repo):
    repo.write({"server.ts": SERVER + register(), "promptlint.toml": 'model = "claude-sonnet-4-6"'})
    (finding,) = repo.findings("too-many-tools")
    assert 'the 20 with "invoice" in their names' in finding["help"]
    assert "defer" not in finding["help"]


@pytest.mark.parametrize(
    "offer",
    [
        {"README.md": "Pass `--toolsets orders`."},
        {"README.md": "Add `?tools=orders` to the URL."},
        {"README.md": "Set the header X-Allowed-Tools."},
        {"server.ts": "env.ENABLED_TOOLS;\n"},
    ],
)
def test_a_server_that_offers_sets_passes_unless_the_rule_is_configured(repo, offer):
    repo.write(offer | {"server.ts": offer.get("server.ts", "") + SERVER + register()})
    assert not repo.findings("too-many-tools")
    assert repo.write({"promptlint.toml": "rules.too-many-tools.max-tools = 50"}).findings("too-many-tools")


def test_a_list_that_is_converted_for_a_request_is_one_context_with_one_finding(repo):
    listed = [{"name": f"t{at}", "description": "Does its job.", "inputSchema": {"type": "object"}} for at in range(60)]
    code = f"""
        const all = {json.dumps(listed, indent=1)};
        const tools = all.map((t) => ({{ name: t.name, description: t.description, input_schema: t.inputSchema }}));
        client.messages.create({{ model: "claude-sonnet-4-6", tools }});
    """
    report = repo.write({"app.ts": code}).report()
    assert len(report["contexts"]) == 1
    (finding,) = report["findings"]
    assert "set defer_loading" in finding["help"]


def test_a_server_that_chooses_tools_at_run_time_passes_unless_the_rule_is_configured(repo):
    scanned = "for (const t of await scan()) server.registerTool(t.name, t, run);\n"
    repo.write({"server.ts": SERVER + register() + scanned})
    assert not repo.findings("too-many-tools")
    assert repo.write({"promptlint.toml": "rules.too-many-tools.max-tools = 50"}).findings("too-many-tools")


def test_a_table_of_valid_values_is_not_offered_as_a_cut(repo):
    repo.write({"tools.json": json.dumps([tool("small"), tool("big", f"{prose(900)}\n\n{TABLE}")])})
    assert repo.context("tools.json")["total_tokens"] > 1200
    assert repo.findings("oversized-tool") == []
