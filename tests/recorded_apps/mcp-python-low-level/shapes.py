from enum import Enum

from pydantic import BaseModel, Field


class Names(str, Enum):
    STATUS = "status"
    COMMIT = "commit"


class Status(BaseModel):
    path: str


class Commit(Status):
    message: str = Field(description="A short subject")
