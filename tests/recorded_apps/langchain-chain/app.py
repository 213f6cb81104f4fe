from langchain_anthropic import ChatAnthropic
from langchain_core.prompts import ChatPromptTemplate
from pydantic import BaseModel, Field


class Review(BaseModel):
    """What a review says."""

    stars: int = Field(description="From 1 to 5")
    complaints: list[str] = Field(default_factory=list, description="Each in a few words")


prompt = ChatPromptTemplate.from_messages(
    [("system", "You read product reviews and extract what they say. Do not invent complaints."), ("human", "{review}")]
)
llm = ChatAnthropic(model="claude-haiku-4-5", temperature=0)
chain = prompt | llm.with_structured_output(Review)
chain.invoke({"review": "It broke."})
