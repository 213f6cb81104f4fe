from agno.agent import Agent
from agno.models.anthropic import Claude
from agno.tools import Toolkit


class LedgerTools(Toolkit):
    def __init__(self, **kwargs):
        super().__init__(name="ledger", tools=[self.post_entry, self.trial_balance], **kwargs)

    def post_entry(self, debit: str, credit: str, amount: float, memo: str = "") -> str:
        """Post one entry to the ledger.

        Args:
            debit: The account to debit.
            credit: The account to credit.
            amount: In pounds.
            memo: What it was for.
        """

    def trial_balance(self, month: str) -> str:
        """Sum every account for a month."""

    def connect(self):
        """Open the database."""


Agent(
    model=Claude(id="claude-sonnet-4-6"),
    role="Bookkeeper",
    instructions="Keep the books of a bakery. Every entry must balance.",
    tools=[LedgerTools()],
    add_datetime_to_context=True,
).run("We bought flour.")
