from typing import Optional

from crewai import Agent, Crew, Task
from crewai.tools import tool


@tool("Find Suppliers")
def find_suppliers(part: str, country: Optional[str] = None) -> str:
    """Find the suppliers of a part.

    Args:
        part: The part's number.
        country: Only in this country.
    """


buyer = Agent(role="Buyer", goal="Get three quotes for each part", backstory="You have bought parts for a shipyard for years.", tools=[find_suppliers], llm="gpt-5.4")
Crew(agents=[buyer], tasks=[Task(description="Get quotes.", expected_output="A table.", agent=buyer)]).kickoff()
