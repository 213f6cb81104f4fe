import os

from openai import OpenAI
from pydantic import BaseModel, ConfigDict, Field


class Refund(BaseModel):
    """Refund an order, in part or in full."""

    model_config = ConfigDict(extra="forbid")
    order_id: str = Field(description="As shown in the confirmation email")
    cents: int | None = Field(default=None, description="Leave out for the full amount")


class Track(BaseModel):
    """Say where a parcel is."""

    order_id: str


REGISTRY = {"refund": Refund, "track": Track}
RULES = ["Be brief.", "Never promise a delivery date.", "Ask for the order number first."]


class Shop:
    def __init__(self):
        self.client = OpenAI()
        self.history = [{"role": "system", "content": self.system_prompt()}]

    def system_prompt(self):
        return "You answer the customers of a shoe shop.\n" + "\n".join(f"- {rule}" for rule in RULES)

    def ask(self, text):
        self.history.append({"role": "user", "content": text})
        tools = [
            {"type": "function", "function": {"name": name, "description": model.__doc__, "parameters": model.model_json_schema()}}
            for name, model in REGISTRY.items()
        ]
        return self.client.chat.completions.create(model=os.environ.get("MODEL", "gpt-5.4"), messages=self.history, tools=tools)


Shop().ask("Where are my boots?")
