from smolagents import CodeAgent, OpenAIServerModel, tool


@tool
def load_table(name: str, columns: list[str] | None = None) -> str:
    """Load a table of the survey as CSV.

    Args:
        name: The table's name.
        columns: Only these columns.
    """


model = OpenAIServerModel("gpt-4.1")
charts = CodeAgent(tools=[], model=model, name="charts", description="Draws a chart from a table.")
CodeAgent(tools=[load_table], model=model, managed_agents=[charts], additional_authorized_imports=["csv"]).run("Sum it.")
