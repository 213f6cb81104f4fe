from langchain.chat_models import init_chat_model
from langchain_core.tools import tool
from langgraph.prebuilt import create_react_agent


@tool
def convert(value: float, from_unit: str, to_unit: str) -> float:
    """Convert a quantity between two units."""


@tool(description="Look a constant of nature up by its name.")
def constant(name: str, digits: int | None = None) -> str: ...


model = init_chat_model("gemini-2.5-flash", model_provider="google_genai")
agent = create_react_agent(model, [convert, constant], prompt="You are a physics tutor. Show each step of your working.")
agent.invoke({"messages": "How fast is light?"})
