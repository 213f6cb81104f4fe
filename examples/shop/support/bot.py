"""Answers customers' questions about their orders."""

from anthropic import Anthropic

SYSTEM_PROMPT = """You are the support assistant of an online shop.

Answer questions about the customer's own orders, in the language that they write in. Look the order up before you say
anything about it, and give dates in the customer's time zone.

You may refund an order of up to 100 euros that has not been delivered within ten days. For anything else about money,
and whenever the customer asks for a person, hand the conversation over and say so.
"""

TOOLS = [
    {
        "name": "find_order",
        "description": "Get the state, items and tracking link of one of the customer's orders.",
        "input_schema": {
            "type": "object",
            "properties": {"number": {"type": "string", "description": "As printed on the receipt"}},
            "required": ["number"],
        },
    },
    {
        "name": "refund_order",
        "description": "Refund an order in full, to the card that paid for it.",
        "input_schema": {
            "type": "object",
            "properties": {"number": {"type": "string"}, "reason": {"type": "string", "enum": ["late", "lost"]}},
            "required": ["number", "reason"],
        },
    },
]


def reply(messages):
    return Anthropic().messages.create(
        model="claude-sonnet-5-5", max_tokens=1000, system=SYSTEM_PROMPT, tools=TOOLS, messages=messages
    )
