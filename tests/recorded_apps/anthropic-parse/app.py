from typing import Literal

from anthropic import Anthropic
from pydantic import BaseModel, Field


class Line(BaseModel):
    text: str
    cents: int = Field(ge=0, description="With tax")


class Invoice(BaseModel):
    """One invoice."""

    currency: Literal["EUR", "GBP"]
    lines: list[Line]
    note: str | None = None


Anthropic().messages.parse(
    model="claude-sonnet-4-6",
    max_tokens=900,
    system="You read scanned invoices, and copy each line exactly.",
    messages=[{"role": "user", "content": "Two chairs, 80 euros."}],
    output_format=Invoice,
)
