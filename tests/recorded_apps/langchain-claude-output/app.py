from dataclasses import dataclass

from langchain.agents import create_agent
from langchain.tools import tool


@dataclass
class Forecast:
    """The answer."""

    summary: str
    umbrella: bool | None = None


@tool
def weather(city: str) -> str:
    """Get the weather in a city."""


create_agent("claude-sonnet-4-6", tools=[weather], system_prompt="You are a cheerful forecaster.", response_format=Forecast).invoke({"messages": "Hi"})
