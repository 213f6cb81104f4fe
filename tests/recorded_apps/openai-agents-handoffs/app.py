from agents.extensions.handoff_prompt import RECOMMENDED_PROMPT_PREFIX
from pydantic import BaseModel, Field

from agents import Agent, Runner, handoff


class Outcome(BaseModel):
    answer: str = Field(description="What the customer reads")
    resolved: bool


class Reason(BaseModel):
    reason: str = Field(description="Why a person must take over")


billing = Agent(name="Billing Agent", handoff_description="Explains invoices and refunds.", instructions="You do billing.")
escalation = Agent(name="Escalation", instructions="You pass the case to a person.")
translator = Agent(name="Translator", instructions="You translate into French.")
triage = Agent(
    name="Triage",
    model="gpt-5.4",
    instructions=f"{RECOMMENDED_PROMPT_PREFIX}\nYou route the customers of a phone company to the right desk.",
    handoffs=[billing, handoff(escalation, on_handoff=lambda context, data: None, input_type=Reason)],
    tools=[translator.as_tool(tool_name="translate", tool_description="Translate a message into French.")],
    output_type=Outcome,
)
Runner.run_sync(triage, "My bill is wrong.")
