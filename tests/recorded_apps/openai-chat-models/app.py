from enum import Enum

import openai
from pydantic import BaseModel, Field


class Priority(str, Enum):
    low = "low"
    high = "high"


class Label(BaseModel):
    name: str = Field(description="As it is written on the board")
    colour: str | None = None


class CreateTicket(BaseModel):
    """Open a ticket on the team's board."""

    title: str = Field(description="One line that says what is wrong")
    priority: Priority
    labels: list[Label]
    assignee: str | None = Field(None, description="A login, if someone is known to own it")


class SearchTickets(BaseModel):
    query: str
    limit: int = 10


class Reply(BaseModel):
    text: str = Field(description="What the reporter reads")
    ticket_ids: list[int]


messages = [{"role": "system", "content": "You triage bug reports. Search for a duplicate before you open a ticket."}]
messages.append({"role": "user", "content": "The export is empty."})
openai.OpenAI().chat.completions.parse(
    model="gpt-5.4",
    messages=messages,
    tools=[
        openai.pydantic_function_tool(CreateTicket),
        openai.pydantic_function_tool(SearchTickets, name="search", description="Search the open tickets by keyword."),
    ],
    response_format=Reply,
)
