import json
from pathlib import Path

from openai import OpenAI

HERE = Path(__file__).parent
tools = json.loads((HERE / "tools.json").read_text())

OpenAI().responses.create(
    model="gpt-5.4",
    instructions=(HERE / "instructions.md").read_text(),
    tools=[*tools, {"type": "web_search"}],
    input="Will it freeze tonight?",
)
