from datetime import date
from pydantic_ai import Agent, RunContext

def register(agent: Agent):
    @agent.tool
    def add(ctx: RunContext[None], title: str, due: date | None = None) -> str:
        """Add a task.

        Args:
            title: What to do.
            due: By when.
        """

    @agent.tool_plain
    def done(task_id: int) -> str:
        """Mark a task as done."""
