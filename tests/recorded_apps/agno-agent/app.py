from textwrap import dedent

from agno.agent import Agent
from agno.models.openai import OpenAIChat
from agno.tools import tool


def search_wines(grape: str, max_price: float | None = None, in_stock: bool = True) -> str:
    """Search the cellar.

    Args:
        grape (str): The main grape.
        max_price (float): In euros, for one bottle.
        in_stock (bool): Leave out what is sold out.

    Returns:
        str: The wines, as JSON.
    """


@tool(name="reserve", description="Put bottles aside for a customer.")
def reserve_bottles(agent: Agent, wine_id: str, bottles: int = 1) -> str: ...


sommelier = Agent(
    name="Sommelier",
    model=OpenAIChat(id="gpt-4.1"),
    description="You work in a wine shop.",
    instructions=["Ask what the meal is.", "Suggest three wines at different prices.", "Never push the dearest."],
    expected_output=dedent("""\
        A short list, with one sentence on each wine.
    """),
    tools=[search_wines, reserve_bottles],
    markdown=True,
)
sommelier.run("Something for fish.")
