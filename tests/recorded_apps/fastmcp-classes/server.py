from typing import Annotated, Any, Literal

from fastmcp import Context, FastMCP
from pydantic import BaseModel, Field

Id = Annotated[str, Field(description="As shown in the address bar", pattern=r"^[A-Z]+-\d+$")]


class Filter(BaseModel):
    """Which issues to return."""

    state: Literal["open", "closed"] = "open"
    labels: list[str] = Field(default_factory=list, description="All must match")


class Tracker:
    def __init__(self):
        self.mcp = FastMCP("tracker", instructions="Search before you create an issue.")
        self.mcp.tool(self.get_issue)
        for method in [self.search, self.update]:
            self.mcp.tool(method, tags={"issues"})

    def get_issue(self, key: Id) -> dict:
        """Get one issue."""

    async def search(self, where: Filter, context: Context, limit: int = Field(20, le=100)) -> list:
        """Search the issues.

        Examples:
            search({"state": "open"})
        """

    def update(self, key: Id, fields: dict[str, Any], notify: bool | None = None) -> None:
        """Change some fields of an issue.

        Args:
            key: The issue.
            fields: New values, by name.

        Note:
            Closed issues cannot be changed.
        """


Tracker().mcp.run()
