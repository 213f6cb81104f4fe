from pathlib import Path
import anthropic
from tools import ReadFile, Grep

TOOLS = {tool.name: tool for tool in (ReadFile(), Grep())}
SYSTEM = (Path(__file__).parent / "prompts" / "reviewer.md").read_text().format(language="Python")
anthropic.Anthropic().messages.create(model="claude-sonnet-4-6", max_tokens=100, system=SYSTEM, tools=[t.to_param() for t in TOOLS.values()], messages=[{"role": "user", "content": "hi"}])
