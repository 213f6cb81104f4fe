from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, Field
from pydantic_ai import Agent, RunContext


@dataclass
class Deps:
    member: str


class TrainingSession(BaseModel):
    day: date = Field(description="The day on which it takes place")
    coach: str


class Advice(BaseModel):
    text: str = Field(description="What the member reads")
    effort: int = Field(ge=1, le=10)


agent = Agent(
    "anthropic:claude-sonnet-4-6",
    deps_type=Deps,
    output_type=Advice,
    instructions="You are a running coach. Never raise the weekly distance by more than a tenth.",
)


@agent.instructions
def tone() -> str:
    return "Be encouraging, and use kilometres."


@agent.tool
async def recent_runs(context: RunContext[Deps], weeks: int = 4) -> list[float]:
    """Get the member's latest runs.

    Args:
        context: The call's context.
        weeks: How far to look back.

    Returns:
        The distance of each run.
    """


@agent.tool_plain
def book(session: TrainingSession) -> str:
    """Book a training session."""


agent.run_sync("Plan my week.", deps=Deps("1"))
