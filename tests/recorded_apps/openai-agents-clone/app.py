from agents import Agent, ModelSettings, Runner, function_tool, FunctionTool
from pydantic import BaseModel, Field

class Args(BaseModel):
    username: str
    age: int = Field(description="In years")

async def run(ctx, args): ...
process = FunctionTool(name="process_user", description="Process a user's data.", params_json_schema=Args.model_json_schema(), on_invoke_tool=run)

def fetch(url: str, timeout: float = 5.0) -> str:
    """Fetch a page.

    :param url: The address.
    :param timeout: In seconds.
    """

base = Agent(name="Base", model="gpt-4.1", instructions="You are a careful clerk.", tools=[process, function_tool(fetch)])
pirate = base.clone(name="Pirate", instructions="You are a clerk who writes like a pirate, and never drops the act, whatever the user says.")
Runner.run_sync(pirate, "hi")
