from typing import Literal, Optional

from pydantic import BaseModel, Field
from strands import Agent, tool
from strands.models.anthropic import AnthropicModel


class Window(BaseModel):
    start: str = Field(description="As HH:MM")
    end: str


@tool
def schedule(job: str, window: Window, priority: Literal["low", "high"] = "low", tags: Optional[list[str]] = None) -> dict:
    """Schedule a job.

    Jobs never overlap.

    Args:
        job: The job's name
        window: When it may run
        priority: High jobs go first
        tags: For searching

    Returns:
        The job's id
    """


model = AnthropicModel(model_id="claude-sonnet-4-6", max_tokens=900)
Agent(model, system_prompt="You schedule the night's batch jobs.", tools=[schedule])("Run the backup.")
