"""A list or a mapping of tools that is filled out of sight makes the total a lower bound."""

import pytest

import promptlint

FIND = '{"name": "find", "description": "Find a book.", "input_schema": {"type": "object"}}'
ASK = 'client.messages.create(model="claude-sonnet-4-5", system="You are a kind librarian.", tools={})'
SETTINGS = '{"model": "claude-sonnet-4-5", "system": "You are a kind librarian."}'
GENERATE = 'generateText({ model: "openai/gpt-4o", system: "You are a kind librarian.", tools });'
METHODS = f"class Bot:\n    def __init__(self):\n        self.all = [{FIND}]\n    def ask(self):\n        "


@pytest.mark.parametrize(
    ("path", "code", "is_partial"),
    [
        ("app.py", f"ALL = [{FIND}]\ndef add(x):\n    ALL.append(x)\n{ASK.format('ALL')}", True),
        ("app.py", f"ALL = [{FIND}]\ndef add(x):\n    ALL = []\n    ALL.append(x)\n{ASK.format('ALL')}", False),
        ("app.py", f"ALL = []\nALL.append({FIND})\n{ASK.format('ALL')}", False),
        ("app.py", f"ALL = {{}}\ndef add(x):\n    ALL[x.name] = x\n{ASK.format('list(ALL.values())')}", True),
        ("app.py", f"{METHODS}{ASK.format('self.all')}\n    def add(self, x):\n        self.all.append(x)", True),
        ("app.py", f"{METHODS}{ASK.format('self.all')}", False),
        ("app.py", f"def ask(tools=None):\n    {ASK.format('tools or []')}", True),
        ("app.py", f"TOOLS = []\n{ASK.format('TOOLS')}", True),
        ("app.py", ASK.format("[]"), False),
        ("app.py", f"given = {SETTINGS}\ngiven.update(more)\nclient.messages.create(**given)", True),
        ("app.ts", f"const tools = {{ find: {FIND} }};\nObject.assign(tools, more);\n{GENERATE}", True),
        ("app.ts", f"const tools = {{ find: {FIND} }};\n{GENERATE}", False),
    ],
)
def test_tools_that_are_added_elsewhere(repo, path, code, is_partial):
    repo.write({path: f"{code}\n"})
    (app,) = [context for context in promptlint.check(repo.path).contexts if context.kind == "app"]
    assert app.partial == is_partial
