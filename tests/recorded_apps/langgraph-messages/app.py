from langchain_openai import ChatOpenAI

from prompts import SYSTEM_PROMPT
from tools import get_tools


def load_model(name):
    return ChatOpenAI(model=name, temperature=0)


def call_model(state):
    model = load_model("gpt-5.4").bind_tools(get_tools())
    messages = state["messages"]
    messages = [{"role": "system", "content": SYSTEM_PROMPT}] + messages
    return model.invoke(messages)


call_model({"messages": [{"role": "user", "content": "Hello"}]})
