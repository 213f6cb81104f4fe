import anthropic

MODEL = "claude-sonnet-4-6"
SYSTEM = """You are the front desk of a bicycle repair shop.
Look a job up before you say when it will be ready, and never quote a price that is not in the price list."""
TOOLS = [
    {
        "name": "get_job",
        "description": "Get the status of a repair job.",
        "input_schema": {
            "type": "object",
            "properties": {"ticket": {"type": "string", "description": "The number on the customer's ticket"}},
            "required": ["ticket"],
        },
    },
    {"type": "bash_20250124", "name": "bash"},
    {"type": "web_search_20250305", "name": "web_search", "max_uses": 3},
]

anthropic.Anthropic().messages.create(
    model=MODEL,
    max_tokens=500,
    system=[{"type": "text", "text": SYSTEM, "cache_control": {"type": "ephemeral"}}],
    tools=TOOLS,
    tool_choice={"type": "any"},
    messages=[{"role": "user", "content": "Is my bike ready?"}],
)
