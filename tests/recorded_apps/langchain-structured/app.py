from langchain_core.messages import HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, Field


class Route(BaseModel):
    """Where a question goes."""

    desk: str = Field(description="billing, repairs or sales")
    urgent: bool = False


router = ChatOpenAI(model="gpt-4.1-mini").with_structured_output(Route)
router.invoke([SystemMessage(content="Send each question to the right desk. A leak is always urgent."), HumanMessage(content="Hi")])
