from datetime import date

from langchain_core.tools import StructuredTool, Tool
from pydantic import BaseModel, Field


class SlotQuery(BaseModel):
    day: date = Field(description="The first day to look at")
    minutes: int = Field(30, description="How long the treatment takes")


def free_slots(day, minutes=30): ...


def get_tools():
    return [
        StructuredTool(name="free_slots", description="List the free slots.", args_schema=SlotQuery, func=free_slots),
        Tool(name="find_patient", func=lambda name: name, description="Find a patient by surname."),
    ]
