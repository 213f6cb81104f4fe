from agno.agent import Agent
from agno.models.openai import OpenAIChat
from agno.team import Team

model = OpenAIChat(id="gpt-4.1")
scout = Agent(name="Scout", role="Finds venues that are free on a date", model=model)
caterer = Agent(name="Caterer", role="Prices a menu for a number of guests", model=model)
Team(
    name="Wedding planners",
    model=model,
    members=[scout, caterer],
    instructions=["Settle the venue before the menu.", "Keep a tenth of the budget in reserve."],
).run("June, eighty guests.")
