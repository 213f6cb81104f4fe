from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, TodoListMiddleware
from pydantic import BaseModel


class Plan(BaseModel):
    """A plan for the move."""

    steps: list[str]
    total_cost: float


def quote_van(cubic_metres: float, distance_km: int) -> str:
    """Get the price of a van and two movers."""


agent = create_agent(
    model="openai:gpt-4.1",
    tools=[quote_van],
    system_prompt="You plan house moves, step by step.",
    middleware=[TodoListMiddleware(), ModelCallLimitMiddleware(run_limit=5)],
    response_format=Plan,
)
agent.invoke({"messages": "I move in May."})
