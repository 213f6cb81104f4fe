from typing import List, Literal

from agno.agent import Agent
from agno.models.openai import OpenAIChat
from pydantic import BaseModel, Field


class Script(BaseModel):
    title: str = Field(..., description="At most five words")
    characters: List[str] = Field(..., description="Their names")


def find_films(genre: Literal["drama", "comedy"], years: List[int], limit: int = 5) -> str:
    """Use this function to find similar films.

    It searches the archive.

    Args:
        genre: The genre.
        years: Of release.
        limit: The most to return.
    """


Agent(
    model=OpenAIChat(id="gpt-5.4"),
    description="You write film scripts.",
    instructions="""
        Keep the cast small.
        End on a question.
    """,
    tools=[find_films],
    output_schema=Script,
    markdown=True,
).run("A heist.")
