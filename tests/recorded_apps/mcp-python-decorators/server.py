from enum import Enum
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel, Field

server = MCPServer("recipes")


class Course(Enum):
    STARTER = "starter"
    MAIN = "main"


class Ingredient(BaseModel):
    """One line of a recipe."""

    name: str
    grams: float = Field(gt=0, description="The weight for four people")


@server.tool()
async def search_recipes(query: str, ctx: Context, course: Course | None = None, max_results: int = 10) -> str:
    """Search the cookbook.

    Args:
        query: Words from the title or the ingredients
        course: Only recipes for this course
        max_results: How many to return
    """


@server.tool()
def save_recipe(title: str, ingredients: list[Ingredient], extra: dict[str, Any] | None = None) -> str:
    """Add a recipe to the cookbook."""


server.run()
