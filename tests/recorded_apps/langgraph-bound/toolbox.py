from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.prebuilt import InjectedState


@tool
def free_slots(species: str, config: RunnableConfig, days_ahead: int = 3) -> list:
    """List the free appointments."""


@tool
def book(slot: str, state: Annotated[dict, InjectedState], call_id: Annotated[str, InjectedToolCallId]) -> str:
    """Book an appointment for the current owner."""


def opening_hours(weekday: str) -> str:
    """Say when the surgery is open.

    Args:
        weekday: The day, in English.
    """


TOOLS = [free_slots, book, opening_hours]
