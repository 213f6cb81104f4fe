from dataclasses import dataclass
from typing import Literal

from agents import Agent, RunContextWrapper, Runner, WebSearchTool, function_tool
from agents.extensions.handoff_prompt import prompt_with_handoff_instructions
from typing_extensions import TypedDict


@dataclass
class Trip:
    traveller: str


class Place(TypedDict):
    lat: float
    lon: float


@function_tool(name_override="weather")
async def get_weather(wrapper: RunContextWrapper[Trip], place: Place, unit: Literal["c", "f"] = "c") -> str:
    """Get the forecast for a place.

    The forecast is updated every hour.

    Args:
        place: Where, in degrees.
        unit: Of the temperatures.

    Example:
        get_weather({"lat": 1, "lon": 2})
    """


def instructions(context, agent):
    return prompt_with_handoff_instructions("You plan walking holidays. Check the weather before you suggest a ridge.")


def build():
    hotels = Agent[Trip](name="Hotels", instructions="You book hotels.")
    planner = Agent[Trip](name="Planner", instructions=instructions, tools=[get_weather, WebSearchTool()])
    planner.handoffs.append(hotels)
    return planner


Runner.run_sync(build(), "The Lakes in May.", context=Trip("a"))
