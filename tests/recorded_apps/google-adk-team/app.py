import asyncio

from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool

MODEL = "gemini-2.5-pro"
maths = LlmAgent(name="maths_tutor", model=MODEL, description="Teaches algebra and geometry.", instruction="Teach maths.")
history = LlmAgent(name="history_tutor", model=MODEL, description="Teaches modern history.", instruction="Teach history.")
marker = LlmAgent(name="marker", model=MODEL, description="Marks an answer out of ten.", instruction="Mark strictly.")
school = LlmAgent(
    name="school",
    model=MODEL,
    global_instruction="The pupils are twelve years old.",
    instruction="You greet a pupil, find out what the homework is, and pass them to a tutor.",
    sub_agents=[maths, history],
    tools=[AgentTool(agent=marker)],
)
asyncio.run(InMemoryRunner(school).run_debug("Help."))
