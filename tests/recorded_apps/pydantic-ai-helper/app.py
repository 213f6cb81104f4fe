from dataclasses import dataclass
from pydantic_ai import Agent, RunContext, Tool
from pydantic_ai.models.anthropic import AnthropicModel
from tools import register

def create_agent() -> Agent:
    agent = Agent(AnthropicModel("claude-haiku-4-5"), instructions="You manage a to-do list. Keep titles short.")
    register(agent)
    return agent

create_agent().run_sync("hi")
