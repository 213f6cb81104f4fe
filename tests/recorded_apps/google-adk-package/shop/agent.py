from google.adk import Agent
from google.adk.tools import LongRunningFunctionTool
from . import prompt
from .tools import basket
root_agent = Agent(model="gemini-2.5-flash", name="shop_agent", instruction=prompt.ROOT, tools=[basket.add, LongRunningFunctionTool(func=basket.approve)])
