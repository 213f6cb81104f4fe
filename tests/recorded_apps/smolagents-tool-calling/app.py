from smolagents import OpenAIServerModel, Tool, ToolCallingAgent, tool


@tool
def tide_times(harbour: str, days: int = 1) -> str:
    """Get the times of high and low water.

    Args:
        harbour: The harbour's name.
        days: How many days, from today.
    """


class WindTool(Tool):
    name = "wind"
    description = "Get the wind's speed and direction at sea."
    inputs = {"area": {"type": "string", "description": "A shipping forecast area"}}
    output_type = "string"

    def forward(self, area: str) -> str: ...


agent = ToolCallingAgent(
    tools=[tide_times, WindTool()],
    model=OpenAIServerModel(model_id="gpt-4.1"),
    instructions="You advise sailors. Warn them of anything above force five.",
)
agent.run("Can I sail today?")
