"""Print the JSON Schema of promptlint.toml, with each built-in rule's options."""

import json

from promptlint.config import Config
from promptlint.config.schema import SCHEMA, strings
from promptlint.linter.registry import all_rules, settings_schema

# For a plugin's rule, or one that is newer than the published schema. Its own options are not known, so any pass.
ANY_RULE = {
    "type": "object",
    "properties": {
        "severity": {"type": "string", "enum": ["error", "warning", "off"]},
        "exclude": strings("Files that get no findings of this rule"),
    },
}


def document() -> str:
    rules = all_rules(Config(), "").values()
    by_rule = {rule.name: {"description": rule.summary, **settings_schema(rule)} for rule in rules}
    rules_table = {**SCHEMA["properties"]["rules"], "properties": by_rule, "additionalProperties": ANY_RULE}
    properties = {**SCHEMA["properties"], "rules": rules_table}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "promptlint"}
    return json.dumps({**head, **SCHEMA, "properties": properties}, indent=2) + "\n"


if __name__ == "__main__":
    print(document(), end="")
