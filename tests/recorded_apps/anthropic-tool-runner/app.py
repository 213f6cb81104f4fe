from datetime import date
from typing import Literal

import anthropic
from anthropic import beta_tool


@beta_tool
def find_trains(origin: str, destination: str, day: date, seat_class: Literal["first", "second"] = "second") -> str:
    """Find the trains between two stations.

    Args:
        origin: The station to leave from.
        destination: The station to arrive at.
        day: The day of travel.
        seat_class: The class of seat to price.

    Returns:
        The trains, as JSON.
    """


@beta_tool
def hold_seat(train_number: str, passenger_names: list[str], coach: int | None = None) -> str:
    """Hold seats for fifteen minutes.

    Args:
        train_number: As find_trains gives it.
        passenger_names: One for each seat.
        coach: A coach that the passengers prefer.
    """


runner = anthropic.Anthropic().beta.messages.tool_runner(
    model="claude-opus-5-6",
    max_tokens=1024,
    system="You sell rail tickets. Offer the cheapest train first.",
    tools=[find_trains, hold_seat],
    messages=[{"role": "user", "content": "To Lyon tomorrow."}],
)
runner.until_done()
