from dataclasses import dataclass
from typing import Annotated

from typing_extensions import TypedDict

from agents import Agent, RunContextWrapper, Runner, WebSearchTool, function_tool


@dataclass
class Guest:
    id: str


class Stay(TypedDict):
    check_in: str
    nights: int


@function_tool
async def find_rooms(wrapper: RunContextWrapper[Guest], stay: Stay, beds: int = 1, view: str | None = None) -> str:
    """Find the rooms that are free for a stay.

    Args:
        stay: When the guest comes, and for how long.
        beds: The least number of beds.
        view: A view that the guest asked for.

    Returns:
        A list of rooms with their nightly rates, cheapest first.
    """


@function_tool(name_override="order_breakfast")
def breakfast(room: Annotated[str, "The room's number"], items: list[str]) -> str:
    """Send breakfast to a room."""


concierge = Agent[Guest](
    name="Concierge",
    model="gpt-4.1",
    instructions="You are the concierge of a seaside hotel. Be brief and warm.",
    tools=[find_rooms, breakfast, WebSearchTool()],
)
Runner.run_sync(concierge, "A room for Friday.", context=Guest("1"))
