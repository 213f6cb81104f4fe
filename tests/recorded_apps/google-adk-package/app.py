import asyncio
from google.adk.runners import InMemoryRunner
from shop.agent import root_agent
asyncio.run(InMemoryRunner(root_agent).run_debug("hi"))
