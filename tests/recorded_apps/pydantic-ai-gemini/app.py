from enum import Enum

from pydantic import BaseModel
from pydantic_ai import Agent


class Size(str, Enum):
    small = "small"
    large = "large"


class Pizza(BaseModel):
    size: Size
    toppings: list[str]


def order(pizzas: list[Pizza], address: str, tip: float | None = None) -> str:
    """Send an order to the kitchen.

    Args:
        pizzas: One entry for each.
        address: Street and number.
        tip: In euros.
    """


Agent("google:gemini-2.5-flash", instructions="You take orders for a pizzeria. Read the order back.", tools=[order]).run_sync("One.")
