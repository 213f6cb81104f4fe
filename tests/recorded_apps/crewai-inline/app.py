from crewai import LLM, Agent, Crew, Task
from crewai.tools import BaseTool, tool
from pydantic import BaseModel, Field


class PriceInput(BaseModel):
    """Input of the price tool."""

    ticker: str = Field(..., description="The share's symbol")
    days: int = Field(30, description="How far to look back")


class PriceTool(BaseTool):
    name: str = "Share Price History"
    description: str = "Get the closing prices of a share."
    args_schema: type[BaseModel] = PriceInput

    def _run(self, ticker: str, days: int = 30) -> str: ...


@tool("Search News")
def search_news(query: str, limit: int = 5) -> str:
    """Search the financial press.

    Use it for anything that happened this week.
    """


analyst = Agent(
    role="Equity Analyst",
    goal="Say whether a share is fairly priced",
    backstory="You have covered retail companies for ten years, and you distrust forecasts.",
    tools=[PriceTool(), search_news],
    llm=LLM(model="gpt-4.1"),
    verbose=False,
)
Crew(agents=[analyst], tasks=[Task(description="Rate a share.", expected_output="A rating.", agent=analyst)]).kickoff()
