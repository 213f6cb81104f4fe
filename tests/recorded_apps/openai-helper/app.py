import json
from openai import AsyncOpenAI
import asyncio
from config import settings
from kit import TOOLS

class Bot:
    def __init__(self, system_prompt: str, tools: list | None = None):
        self.client = AsyncOpenAI()
        self.system_prompt = system_prompt
        self.tools = tools or []

    async def chat(self, history):
        kwargs = dict(model=settings.model, messages=[{"role": "system", "content": self.system_prompt}, *history])
        if self.tools:
            kwargs["tools"] = self.tools
        return await self.client.chat.completions.create(**kwargs)

bot = Bot("You are a gardening helper. Ask about the soil before you recommend a plant.", TOOLS)
asyncio.run(bot.chat([{"role": "user", "content": "Roses?"}]))
