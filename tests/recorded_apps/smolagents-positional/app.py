from typing import Optional

from smolagents import OpenAIServerModel, ToolCallingAgent, tool


@tool
def convert(amount: float, source: str, target: str, day: Optional[str] = None) -> float:
    """
    Convert an amount between two currencies.

    Args:
        amount: How much.
        source: An ISO code.
        target: An ISO code.
        day: The day of the rate.

    Returns:
        The converted amount.
    """


ToolCallingAgent([convert], OpenAIServerModel(model_id="gpt-5.4")).run("Ten euros in yen.")
