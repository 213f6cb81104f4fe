from typing import Annotated

from pydantic import BaseModel, Field
from pydantic_ai import Agent, RunContext


class Found(BaseModel):
    """A flight that fits."""

    number: str
    price: int


class Nothing(BaseModel):
    """No flight fits."""


agent = Agent[None, Found | Nothing]("openai:gpt-5.4", output_type=[Found, Nothing], retries=2)


@agent.system_prompt
def role(ctx: RunContext[None]) -> str:
    return "You find the cheapest flight for a date, and never one with two stops."


@agent.tool
async def search(ctx, origin: str, day: Annotated[str, Field(description="As YYYY-MM-DD")], cabins: list[str] = ["economy"]) -> str:
    """Search the flights from an airport.

    Args:
        origin: An IATA code.

    Raises:
        ModelRetry: If the code is unknown.
    """


agent.run_sync("To Rome.")
