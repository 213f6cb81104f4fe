from enum import Enum
from typing import Literal, Optional

from google import genai
from google.genai import types
from pydantic import BaseModel


class Guest(BaseModel):
    name: str
    age: Optional[int] = None


def book(room: Literal["single", "double"], guests: list[Guest], nights: int = 1) -> str:
    """Book a room.

    Args:
        room: The kind of room.
        guests: Everyone who stays.
    """


client = genai.Client()
client.models.generate_content(
    model="gemini-2.5-flash",
    contents="Two nights.",
    config=types.GenerateContentConfig(system_instruction="You are the night porter of a small hotel.", tools=[book]),
)
