"""Print the JSON Schema of promptlint.toml, with each built-in rule's options."""

import json

from promptlint.config import Config
from promptlint.config.schema import SCHEMA
from promptlint.linter.registry import all_rules, settings_schema


def document() -> str:
    rules = all_rules(Config(), "").values()
    by_rule = {rule.name: {"description": rule.summary, **settings_schema(rule)} for rule in rules}
    properties = {**SCHEMA["properties"], "rules": {**SCHEMA["properties"]["rules"], "properties": by_rule}}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "promptlint"}
    return json.dumps({**head, **SCHEMA, "properties": properties}, indent=2) + "\n"


if __name__ == "__main__":
    print(document(), end="")
