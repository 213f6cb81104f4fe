import asyncio

from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool, ToolContext


def find_flights(origin: str, destination: str, max_stops: int | None = None) -> dict:
    """Find flights between two airports.

    Args:
        origin (str): An IATA code.
        destination (str): An IATA code.
        max_stops (int): Leave out for any number.

    Returns:
        dict: A status and the flights.
    """


def remember_seat(preference: str, tool_context: ToolContext) -> dict:
    """Remember which seat the traveller likes."""


root_agent = Agent(
    name="travel_agent",
    model="gemini-2.5-flash",
    description="Finds and books flights.",
    instruction="You help people find flights. Mention the baggage allowance with each fare.",
    tools=[find_flights, FunctionTool(func=remember_seat)],
)
asyncio.run(InMemoryRunner(root_agent).run_debug("To Oslo."))
