
from strands import Agent, ToolContext, tool
from strands.models.anthropic import AnthropicModel


@tool
def list_instances(region: str, state: str | None = None, limit: int = 50) -> list:
    """List the virtual machines of a region.

    Args:
        region: Such as eu-west-1
        state: Only machines in this state
        limit: The most to return

    Returns:
        One entry for each machine
    """


@tool(context=True)
def restart(instance_id: str, tool_context: ToolContext, force: bool = False) -> str:
    """Restart a virtual machine."""


model = AnthropicModel(model_id="claude-sonnet-4-6", max_tokens=1000)
agent = Agent(model=model, tools=[list_instances, restart], system_prompt="You are on call. Look before you restart.")
agent("What is running?")
