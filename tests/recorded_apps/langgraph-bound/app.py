from langchain_core.messages import SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from toolbox import TOOLS

SYSTEM_PROMPT = """You are a vet's receptionist.
Book the earliest slot unless the owner asks for another, and treat breathing trouble as an emergency."""

llm = ChatOpenAI(model="gpt-4.1")
llm_with_tools = llm.bind_tools(TOOLS)


def assistant(state: MessagesState):
    return {"messages": [llm_with_tools.invoke([SystemMessage(content=SYSTEM_PROMPT)] + state["messages"])]}


graph = StateGraph(MessagesState)
graph.add_node("assistant", assistant)
graph.add_node("tools", ToolNode(TOOLS))
graph.add_edge(START, "assistant")
graph.add_conditional_edges("assistant", tools_condition)
graph.compile().invoke({"messages": "My cat is limping."})
