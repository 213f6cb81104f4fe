from google import genai
from google.genai import types


def set_thermostat(room: str, celsius: float, hold_hours: int = 2) -> dict:
    """Set the temperature of a room.

    Args:
        room: The room's name.
        celsius: The temperature to reach.
        hold_hours: How long before the schedule takes over again.
    """


def read_sensors(rooms: list[str] | None = None) -> dict:
    """Read the temperature and humidity."""


client = genai.Client()
config = types.GenerateContentConfig(
    system_instruction="You run the heating of a house. Save energy where no one will notice.",
    tools=[set_thermostat, read_sensors],
)
chat = client.chats.create(model="gemini-2.5-flash", config=config)
chat.send_message("It is cold.")
