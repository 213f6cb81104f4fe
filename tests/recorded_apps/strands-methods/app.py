from pydantic import BaseModel, Field
from strands import Agent, tool
from strands.models.openai import OpenAIModel

PROMPT = "You keep a household's shopping list. Merge duplicates, and keep the list in the order of the aisles."


class Summary(BaseModel):
    """The state of the list."""

    items: int = Field(description="How many are left to buy")


class ShoppingList:
    @tool
    def add_item(self, name: str, quantity: int = 1) -> str:
        """Add something to the list.

        Args:
            name: What to buy.
            quantity: How many.
        """

    @tool(name="clear", description="Empty the list after a trip to the shop.")
    def remove_all(self) -> str: ...


shopping = ShoppingList()
agent = Agent(
    model=OpenAIModel(model_id="gpt-4.1"),
    system_prompt=PROMPT,
    tools=[shopping.add_item, shopping.remove_all],
    structured_output_model=Summary,
)
agent("Add milk.")
