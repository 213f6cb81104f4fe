import os

from anthropic import Anthropic
from pydantic import BaseModel, Field


class BookTable(BaseModel):
    """Reserve a table."""

    guest_name: str = Field(..., description="Who the table is for")
    party_size: int = Field(2, ge=1, le=12)
    dietary_notes: list[str] = []


class CancelTable(BaseModel):
    """Cancel a reservation, and free its table."""

    reservation_id: str


def to_tool(name, model):
    return {"name": name, "description": model.__doc__, "input_schema": model.model_json_schema()}


class Host:
    def __init__(self, model=os.getenv("MODEL", "claude-haiku-4-5")):
        self.client = Anthropic()
        self.model = model
        self.system_prompt = "You are the host of a small restaurant. Confirm the date before you book anything."
        self.tools = [to_tool("book_table", BookTable), to_tool("cancel_table", CancelTable)]

    def reply(self, text):
        params = {"model": self.model, "max_tokens": 400, "system": self.system_prompt, "tools": self.tools}
        return self.client.messages.create(messages=[{"role": "user", "content": text}], **params)


Host().reply("A table for two, please.")
