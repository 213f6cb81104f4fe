from langchain.chat_models import init_chat_model
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.tools import tool
from pydantic import BaseModel, Field


@tool
def lookup_policy(query: str, section: str | None = None) -> str:
    """Consult the company's policies.

    Args:
        query: What to look for.
        section: Only this section.
    """


class Escalate(BaseModel):
    """Hand the conversation to a person."""

    reason: str = Field(description="Why")


class Assistant:
    def __init__(self, runnable):
        self.runnable = runnable

    def __call__(self, state):
        return {"messages": self.runnable.invoke(state)}


llm = init_chat_model("anthropic:claude-haiku-4-5")
prompt = ChatPromptTemplate([("system", "You support the passengers of an airline. Search the policies before you refuse anything."), MessagesPlaceholder("messages")])
tools = [lookup_policy]
Assistant(prompt | llm.bind_tools(tools + [Escalate]))({"messages": ["Can I bring a cello?"]})
