import asyncio
from typing import Literal

from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from pydantic import BaseModel, Field


class Verdict(BaseModel):
    approved: bool
    reason: str = Field(description="One sentence")


class Item(BaseModel):
    name: str
    cents: int


def check_limit(items: list[Item], kind: Literal["travel", "meals"]) -> dict:
    """Check a claim against the limits.

    Args:
        items: What was bought.
        kind: The kind of claim.
    """


agent = LlmAgent(name="approver", model="gemini-2.5-flash", instruction="You approve expense claims.", tools=[check_limit], output_schema=Verdict)
asyncio.run(InMemoryRunner(agent).run_debug("Lunch."))
