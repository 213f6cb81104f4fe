from datetime import datetime

from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langchain_anthropic import ChatAnthropic
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, Field


class TransferInput(BaseModel):
    to_account: str = Field(description="An IBAN")
    amount: float = Field(gt=0, description="In euros")
    when: datetime | None = None


@tool
def get_balance(account: str, runtime: ToolRuntime) -> str:
    """Get the balance of one of the customer's accounts.

    Args:
        account: "current" or "savings"
    """


@tool("transfer", args_schema=TransferInput)
def make_transfer(to_account, amount, when=None):
    """Send money to another account."""


@tool(parse_docstring=True)
def list_payments(month: str, limit: int = 20) -> str:
    """List the payments of a month.

    Args:
        month: Such as 2026-03.
        limit: The most to return.
    """


def rate(currency: str) -> float: ...


class FreezeCard(BaseTool):
    name: str = "freeze_card"
    description: str = "Freeze a card that is lost or stolen."

    def _run(self, last_digits: str, run_manager=None) -> str: ...


rates = StructuredTool.from_function(func=rate, name="exchange_rate", description="Today's rate against the euro.")
agent = create_agent(
    ChatAnthropic(model="claude-sonnet-4-6"),
    tools=[get_balance, make_transfer, list_payments, rates, FreezeCard()],
    system_prompt="You are a bank's assistant. Repeat the amount before you move any money.",
)
agent.invoke({"messages": "How much do I have?"})
