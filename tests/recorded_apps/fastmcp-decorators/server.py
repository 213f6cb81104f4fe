from datetime import datetime
from typing import Annotated, Literal

from fastmcp import Context, FastMCP
from pydantic import BaseModel, Field

mcp = FastMCP("calendar", instructions="Use these tools to read and change the team's calendar.")


class Attendee(BaseModel):
    email: str
    optional: bool = Field(default=False, description="Whether the meeting can go on without them")


@mcp.tool
async def create_event(title: str, start: datetime, attendees: list[Attendee], ctx: Context, minutes: int = 30) -> dict:
    """Put an event in the calendar.

    Invitations go out at once.

    Args:
        title: What the event is called.
        start: When it starts.
        attendees: Who is invited.
        minutes: How long it lasts.

    Returns:
        The event that was made.
    """


@mcp.tool(name="list_events", description="List the events of a day or a week.", tags={"read"})
def events(span: Literal["day", "week"] = "day", owner: Annotated[str | None, "Whose calendar"] = None) -> list: ...


mcp.run()
